"""The first four parts of a pass: match, fire, remove and create."""

from typing import Final, final

from mypy_extensions import i64

from tilefall_rules.board import Board, completing_colors, starts_run
from tilefall_rules.grid import (
    GRID_SIZE,
    MAX_SIDE,
    NOWHERE,
    SIDES,
    SmallSet,
    cell_at,
    filled,
    x_of,
    y_of,
)
from tilefall_rules.matches import Match
from tilefall_rules.pieces import (
    BLOCKER,
    BLOCKER_HIT,
    BOMB,
    CHAIN,
    COLLECTIBLE,
    COLOR_COUNT,
    COLORS,
    COLUMN_STRIPE,
    EMPTY,
    HOLE,
    ROW_STRIPE,
    SPECIALS,
    WRAPPED,
)
from tilefall_rules.steps import Steps
from tilefall_rules.swaps import is_pair
from tilefall_rules.terms import BLOCKER_GOAL, CHAIN_GOAL, COLLECT_GOAL, ICE_GOAL

POINTS_PER_TILE: Final = 10
_ALL_THE_WAY: Final = MAX_SIDE
_MOST_MATCHES: Final = MAX_SIDE * MAX_SIDE // 3


@final
class Clearing:
    """Marks the cells that a pass hits, leaving the board as it was until `remove`."""

    def __init__(self, board: Board, unlocked: i64) -> None:
        self.board = board
        self.steps: Steps | None = None
        self.match = Match(board, unlocked)
        self.hits = SmallSet(GRID_SIZE)
        self.new_specials: i64 = 0
        self.touched_columns: i64 = 0  # a bit for each
        self.new_cells = filled(_MOST_MATCHES, NOWHERE)
        self.new_pieces = filled(_MOST_MATCHES, EMPTY)
        self._spent: i64 = 0  # how many of the first hits have given up their own effect
        self._matched_tiles: i64 = 0
        self._match_points: i64 = 0

    def begin(self) -> None:
        self.hits.clear()
        self.new_specials = self.touched_columns = 0
        self._spent = self._matched_tiles = self._match_points = 0

    def hit_swap(self, swapped_to: i64, swapped_from: i64) -> None:
        """Mark what a swap hits, once it is made. No run can lie anywhere but on its two cells."""
        pieces = self.board.pieces
        if is_pair(pieces[swapped_to], pieces[swapped_from]):
            self._hit_pair(swapped_to, swapped_from)
            return
        if pieces[swapped_to] & completing_colors(pieces, swapped_to):
            self._hit_match(swapped_to, swapped_to)
        if pieces[swapped_from] & completing_colors(pieces, swapped_from):
            self._hit_match(swapped_from, swapped_from)

    def hit_matches(self) -> bool:
        """Mark every match on the board, and say whether there was one."""
        pieces = self.board.pieces
        for cell in self.board.terms.cells:
            if starts_run(pieces, cell) and not self.hits.has(cell):
                self._hit_match(cell, NOWHERE)
        return self.hits.count > 0

    def blast(self, centre: i64, effect: str, reach_x: i64, reach_y: i64) -> None:
        if self.steps is not None:
            self.steps.fired(centre, effect)
        self._hit_area(centre, reach_x, reach_y, NOWHERE)

    def fire_specials(self) -> None:
        """Fire each special that is hit, and those that it hits in turn."""
        hits, pieces = self.hits, self.board.pieces
        done = self._spent
        while done < hits.count:
            cell = hits.members[done]
            done += 1
            if pieces[cell] & SPECIALS and not pieces[cell] & CHAIN:
                self._fire(cell, pieces[cell])

    def remove(self) -> i64:
        """Apply the hits to the board, place the new specials, and return the pass's points."""
        hits, pieces = self.hits, self.board.pieces
        removed: i64 = 0
        for index in range(hits.count):
            cell = hits.members[index]
            self.touched_columns |= 1 << x_of(cell)
            if pieces[cell] & (CHAIN | BLOCKER | COLLECTIBLE):
                self._damage(cell)
            elif pieces[cell] & (COLORS | BOMB):
                self._remove_tile(cell)
                removed += 1

        for index in range(self.new_specials):
            pieces[self.new_cells[index]] = self.new_pieces[index]
            if self.steps is not None:
                self.steps.created(self.new_cells[index], self.new_pieces[index])
        self.board.empty_cells += removed - self.new_specials

        if self.board.terms.quadratic:
            return self._match_points + removed - self._matched_tiles
        return POINTS_PER_TILE * removed

    def _hit_match(self, origin: i64, swapped: i64) -> None:
        match, pieces = self.match, self.board.pieces
        match.gather(origin)
        tiles: i64 = 0
        for index in range(match.cells.count):
            cell = match.cells.members[index]
            self.hits.add(cell)
            if not pieces[cell] & CHAIN:
                tiles += 1
            for side in SIDES:
                if pieces[cell + side] & (BLOCKER | COLLECTIBLE):
                    self.hits.add(cell + side)
        self._matched_tiles += tiles
        self._match_points += (tiles * tiles + 1) // 2

        special = match.special()
        if special != EMPTY and tiles:
            self.new_cells[self.new_specials] = match.place_for_special(swapped)
            self.new_pieces[self.new_specials] = special
            self.new_specials += 1

    def _hit_pair(self, swapped_to: i64, swapped_from: i64) -> None:
        """Mark what two swapped specials, or a bomb and a tile, hit together."""
        moved, other = self.board.pieces[swapped_to], self.board.pieces[swapped_from]
        both = moved | other
        if both & BOMB and both & COLORS:
            bomb = swapped_to if moved == BOMB else swapped_from
            self._bomb_with_tile(bomb, both & ~BOMB)
            return
        self.hits.add(swapped_to)
        self.hits.add(swapped_from)
        self._spent = 2
        if both == BOMB:
            self.blast(swapped_to, "bomb_bomb", _ALL_THE_WAY, _ALL_THE_WAY)
        elif moved & other & WRAPPED:
            self.blast(swapped_to, "big_wrapped", 2, 2)
        elif both & WRAPPED and both & ROW_STRIPE:
            self.blast(swapped_to, "three_rows", _ALL_THE_WAY, 1)
        elif both & WRAPPED:
            self.blast(swapped_to, "three_columns", 1, _ALL_THE_WAY)
        else:
            self.blast(swapped_to, "cross", _ALL_THE_WAY, 0)
            self._hit_area(swapped_to, 0, _ALL_THE_WAY, swapped_to)

    def _bomb_with_tile(self, bomb: i64, partner: i64) -> None:
        self.hits.add(bomb)
        self._spent = 1
        color = partner & COLORS
        self._hit_color(bomb, color)
        if partner & SPECIALS and self.board.terms.bomb_copies_special:
            for cell in self.board.terms.cells:
                if self.board.pieces[cell] == color:
                    self._fire(cell, partner)

    def _fire(self, cell: i64, special: i64) -> None:
        if special & ROW_STRIPE:
            self.blast(cell, "row", _ALL_THE_WAY, 0)
        elif special & COLUMN_STRIPE:
            self.blast(cell, "column", 0, _ALL_THE_WAY)
        elif special & WRAPPED:
            self.blast(cell, "wrapped", 1, 1)
        else:
            self._hit_color(cell, most_common_color(self.board))

    def _hit_area(self, centre: i64, reach_x: i64, reach_y: i64, skip: i64) -> None:
        terms, x, y = self.board.terms, x_of(centre), y_of(centre)
        first: i64 = 0
        for row in range(max(y - reach_y, first), min(y + reach_y + 1, terms.height)):
            for column in range(max(x - reach_x, first), min(x + reach_x + 1, terms.width)):
                cell = cell_at(column, row)
                if self.board.pieces[cell] != HOLE and cell != skip:
                    self._reach(cell)

    def _hit_color(self, origin: i64, color: i64) -> None:
        if self.steps is not None:
            self.steps.fired(origin, "bomb", color)
        for cell in self.board.terms.cells:
            if self.board.pieces[cell] & color:
                self._reach(cell)

    def _reach(self, cell: i64) -> None:
        self.hits.add(cell)
        if self.steps is not None:
            self.steps.reached(cell)

    def _remove_tile(self, cell: i64) -> None:
        board = self.board
        board.tally[board.pieces[cell] & COLORS] += 1  # a bomb lands in slot 0, which is no goal
        board.pieces[cell] = EMPTY
        if self.steps is not None:
            self.steps.removed(cell)
        if board.ice[cell]:
            board.ice[cell] -= 1
            self._count_hit(cell, "ice", ICE_GOAL, board.ice[cell])

    def _damage(self, cell: i64) -> None:
        board = self.board
        piece = board.pieces[cell]
        if piece & CHAIN:
            piece &= ~CHAIN
            self._count_hit(cell, "chain", CHAIN_GOAL, 0)
        elif piece & BLOCKER:
            piece -= BLOCKER_HIT
            self._count_hit(cell, "blocker", BLOCKER_GOAL, piece // BLOCKER_HIT)
        else:
            piece = EMPTY
            self._count_hit(cell, "collectible", COLLECT_GOAL, 0)
        board.pieces[cell] = piece
        if piece == EMPTY:
            board.empty_cells += 1

    def _count_hit(self, cell: i64, what: str, goal: i64, left: i64) -> None:
        if left == 0:
            self.board.tally[goal] += 1
        if self.steps is not None:
            self.steps.hit(cell, what, left)


def most_common_color(board: Board) -> i64:
    """Ties go to the earlier of R O Y G B P."""
    counts = filled(COLORS, 0)
    for cell in board.terms.cells:
        counts[board.pieces[cell] & COLORS] += 1
    best: i64 = 1
    for index in range(i64(COLOR_COUNT)):
        if counts[1 << index] > counts[best]:
            best = 1 << index
    return best
