"""From a level file's text to a Level."""

from tilefall_rules.board import Board
from tilefall_rules.dealing import PROVEN_SEED, deal
from tilefall_rules.dice import seeded
from tilefall_rules.grid import MAX_SIDE, SmallSet
from tilefall_rules.level import DIRECTIONS, Level, Rules, TutorialStep
from tilefall_rules.level_file.drawing import Drawing, read_drawing
from tilefall_rules.level_file.objectives import MAX_TARGET, OBJECTIVE_KEYS, read_objectives
from tilefall_rules.level_file.settings import MIN_COLORS, RULE_KEYS, read_rules, read_weights
from tilefall_rules.level_file.source import Source
from tilefall_rules.level_file.table import Table
from tilefall_rules.swaps import SWAP_BOUND

MAX_MOVES = 10_000
MAX_NAME = 100
MAX_TUTORIAL_STEPS = 50
MAX_TUTORIAL_TEXT = 500

_VALUE_KEYS = ("name", "moves", "colors", "colours", "stars", "board", "size")
_HOMES = {
    **dict.fromkeys(_VALUE_KEYS, "at the top of the file, above the first [table]"),
    **dict.fromkeys(OBJECTIVE_KEYS, "under [objectives]"),
    **dict.fromkeys(RULE_KEYS, "under [rules]"),
}


def parse_level(text: str, name: str = "level") -> Level:
    """Read a level, or raise LevelError with all its problems. `name` is the file they cite."""
    source = Source(text, name)
    top = Table(source, "", source.values)
    rules_table, objectives_table = top.table("rules"), top.table("objectives")
    top.allow_only((*_VALUE_KEYS, "objectives", "rules", "tutorial"), _HOMES)
    rules_table.allow_only(RULE_KEYS, _HOMES)
    objectives_table.allow_only(OBJECTIVE_KEYS, _HOMES)
    if "moves" not in top.values:
        top.report("moves", "moves is missing; add a line such as moves = 20")
    if top.values.get("objectives", {}) == {}:
        top.report("objectives", "a level needs an objective, such as red = 20 under [objectives]")

    title = top.text("name", MAX_NAME) or ""
    moves = top.integer("moves", 1, MAX_MOVES) or 0
    star_scores = _read_stars(top)
    drawing = read_drawing(top)
    rules = read_rules(rules_table, len(drawing.rows[0]) if drawing else None)
    weights = read_weights(top, rules_table)
    objectives = read_objectives(objectives_table, drawing, weights, rules.refill_script)
    tutorial = _read_tutorial(top)
    if drawing is not None and not any(problem.key == "board" for problem in source.problems):
        _refuse_undealable(top, drawing, weights)
    source.stop_if_refused()
    assert drawing is not None
    return Level(title, moves, drawing.rows, weights, objectives, star_scores, rules, tutorial)


def _read_stars(top: Table) -> tuple[int, ...]:
    scores = top.pair("stars", 0, MAX_TARGET, "[2400, 4000]")
    if scores is not None and scores[0] > scores[1]:
        top.report("stars", "in stars, the third star's score is below the second's")
    return scores or ()


def _read_tutorial(top: Table) -> tuple[TutorialStep, ...]:
    steps = top.values.get("tutorial", [])
    if not isinstance(steps, list) or not all(isinstance(step, dict) for step in steps):
        top.report("tutorial", "write each tutorial step under [[tutorial]], with double brackets")
        return ()
    if len(steps) > MAX_TUTORIAL_STEPS:
        top.report("tutorial", f"a tutorial has at most {MAX_TUTORIAL_STEPS} steps")
        return ()
    tutorial = []
    for number, values in enumerate(steps, 1):
        step = Table(top.source, f"tutorial.{number}", values)
        step.allow_only(TutorialStep._fields, _HOMES)
        if values.get("text", "") == "":
            step.report("text", f"tutorial step {number} needs text")
        if "direction" in values and "cell" not in values:
            step.report("direction", f"tutorial step {number} has a direction but no cell")
        tutorial.append(
            TutorialStep(
                step.text("text", MAX_TUTORIAL_TEXT) or "",
                step.pair("cell", 0, MAX_SIDE - 1, "[3, 4]"),
                step.choice("direction", tuple(DIRECTIONS)),
            )
        )
    return tuple(tutorial)


def _refuse_undealable(top: Table, drawing: Drawing, weights: tuple[int, ...]) -> None:
    if sum(weight > 0 for weight in weights) < MIN_COLORS:
        return
    board = Board(Level("", 1, drawing.rows, weights, (), (), Rules(), ()).terms)
    if not deal(board, seeded(PROVEN_SEED), SmallSet(SWAP_BOUND)):
        top.report("board", "the board cannot be dealt with no run and at least one legal swap")
