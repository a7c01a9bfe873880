"""Gravity: straight falls, new tiles, diagonal slides, and drop items leaving."""

from typing import final

from mypy_extensions import i64

from tilefall_rules.board import Board
from tilefall_rules.grid import DOWN, NOWHERE, RIGHT, cell_at, filled, x_of
from tilefall_rules.pieces import BLANK, DROP, EMPTY, FIXED, is_movable
from tilefall_rules.steps import Steps
from tilefall_rules.terms import DROP_GOAL


@final
class Gravity:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.steps: Steps | None = None
        self.script_used = filled(board.terms.width, 0)

    def settle(self, columns: i64) -> None:
        """Move all that can move, after these columns changed. Unscripted new tiles are BLANK."""
        while columns:
            for x in range(self.board.terms.width):
                if columns >> x & 1:
                    self._fall(x)
            while self.board.empty_cells and self._slide_one():
                pass
            if self.steps is not None:
                self.steps.end_fall()
            columns = self._take_drop_items()

    def _fall(self, x: i64) -> None:
        pieces, above = self.board.pieces, self.board.terms.above
        gap: i64 = NOWHERE  # the lowest empty cell that a piece from here could reach
        cell = self.board.terms.exits[x]
        while cell != NOWHERE:
            piece = pieces[cell]
            if piece & FIXED:
                gap = NOWHERE
            elif gap == NOWHERE:
                if piece == EMPTY:
                    gap = cell
            elif piece != EMPTY:
                self._move(cell, gap)
                gap = above[gap]
            cell = above[cell]
        while gap != NOWHERE:
            pieces[gap] = self._next_tile(x)
            self.board.empty_cells -= 1
            if self.steps is not None:
                self.steps.entered(self.board.terms.entries[x], gap)
            gap = above[gap]

    def _next_tile(self, x: i64) -> i64:
        terms = self.board.terms
        if terms.scripted and self.script_used[x] < len(terms.scripts[x]):
            self.script_used[x] += 1
            return terms.scripts[x][self.script_used[x] - 1]
        return BLANK

    def _slide_one(self) -> bool:
        """Fill the lowest, leftmost empty cell that has a movable piece diagonally above it."""
        pieces, terms = self.board.pieces, self.board.terms
        for y in range(terms.height - 1, 0, -1):
            first = cell_at(0, y)
            for cell in range(first, first + terms.width):
                if pieces[cell] == EMPTY and (
                    self._slide(cell, -RIGHT) or self._slide(cell, RIGHT)
                ):
                    return True
        return False

    def _slide(self, cell: i64, side: i64) -> bool:
        source = cell - DOWN + side
        if not is_movable(self.board.pieces[source]):
            return False
        self._move(source, cell)
        self._fall(x_of(cell))
        self._fall(x_of(source))
        return True

    def _move(self, source: i64, target: i64) -> None:
        self.board.pieces[target] = self.board.pieces[source]
        self.board.pieces[source] = EMPTY
        if self.steps is not None:
            self.steps.moved(source, target)

    def _take_drop_items(self) -> i64:
        """Let the drop items on exits leave, and return their columns."""
        board = self.board
        columns: i64 = 0
        for cell in board.terms.exits:
            if board.pieces[cell] == DROP:
                board.pieces[cell] = EMPTY
                board.empty_cells += 1
                board.tally[DROP_GOAL] += 1
                columns |= 1 << x_of(cell)
        if columns and self.steps is not None:
            exits = board.terms.exits
            self.steps.dropped([exits[x] for x in range(len(exits)) if columns >> x & 1])
        return columns
