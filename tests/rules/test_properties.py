"""What must hold in every game. A failure names its seed; RULES_TEST_GAMES plays more."""

import copy
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from itertools import pairwise
from pathlib import Path

import pytest

import tilefall_rules
from tests.rules import model
from tests.rules.drawn import of_type
from tests.rules.random_games import random_record, start, steps_of
from tests.rules.screen import Screen
from tilefall_rules import ActionError, Game, replay

GAMES = int(os.environ.get("RULES_TEST_GAMES", "200"))


@pytest.fixture(scope="module")
def records():
    return [random_record(seed) for seed in range(GAMES)]


@pytest.fixture(scope="module")
def turns(records):
    """(seed, state before, steps, state after) for every action that was applied."""
    found = []
    for record in records:
        game = replay(record)
        before = game["start"]
        for turn in game["turns"]:
            if "steps" in turn:
                found.append((record["seed"], before, turn["steps"], turn["attempt"]))
                before = turn["attempt"]
    return found


def test_the_games_reach_every_effect_and_step(turns):
    steps = [step for _, _, steps, _ in turns for step in steps]

    assert {step["type"] for step in steps} == {
        *("swap", "swap_back", "clear", "fall", "drop", "shuffle"),
        *("transform", "moves_added", "bonus", "time_up"),
    }
    assert {fired["effect"] for step in of_type(steps, "clear") for fired in step["fired"]} == {
        *("row", "column", "wrapped", "bomb", "cross", "three_rows", "three_columns"),
        *("big_wrapped", "bomb_bomb", "row_clear", "column_clear"),
    }
    assert {after["status"] for *_, after in turns} >= {*("playing", "out_of_moves", "won", "lost")}


def test_steps_turn_the_old_board_and_score_into_the_new(turns):
    for seed, before, steps, after in turns:
        assert Screen(before["board"]).apply(*steps).rows() == after["board"], seed
        assert before["score"] + sum(step.get("score", 0) for step in steps) == after["score"], seed


def test_a_settled_board_has_no_run_and_nothing_floats(turns):
    for seed, _, _, after in turns:
        screen = Screen(after["board"])
        model.fall(screen, Counter())
        assert screen.rows() == after["board"], seed
        assert after["status"] == "void" or not model.runs(screen), seed


def test_swaps_equal_a_brute_force_search(turns):
    for seed, _, _, after in turns[::3]:
        if after["status"] == "playing":
            listed = [tuple(map(tuple, pair)) for pair in after["swaps"]]
            assert sorted(listed) == sorted(model.legal_swaps(Screen(after["board"]))), seed
            assert after["hint"] in after["swaps"], seed
        else:
            assert (after["swaps"], after["hint"]) == ([], None), seed


def test_paths_go_straight_down_or_diagonally_down(turns):
    for seed, _, steps, _ in turns:
        for step in of_type(steps, "fall"):
            starts = [tuple(trip["path"][0]) for trip in step["pieces"]]
            assert len(set(starts)) == len(starts), seed
            for trip in step["pieces"]:
                for (x, y), (next_x, next_y) in pairwise(trip["path"]):
                    assert next_y > y and abs(next_x - x) in (0, next_y - y), seed


def test_a_shuffle_moves_only_plain_tiles(turns):
    for seed, before, steps, _ in turns:
        screen = Screen(before["board"])
        for step in steps:
            if step["type"] == "shuffle":
                shuffled = Screen(step["board"])
                for at, piece in screen.pieces.items():
                    if piece not in model.COLORS or at in screen.chained:
                        assert shuffled.text(at) == screen.text(at), seed
                assert shuffled.ice == screen.ice, seed
            screen.apply(step)


def test_every_pass_agrees_with_a_literal_reading_of_the_rules(records):
    for record in records:
        game, tally = start(record), Counter()
        for action in record["actions"]:
            screen = Screen(game.state()["board"])
            check_passes(screen, action, steps_of(game, action), game.level.rules, tally)
        for objective in game.state()["objectives"]:
            kind = objective["type"]
            done = game.state()["score"] if kind == "score" else tally[{"red": "R"}.get(kind, kind)]
            assert objective["done"] == min(done, objective["target"]), record["seed"]


def check_passes(screen, action, steps, rules, tally):
    for index, step in enumerate(steps):
        if step["type"] != "clear":
            screen.apply(step)
            continue
        expected = copy.deepcopy(screen)
        points = model.clear(expected, rules, tally, **cause_of(screen, action, step["depth"]))
        assert screen.apply(step).rows() == expected.rows()
        assert step["score"] == points * step["multiplier"]

        model.fall(expected, tally)
        settled = copy.deepcopy(screen)
        for later in steps[index + 1 :]:
            if later["type"] not in ("fall", "drop"):
                break
            settled.apply(later)
        for at, piece in expected.pieces.items():
            assert settled.pieces[at] in ("ROYGBP$!" if piece == "?" else [piece])


def cause_of(screen, action, depth):
    if depth > 1:
        return {}
    if action["type"] == "swap":
        return {"swapped": (tuple(action["to"]), tuple(action["from"]))}
    reach = (99, 0) if action["booster"] == "row_clear" else (0, 99)
    return {"blast": model.area(screen, action["at"], *reach)}


def test_a_game_restored_before_every_action_goes_on_identically(records):
    for record in records:
        whole = start(record)
        saved = whole.snapshot()
        for action in record["actions"]:
            resumed = Game.restore(whole.level, saved)
            assert resumed.state() == whole.state(), record["seed"]
            assert steps_of(resumed, action) == steps_of(whole, action), record["seed"]
            assert resumed.summary() == whole.summary(), record["seed"]
            saved = resumed.snapshot()


def test_playing_without_steps_gives_the_same_game(records):
    for record in records:
        drawn, quiet = start(record), start(record)
        for action in record["actions"]:
            try:
                quiet.check(action)
            except ActionError:
                continue
            drawn.apply(action)
            assert quiet.apply(action, steps=False) == []
        assert quiet.snapshot() == drawn.snapshot(), record["seed"]


INTERPRETED = """
import json, sys
import tilefall_rules as rules
assert not rules.COMPILED
records = json.load(sys.stdin)
levels = [rules.parse_level(record["level"]) for record in records[:8]]
reports = [rules.playtest(level, bot, 2).as_json() for level in levels for bot in rules.BOTS]
json.dump([[rules.replay(record) for record in records], reports], sys.stdout)
"""


@pytest.mark.skipif(not tilefall_rules.COMPILED, reason="the rules are not compiled")
def test_compiled_and_interpreted_builds_agree(records, tmp_path):
    package = Path(tilefall_rules.__file__).parent
    shutil.copytree(package, tmp_path / package.name, ignore=shutil.ignore_patterns("*.so"))

    def output(program, folder):
        command, text = [sys.executable, "-c", program], json.dumps(records[:60])
        done = subprocess.run(command, input=text, cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    compiled = output(INTERPRETED.replace("assert not", "assert"), package.parent)
    assert output(INTERPRETED, tmp_path) == compiled
