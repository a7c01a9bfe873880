import random

import pytest

from tilefall_client import Board
from tilefall_rules import BOOSTERS, ActionError, Game, parse_level
from tilefall_starter import FOLDER

LEVELS = sorted((FOLDER / "levels").glob("*.toml"))


def test_every_kind_of_cell_round_trips():
    rows = ["# _ _~ R R- R| R*", "@~~ X X2 X3~ $ ! G*~~&"]
    assert Board(rows).rows() == rows


def test_a_step_of_an_unknown_type_changes_nothing():
    assert Board(["R G B"]).apply_all([{"type": "fireworks"}]).rows() == ["R G B"]


@pytest.mark.parametrize("seed", ["a", "b"])
def test_the_steps_lead_to_the_next_board_on_every_starter_level(seed):
    rng, kinds = random.Random(seed), set()
    for path in LEVELS:
        game = Game(parse_level(path.read_text()), seed)
        board = Board(game.state()["board"])
        while game.status == "playing" and game.seq < 20:
            source, target = rng.choice(game.state()["swaps"])
            action = {"type": "swap", "from": source, "to": target}
            if rng.random() < 0.2:
                action = {"type": "booster", "booster": rng.choice(list(BOOSTERS)), "at": source}
            try:
                steps = game.apply(action)
            except ActionError:
                continue
            kinds.update(step["type"] for step in steps)
            assert board.apply_all(steps).rows() == game.state()["board"], (path.name, game.seq)
    assert kinds >= {"swap", "clear", "fall", "drop", "shuffle", "transform"}
