import tomllib
from pathlib import Path

import pytest

from tests.rules.drawn import first_pass, game_on, of_type, rows
from tilefall_rules import ActionError

CASES = [
    case
    for file in sorted(Path(__file__).parent.glob("*cases.toml"))
    for case in tomllib.loads(file.read_text())["case"]
]


def cases_with(key):
    chosen = [case for case in CASES if key in case]
    return pytest.mark.parametrize("case", chosen, ids=[case["name"] for case in chosen])


@cases_with("cleared")
def test_an_action_gives_the_written_result(case):
    game = game_on(case["board"], **case.get("rules", {}))

    cleared, steps = first_pass(game, case["action"])

    assert cleared == rows(case["cleared"])
    scores = [step["score"] for step in of_type(steps, "clear")]
    assert scores[: len(case["scores"])] == case["scores"]
    assert game.state()["moves_left"] == (9 if case["action"]["type"] == "swap" else 10)
    if "settled" in case:
        assert scores == case["scores"]
        assert game.state()["board"] == rows(case["settled"])
    if case.get("shuffles"):
        assert steps[-1]["type"] == "shuffle"
        assert game.state()["swaps"]


@cases_with("error")
def test_a_refused_action_changes_nothing(case):
    game = game_on(case["board"])
    before = game.snapshot()

    for attempt in (game.check, game.apply):
        with pytest.raises(ActionError) as refusal:
            attempt(case["action"])
        assert refusal.value.code == case["error"]

    assert game.snapshot() == before


@cases_with("swaps_back")
def test_a_swap_that_makes_nothing_swaps_back(case):
    game = game_on(case["board"])
    before = game.snapshot()

    assert game.apply(case["action"]) == [{**case["action"], "type": "swap_back"}]
    assert game.snapshot() == before
