"""What a swap looks like it will do: its first pass, with nothing removed and nothing refilled."""

from typing import Final

from mypy_extensions import i64

from tilefall_rules.board import Board
from tilefall_rules.clearing import Clearing
from tilefall_rules.grid import SmallSet
from tilefall_rules.pieces import (
    BLOCKER,
    BOMB,
    CHAIN,
    COLLECTIBLE,
    COLORS,
    DROP,
    SPECIALS,
    WRAPPED,
)
from tilefall_rules.swaps import first_cell, is_pair, second_cell
from tilefall_rules.terms import BLOCKER_GOAL, CHAIN_GOAL, COLLECT_GOAL, DROP_GOAL, ICE_GOAL

# Above any count of cells or of progress, so that each rank of a hint outweighs all below it.
_RANK: Final = 1024


def preview(clearing: Clearing, swap: i64) -> None:
    """Make the swap and mark its hits. The caller looks, and then must call `take_back`."""
    clearing.board.exchange(first_cell(swap), second_cell(swap))
    clearing.begin()
    clearing.hit_swap(second_cell(swap), first_cell(swap))
    clearing.fire_specials()


def take_back(clearing: Clearing, swap: i64) -> None:
    clearing.board.exchange(first_cell(swap), second_cell(swap))


def combo_rank(board: Board, swap: i64) -> i64:
    """2 for two specials, 1 for a bomb and a plain tile, and otherwise 0."""
    piece, other = board.pieces[first_cell(swap)], board.pieces[second_cell(swap)]
    if piece & SPECIALS and other & SPECIALS:
        return 2
    return 1 if is_pair(piece, other) else 0


def special_rank(clearing: Clearing) -> i64:
    """For each special that the previewed swap makes: 2 if striped, 3 if wrapped, 6 if a bomb."""
    rank: i64 = 0
    for index in range(clearing.new_specials):
        piece = clearing.new_pieces[index]
        rank += 6 if piece & BOMB else 3 if piece & WRAPPED else 2
    return rank


def progress_at(board: Board, cell: i64) -> i64:
    """How many unmet objectives a hit on this cell advances, the score aside."""
    piece = board.pieces[cell]
    if piece & (CHAIN | BLOCKER | COLLECTIBLE):
        goal: i64 = (
            CHAIN_GOAL if piece & CHAIN else BLOCKER_GOAL if piece & BLOCKER else COLLECT_GOAL
        )
        return 1 if board.needs(goal) else 0
    if not piece & (COLORS | BOMB):
        return 0
    progress = progress_by_color(board, piece)
    if board.ice[cell] and board.needs(ICE_GOAL):
        progress += 1
    if board.needs(DROP_GOAL) and _is_under_drop_item(board, cell):
        progress += 1
    return progress


def progress_by_color(board: Board, piece: i64) -> i64:
    return 1 if board.needs(piece & COLORS) and not piece & CHAIN else 0


def _is_under_drop_item(board: Board, cell: i64) -> bool:
    while cell:
        cell = board.terms.above[cell]
        if board.pieces[cell] == DROP:
            return True
    return False


def progress_of(clearing: Clearing) -> i64:
    progress: i64 = 0
    for index in range(clearing.hits.count):
        progress += progress_at(clearing.board, clearing.hits.members[index])
    return progress


def find_hint(clearing: Clearing, swaps: SmallSet) -> i64:
    """The swap that looks best: combos, then new specials, then objectives, then size."""
    best: i64 = swaps.members[0]
    best_rank: i64 = 0
    for index in range(swaps.count):
        swap = swaps.members[index]
        preview(clearing, swap)
        rank = combo_rank(clearing.board, swap) * _RANK + special_rank(clearing)
        rank = (rank * _RANK + progress_of(clearing)) * _RANK + clearing.hits.count
        take_back(clearing, swap)
        if rank > best_rank:
            best, best_rank = swap, rank
    return best
