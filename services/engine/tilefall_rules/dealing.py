"""Dealing and shuffling: both must leave a board with no run and a legal swap."""

from typing import Final

from mypy_extensions import i64

from tilefall_rules.board import Board, completing_colors
from tilefall_rules.dice import Dice
from tilefall_rules.grid import SIDES, Ints, SmallSet, ints, point
from tilefall_rules.pieces import BLANK, EMPTY, is_plain
from tilefall_rules.refill import draw_color
from tilefall_rules.steps import Json, Steps
from tilefall_rules.swaps import find_swaps

# A level is accepted only if this seed deals it, so it can stand in for a seed that does not.
PROVEN_SEED: Final = ""

_REARRANGE_TRIES: Final = 60
_WEIGHTED_TRIES: Final = 40
# A board with room for just one swap gets it once in about 36 tries.
_COLORING_TRIES: Final = 600
_REPAIR_ROUNDS: Final = 20


def deal(board: Board, dice: Dice, swaps: SmallSet) -> bool:
    """Colour the BLANK tiles. On success `swaps` holds the legal swaps."""
    blank = board.pieces[:]
    weights = board.terms.weights
    for tried in range(i64(_COLORING_TRIES)):
        if tried == _WEIGHTED_TRIES:
            # The only possible swap may need a colour that the weights make rare.
            weights = ints([1 if weight else 0 for weight in weights])
        if _color_blanks(board, dice, weights, blank) and _is_playable(board, swaps):
            return True
        restore(board, blank)
    return False


def shuffle(board: Board, dice: Dice, swaps: SmallSet, steps: Steps | None) -> bool:
    """Rearrange the plain tiles, or failing that recolour them. A failure changes nothing."""
    before = board.pieces[:]
    cells = ints([cell for cell in board.terms.cells if is_plain(before[cell])])
    sources = cells[:]
    shuffled = False
    for _ in range(_REARRANGE_TRIES):
        shuffled = _rearrange(board, dice, before, cells, sources) and _is_playable(board, swaps)
        if shuffled:
            break
    if not shuffled:
        sources = cells
        _make_blank(board, cells)
        if not deal(board, dice, swaps):
            restore(board, before)
            return False
    if steps is not None:
        slides: list[Json] = [
            {"from": point(sources[index]), "to": point(cells[index])}
            for index in range(len(cells))
            if sources[index] != cells[index]
        ]
        steps.add({"type": "shuffle", "board": board.rows(), "slides": slides})
    return True


def restore(board: Board, pieces: Ints) -> None:
    for cell in board.terms.cells:
        board.pieces[cell] = pieces[cell]


def _make_blank(board: Board, cells: Ints) -> None:
    for cell in cells:
        board.pieces[cell] = BLANK


def _is_playable(board: Board, swaps: SmallSet) -> bool:
    if board.has_run():
        return False
    find_swaps(board, swaps)
    return swaps.count > 0


def _color_blanks(board: Board, dice: Dice, weights: Ints, blank: Ints) -> bool:
    """Colour tile by tile. Where every colour would make a run, redo that tile's neighbours."""
    pieces = board.pieces
    for _ in range(_REPAIR_ROUNDS):
        finished = True
        for cell in board.terms.cells:
            if not pieces[cell] & BLANK:
                continue
            color = draw_color(dice, weights, completing_colors(pieces, cell), 0, 1)
            if color != EMPTY:
                pieces[cell] = pieces[cell] & ~BLANK | color
                continue
            finished = False
            for step in SIDES:
                pieces[cell + step] = blank[cell + step]
                pieces[cell + 2 * step] = blank[cell + 2 * step]
        if finished:
            return True
    return False


def _rearrange(board: Board, dice: Dice, before: Ints, cells: Ints, sources: Ints) -> bool:
    """Give each cell in turn a random unplaced tile that makes no run there."""
    _make_blank(board, cells)
    count = len(cells)
    for placed in range(count):
        forbidden = completing_colors(board.pieces, cells[placed])
        allowed: i64 = 0
        for index in range(placed, count):
            if not before[sources[index]] & forbidden:
                allowed += 1
        if allowed == 0:
            return False
        skip = dice.below(allowed)
        chosen = placed - 1
        while skip >= 0:
            chosen += 1
            if not before[sources[chosen]] & forbidden:
                skip -= 1
        sources[placed], sources[chosen] = sources[chosen], sources[placed]
        board.pieces[cells[placed]] = before[sources[placed]]
    return True
