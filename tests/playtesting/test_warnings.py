import pytest

from tests.rules.drawn import level_text
from tilefall.playtesting.warnings import level_warnings
from tilefall_rules import parse_level

OPEN = ". . . . . .\n" * 3


def warnings_for(board, objectives=None, colors=4, tutorial=(), moves=20):
    top = {"colors": colors, **({"tutorial": list(tutorial)} if tutorial else {})}
    level = parse_level(level_text(board, objectives or {"red": 6}, moves, top))
    return level_warnings({"levels/007.toml": level})


def test_a_sound_level_has_none():
    assert warnings_for(OPEN + "X . X X . X\n" + OPEN) == []


def test_a_nearly_unwinnable_level():
    (warning,) = warnings_for(OPEN * 2, {"red": 500})

    assert warning.startswith("levels/007.toml: nearly unwinnable")


def test_a_level_that_shuffles_too_often():
    (warning,) = warnings_for(". . . .\n" * 4, colors=6)

    assert "shuffles too often" in warning


def test_a_level_that_ends_void():
    assert any("ended void" in line for line in warnings_for("@ R #\n# # #\n# # #"))


def test_cells_that_no_new_tile_can_reach():
    (warning,) = warnings_for(OPEN + ". X .& X . .\n" + OPEN)

    assert "never fill" in warning and ": [2, 4];" in warning


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        ([([0, 1], "down")], "step 1 swaps [0, 1] down, which makes no match"),
        ([([0, 0], "up")], "refused (off_board)"),
        ([([9, 9], "up")], "off the board"),
        ([([2, 1], "up"), ([1, 0], "left")], "step 2"),
        ([([3, 0], "down")], "step 1"),
    ],
)
def test_a_tutorial_that_cannot_be_followed(steps, words):
    tutorial = [{"text": "Go", "cell": cell, "direction": direction} for cell, direction in steps]
    board = "R R G . . .\nB Y R . . .\nG O B . . .\n" + OPEN

    (warning,) = warnings_for(board, tutorial=tutorial)

    assert "the tutorial cannot be followed" in warning and words in warning
