"""Finding the legal swaps. A swap is one number: its top or left cell, and its direction."""

from typing import Final

from mypy_extensions import i64

from tilefall_rules.board import Board
from tilefall_rules.grid import DOWN, GRID_SIZE, RIGHT, Ints, SmallSet, point
from tilefall_rules.pieces import BOMB, COLORS, SPECIALS, is_movable

SWAP_BOUND: Final = 2 * GRID_SIZE


def swap_between(cell: i64, neighbour: i64) -> i64:
    first = cell if cell < neighbour else neighbour
    return 2 * first + (0 if cell + neighbour == 2 * first + RIGHT else 1)


def first_cell(swap: i64) -> i64:
    return swap >> 1


def second_cell(swap: i64) -> i64:
    return (swap >> 1) + (DOWN if swap & 1 else RIGHT)


def points_of(swap: i64) -> list[list[int]]:
    return [point(first_cell(swap)), point(second_cell(swap))]


def is_pair(piece: i64, other: i64) -> bool:
    """Whether swapping these fires them together: two specials, or a bomb and a colour."""
    both = piece | other
    if piece & SPECIALS and other & SPECIALS:
        return True
    return both & BOMB != 0 and both & COLORS != 0


def find_swaps(board: Board, swaps: SmallSet) -> None:
    """Fill `swaps` with the legal swaps of a board that has no run."""
    pieces = board.pieces
    swaps.clear()
    for cell in board.terms.cells:
        left, right = pieces[cell - RIGHT], pieces[cell + RIGHT]
        up, down = pieces[cell - DOWN], pieces[cell + DOWN]
        two_left, two_right = left & pieces[cell - 2 * RIGHT], right & pieces[cell + 2 * RIGHT]
        two_up, two_down = up & pieces[cell - 2 * DOWN], down & pieces[cell + 2 * DOWN]
        across = two_left | two_right | left & right
        upright = two_up | two_down | up & down

        # A neighbour that moves in makes a run across its path, or with the two straight ahead.
        from_left, from_right = left & (upright | two_right), right & (upright | two_left)
        from_above, from_below = up & (across | two_down), down & (across | two_up)
        if (from_left | from_right | from_above | from_below) & COLORS:
            if from_left & COLORS:
                _add_if_movable(swaps, pieces, cell - RIGHT, cell)
            if from_right & COLORS:
                _add_if_movable(swaps, pieces, cell, cell + RIGHT)
            if from_above & COLORS:
                _add_if_movable(swaps, pieces, cell - DOWN, cell)
            if from_below & COLORS:
                _add_if_movable(swaps, pieces, cell, cell + DOWN)

        piece = pieces[cell]
        if (piece | right | down) & SPECIALS:
            if is_pair(piece, right):
                _add_if_movable(swaps, pieces, cell, cell + RIGHT)
            if is_pair(piece, down):
                _add_if_movable(swaps, pieces, cell, cell + DOWN)


def _add_if_movable(swaps: SmallSet, pieces: Ints, first: i64, second: i64) -> None:
    if is_movable(pieces[first]) and is_movable(pieces[second]):
        swaps.add(swap_between(first, second))
