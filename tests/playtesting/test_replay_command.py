import json

import pytest

from tests.playtesting.command import saved, tilefall
from tests.rules.drawn import level_text, swap
from tilefall_rules import replay

RECORD = {
    "level": level_text("R R G\nB Y R\nG O B", {"red": 3}),
    "seed": "s",
    "actions": [swap((0, 0), (2, 2)), swap((2, 1), (2, 0)), {"type": "quit"}],
}
LINE = json.dumps(RECORD)


def test_each_action_is_a_turn_or_an_error(tmp_path):
    result = tilefall("replay", saved(tmp_path / "game.json", LINE), "--json")

    (game,) = result.lines
    refused, won, late = game["turns"]
    assert (result.status, game["start"]["board"]) == (0, ["R R G", "B Y R", "G O B"])
    assert (refused, late) == ({"error": "not_adjacent"}, {"error": "not_allowed"})
    assert (won["steps"][0]["type"], won["attempt"]["status"]) == ("swap", "won")


def test_without_json_the_game_is_retold():
    out = tilefall("replay", "-", stdin=LINE).out

    assert "refused: not_adjacent" in out
    assert "won: score 930, stars 1, red 3/3" in out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"{LINE}\r\n\r\n  {LINE}",
        json.dumps(RECORD, indent=2) + json.dumps(RECORD, indent=0),
        json.dumps([RECORD, RECORD], indent=0),
    ],
    ids=["lines", "indented", "list"],
)
def test_records_may_be_lines_indented_or_a_list(tmp_path, text, encoding):
    result = tilefall("replay", saved(tmp_path / "games.json", text, encoding), "--json")

    assert result.lines == [replay(RECORD)] * 2


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (json.dumps({**RECORD, "level": "moves = 0"}), "invalid_level"),
        (json.dumps({**RECORD, "level": "\ud800"}), "invalid_level"),
        (json.dumps({**RECORD, "rules_version": 99}), "other_rules_version"),
        *[
            (json.dumps({**RECORD, key: value}), "invalid_record")
            for key, value in [
                *[("level", None), ("seed", 5), ("actions", {}), ("actions", [0] * 20_001)],
                *[("move_counting", []), ("mechanics", "bomb"), ("mechanics", [["bomb"]])],
            ]
        ],
        *[(line, "invalid_record") for line in (LINE[:-9], "7", "[", "hello", '{"a":' * 99_999)],
    ],
    ids=lambda value: value[-24:],
)
def test_a_bad_record_is_named_and_the_others_still_run(tmp_path, line, code):
    result = tilefall("replay", saved(tmp_path / "g.jsonl", f"{LINE}\n{line}\n{LINE}\n"), "--json")

    assert result.status == 1
    assert [game.get("error") for game in result.lines] == [None, code, None]
    assert "g.jsonl, line 2: " in result.err


def test_a_missing_or_empty_file_gets_one_line(tmp_path):
    assert "cannot be read" in tilefall("replay", tmp_path / "none").err
    assert "no recorded games" in tilefall("replay", saved(tmp_path / "empty", "\n")).err
