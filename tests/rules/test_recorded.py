"""Games and snapshots as servers have stored them.

If a change to the rules makes these fail, stored attempts would no longer replay or resume. Either
undo it, or raise RULES_VERSION (or the snapshot's FORMAT) and record them again.
"""

import json
from pathlib import Path

import pytest

from tests.rules.random_games import steps_of
from tilefall_rules import Game, parse_level, replay

LINES = Path(__file__).with_name("recorded.jsonl").read_text().splitlines()

recorded = pytest.mark.parametrize("record", list(map(json.loads, LINES)), ids=lambda r: r["seed"])


def ending(state):
    return {key: state[key] for key in ("seq", "status", "board", "score", "objectives")}


@recorded
def test_a_recorded_game_replays_to_the_same_ending(record):
    states = [turn["attempt"] for turn in replay(record)["turns"] if "attempt" in turn]

    assert ending(states[-1]) == record["ending"]


@recorded
def test_a_stored_snapshot_resumes_to_the_same_ending(record):
    game = Game.restore(parse_level(record["level"]), bytes.fromhex(record["snapshot_after_3"]))

    for action in record["actions"][3:]:
        steps_of(game, action)

    assert ending(game.state()) == record["ending"]
