"""One match: the runs that share cells, the special they leave, and where it goes."""

from typing import Final, final

from mypy_extensions import i64

from tilefall_rules.board import Board
from tilefall_rules.grid import DOWN, GRID_SIZE, NOWHERE, RIGHT, SmallSet
from tilefall_rules.pieces import BOMB, CHAIN, COLORS, COLUMN_STRIPE, EMPTY, ROW_STRIPE, WRAPPED

_BEYOND: Final = GRID_SIZE  # sorts after every cell


@final
class Match:
    """Reused for one match after another, so that play allocates nothing."""

    def __init__(self, board: Board, unlocked: i64) -> None:
        self.board = board
        self.unlocked = unlocked
        self.cells = SmallSet(GRID_SIZE)
        self.color: i64 = 0
        self._crossed = False
        self._crossing: i64 = _BEYOND
        self._longest: i64 = 0
        self._longest_start: i64 = NOWHERE
        self._longest_step: i64 = RIGHT

    def gather(self, origin: i64) -> None:
        """Become the match that this cell, which must be in a run, belongs to."""
        self.cells.clear()
        self.color = self.board.pieces[origin] & COLORS
        self._crossed = False
        self._crossing = _BEYOND
        self._longest = 0
        if not self._add_run(origin, RIGHT):
            self._add_run(origin, DOWN)

    def special(self) -> i64:
        """The piece that this match leaves, or EMPTY."""
        kind: i64 = EMPTY
        if self._longest >= 5 and (self.board.terms.five_beats_cross or not self._crossed):
            return BOMB & self.unlocked
        if self._crossed:
            kind = WRAPPED
        elif self._longest == 4:
            kind = ROW_STRIPE if self._longest_step == RIGHT else COLUMN_STRIPE
        return kind | self.color if kind & self.unlocked else EMPTY

    def place_for_special(self, swapped: i64) -> i64:
        """The cell that gets the special; NOWHERE when every tile of the match is chained.

        A swap's two cells differ in colour, so a match holds at most one of them: `swapped`.
        """
        if swapped != NOWHERE:
            return swapped
        if self._crossing != _BEYOND:
            return self._crossing
        middle = self._longest_start + (self._longest - 1) // 2 * self._longest_step
        if self._can_hold_special(middle):
            return middle
        first: i64 = _BEYOND
        for index in range(self.cells.count):
            cell = self.cells.members[index]
            if cell < first and self._can_hold_special(cell):
                first = cell
        return NOWHERE if first == _BEYOND else first

    def _can_hold_special(self, cell: i64) -> bool:
        return self.board.pieces[cell] & CHAIN == 0

    def _add_run(self, cell: i64, step: i64) -> bool:
        """Add the run through this cell in one direction, if any, and the runs that cross it."""
        pieces, color = self.board.pieces, self.color
        start = end = cell
        length: i64 = 1
        while pieces[start - step] & color:
            start -= step
            length += 1
        while pieces[end + step] & color:
            end += step
            length += 1
        if length < 3:
            return False
        if length > self._longest or (length == self._longest and start < self._longest_start):
            self._longest, self._longest_start, self._longest_step = length, start, step
        while start <= end:
            if not self.cells.has(start):
                self._add_cell(start, RIGHT + DOWN - step)
            start += step
        return True

    def _add_cell(self, cell: i64, crossways: i64) -> None:
        self.cells.add(cell)
        if self._add_run(cell, crossways):
            self._crossed = True
            if cell < self._crossing and self._can_hold_special(cell):
                self._crossing = cell
