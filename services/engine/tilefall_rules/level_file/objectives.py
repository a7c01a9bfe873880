"""The `[objectives]` table, held against what the board offers."""

from tilefall_rules.inputs import whole
from tilefall_rules.level import Objective
from tilefall_rules.level_file.drawing import Drawing
from tilefall_rules.level_file.table import Table
from tilefall_rules.pieces import (
    BLOCKER,
    CHAIN,
    COLLECTIBLE,
    COLOR_LETTERS,
    COLOR_NAMES,
    DROP,
)
from tilefall_rules.terms import GOALS

OBJECTIVE_KEYS = tuple(GOALS)
MAX_TARGET = 10**15

_FLAGS = {"chain": CHAIN, "blocker": BLOCKER, "collect": COLLECTIBLE, "drop": DROP}
_NOUNS = {
    "ice": "cells with ice",
    "chain": "chains",
    "blocker": "blockers",
    "collect": "collectibles",
    "drop": "drop items",
}
_REFILLED_ITEMS = ("collect", "drop")


def read_objectives(
    table: Table, drawing: Drawing | None, weights: tuple[int, ...], script: tuple[str, ...]
) -> tuple[Objective, ...]:
    objectives = []
    for kind, value in table.values.items():
        if kind not in GOALS:
            continue
        wants_all = kind in _NOUNS and isinstance(value, str) and value.strip().lower() == "all"
        target = whole(value) or 0
        if not wants_all and not 1 <= target <= MAX_TARGET:
            or_all = ' or "all"' if kind in _NOUNS else ""
            table.refuse(kind, f"a whole number from 1 to 10^15{or_all}")
        elif drawing is not None:
            placed = _count_placed(kind, drawing)
            if wants_all and placed == 0:
                table.report(kind, f'{kind} is "all", but the board has no {_NOUNS[kind]}')
            elif target > placed and (cause := _shortage(kind, target, placed, weights, script)):
                table.report(kind, cause)
            objectives.append(Objective(kind, placed if wants_all else target))
    return tuple(objectives)


def _count_placed(kind: str, drawing: Drawing) -> int:
    if kind == "ice":
        return sum(cell.ice > 0 for cell in drawing.cells)
    flag = GOALS[kind] if kind in COLOR_NAMES else _FLAGS.get(kind, 0)
    return sum(cell.piece & flag != 0 for cell in drawing.cells)


def _shortage(
    kind: str, target: int, placed: int, weights: tuple[int, ...], script: tuple[str, ...]
) -> str | None:
    """Why play can never supply more than the board starts with, if that is so."""
    if kind in COLOR_NAMES:
        index = COLOR_NAMES.index(kind)
        supply = placed + "".join(script).count(COLOR_LETTERS[index])
        if weights[index] == 0 and target > supply:
            return f"{kind} asks for {target}, but {kind} is not refilled and there are {supply}"
    elif kind in _NOUNS and kind not in _REFILLED_ITEMS:
        return f"{kind} asks for {target}, but the board has {placed} {_NOUNS[kind]}"
    return None
