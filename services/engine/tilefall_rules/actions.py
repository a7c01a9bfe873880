"""Reads an action's JSON, and says whether the game allows it."""

from collections.abc import Mapping
from typing import Final, final

from mypy_extensions import i64

from tilefall_rules.errors import ActionError
from tilefall_rules.grid import DOWN, MAX_SIDE, NOWHERE, RIGHT, cell_at, point
from tilefall_rules.inputs import whole
from tilefall_rules.pieces import HOLE, is_movable, is_plain
from tilefall_rules.play import OUT_OF_MOVES, PLAYING, STATUSES, Play

BOOSTERS: Final = ("extra_moves", "row_clear", "column_clear", "color_bomb", "shuffle")
_AIMED_BOOSTERS: Final = ("row_clear", "column_clear", "color_bomb")
_LATEST_MS: Final = 1 << 53


@final
class Action:
    """`kind` is swap, continue, quit or a booster's name. A cell off the grid is NOWHERE."""

    def __init__(self, kind: str, at_ms: i64, source: i64, target: i64) -> None:
        self.kind = kind
        self.at_ms = at_ms
        self.source = source
        self.target = target


def read_action(action: object) -> Action:
    if not isinstance(action, dict):
        raise ActionError("invalid_action", "An action must be an object.")
    at_ms = _read_time(action.get("at_ms"))
    kind = action.get("type")
    if kind == "swap":
        return Action("swap", at_ms, _read_cell(action, "from"), _read_cell(action, "to"))
    if kind == "booster":
        booster = action.get("booster")
        if not isinstance(booster, str) or booster not in BOOSTERS:
            raise ActionError("invalid_action", f"booster must be one of {', '.join(BOOSTERS)}.")
        target = _read_cell(action, "at") if booster in _AIMED_BOOSTERS else NOWHERE
        return Action(booster, at_ms, NOWHERE, target)
    if kind == "continue" or kind == "quit":
        return Action(str(kind), at_ms, NOWHERE, NOWHERE)
    raise ActionError("invalid_action", "type must be swap, booster, continue or quit.")


def check_action(play: Play, action: Action) -> None:
    """Raise ActionError unless the action may be applied. A late one may: it ends the game."""
    is_open = play.status == PLAYING or play.status == OUT_OF_MOVES
    if is_open and (action.kind == "quit" or play.is_late(action.at_ms)):
        return
    if play.status != (OUT_OF_MOVES if action.kind == "continue" else PLAYING):
        status = STATUSES[play.status]
        raise ActionError(
            "not_allowed", f"{action.kind} is not allowed when the status is {status}."
        )
    pieces = play.board.pieces
    if action.kind == "swap":
        if pieces[action.source] == HOLE or pieces[action.target] == HOLE:
            raise ActionError("off_board", "Both cells of a swap must be on the board.")
        distance = max(action.source - action.target, action.target - action.source)
        if distance != RIGHT and distance != DOWN:
            raise ActionError("not_adjacent", "The cells of a swap must share an edge.")
        for cell in (action.source, action.target):
            if not is_movable(pieces[cell]):
                raise ActionError("cell_locked", f"There is no movable piece at {point(cell)}.")
    elif action.kind in _AIMED_BOOSTERS:
        if pieces[action.target] == HOLE:
            raise ActionError("off_board", "A booster's target must be on the board.")
        if action.kind == "color_bomb" and not is_plain(pieces[action.target]):
            raise ActionError("cell_locked", "Only a plain, unchained tile can become a bomb.")


def _read_time(value: object) -> i64:
    at_ms = 0 if value is None else whole(value)
    if at_ms is None:
        raise ActionError("invalid_action", "at_ms must be a whole number.")
    return min(max(at_ms, 0), _LATEST_MS)


def _read_cell(action: Mapping[object, object], key: str) -> i64:
    value = action.get(key)
    if isinstance(value, (list, tuple)) and len(value) == 2:
        x, y = whole(value[0]), whole(value[1])
        if x is not None and y is not None:
            return cell_at(x, y) if 0 <= x < MAX_SIDE and 0 <= y < MAX_SIDE else NOWHERE
    raise ActionError("invalid_action", f"{key} must be a cell: two whole numbers, [x, y].")
