"""Seeded levels with everything on them, and seeded play."""

import random

from tests.rules.drawn import booster, level_text, swap
from tilefall_rules import BOOSTERS, MECHANICS, ActionError, Game, LevelError, parse_level

FURNITURE = (
    *("#", "#", "X", "X2", "X3~", "$", "!", "@", "@~", ".~", ".~~", ".&", ".&", ".~&"),
    *("R-", "O|", "Y*", "R*&", "O-~", "P", ".-", ".|", ".*"),
)


def random_level_text(dice):
    while True:
        width, height = dice.choice([3, 4, 5, 6, 7, 12]), dice.choice([3, 4, 5, 6, 7, 12])
        clutter = dice.choice([0.05, 0.25, 0.5])
        board = "\n".join(
            " ".join(
                dice.choice(FURNITURE) if dice.random() < clutter else "." for _ in range(width)
            )
            for _ in range(height)
        )
        objectives = {"red": 40, "score": 3000, "drop": 4, "collect": 5}
        layers = {"ice": "~", "chain": "&", "blocker": "X"}
        objectives |= {kind: "all" for kind, mark in layers.items() if mark in board}
        text = level_text(
            board,
            dict(dice.sample(sorted(objectives.items()), dice.randint(1, len(objectives)))),
            moves=dice.randint(4, 12),
            top={"colors": dice.randint(3, 6), "stars": [500, 2000]},
            **random_rules(dice, width),
        )
        try:
            parse_level(text)
        except LevelError:
            continue
        return text


def random_rules(dice, width):
    rules = {
        "specials": dice.sample(MECHANICS, 2),
        "five_beats_cross": True,
        "bomb_copies_special": True,
        "scoring": "quadratic",
        "refill": dice.choice(["uniform", "assist"]),
        "weights": {"red": 9},
        "drought_turns": 2,
        "combo_timeout_seconds": 4,
        "time_limit_seconds": 30,
        "refill_script": ["".join(dice.choices("ROY", k=dice.randint(0, 5))) for _ in range(width)],
    }
    return {key: value for key, value in rules.items() if dice.random() < 0.4}


def random_action(dice, game):
    """Mostly a legal swap; sometimes a booster, or any two cells."""
    x, y = dice.randrange(game.level.width), dice.randrange(game.level.height)
    if game.status == "out_of_moves":
        return {"type": "continue"}
    if dice.random() < 0.15:
        return booster(dice.choice(BOOSTERS), (x, y))
    if dice.random() < 0.1:
        return swap((x, y), (x + 1, y))
    return swap(*dice.sample(dice.choice(game.state()["swaps"]), 2))


def random_record(seed):
    """A whole game as `replay` reads it, with some actions that are refused."""
    dice = random.Random(seed)
    record = {
        "level": random_level_text(dice),
        "seed": str(seed),
        "move_counting": dice.choice(["casual", "strict"]),
        "actions": [],
    }
    game, at_ms = start(record), 0
    while game.status in ("playing", "out_of_moves") and len(record["actions"]) < 25:
        at_ms += dice.randrange(5000)
        record["actions"].append({**random_action(dice, game), "at_ms": at_ms})
        steps_of(game, record["actions"][-1])
    return record


def start(record):
    return Game(parse_level(record["level"]), record["seed"], record["move_counting"])


def steps_of(game, action):
    """The action's steps, or none if it is refused."""
    try:
        return game.apply(action)
    except ActionError:
        return []
