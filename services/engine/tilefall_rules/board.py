"""The part of a game that a player can see: pieces, ice and progress on the objectives."""

from typing import final

from mypy_extensions import i64

from tilefall_rules.grid import DOWN, RIGHT, Ints, cell_at, filled
from tilefall_rules.pieces import COLORS, text_of
from tilefall_rules.terms import TALLY_SIZE, Terms


@final
class Board:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.pieces = terms.pieces[:]
        self.ice = terms.ice[:]
        self.tally = filled(TALLY_SIZE, 0)
        self.empty_cells: i64 = 0

    def exchange(self, first: i64, second: i64) -> None:
        pieces = self.pieces
        pieces[first], pieces[second] = pieces[second], pieces[first]

    def needs(self, goal: i64) -> bool:
        return self.tally[goal] < self.terms.targets[goal]

    def still_needed(self, goal: i64) -> i64:
        needed = self.terms.targets[goal] - self.tally[goal]
        return needed if needed > 0 else 0

    def objectives_met(self) -> bool:
        for goal in self.terms.goals:  # noqa: SIM110 - a generator would cost a tenth of a move
            if self.needs(goal):
                return False
        return True

    def share_left(self) -> float:
        """How much of the objectives is left, from 0 to 1, with each objective counting alike."""
        terms = self.terms
        left = 0.0
        for goal in terms.goals:
            left += float(self.still_needed(goal)) / float(terms.targets[goal])
        return left / float(len(terms.goals))

    def has_run(self) -> bool:
        pieces = self.pieces
        for cell in self.terms.cells:  # noqa: SIM110
            if starts_run(pieces, cell):
                return True
        return False

    def rows(self) -> list[str]:
        rows = []
        for y in range(self.terms.height):
            first = cell_at(0, y)
            texts = []
            for cell in range(first, first + self.terms.width):
                texts.append(text_of(self.pieces[cell], self.ice[cell]))
            rows.append(" ".join(texts))
        return rows


def starts_run(pieces: Ints, cell: i64) -> bool:
    """Whether this cell and the two to its right, or the two below it, share a colour."""
    across = pieces[cell + RIGHT] & pieces[cell + 2 * RIGHT]
    down = pieces[cell + DOWN] & pieces[cell + 2 * DOWN]
    return pieces[cell] & (across | down) & COLORS != 0


def completing_colors(pieces: Ints, cell: i64) -> i64:
    """The colours that would be part of a run on this cell."""
    left, right = pieces[cell - RIGHT], pieces[cell + RIGHT]
    up, down = pieces[cell - DOWN], pieces[cell + DOWN]
    across = left & (right | pieces[cell - 2 * RIGHT]) | right & pieces[cell + 2 * RIGHT]
    upright = up & (down | pieces[cell - 2 * DOWN]) | down & pieces[cell + 2 * DOWN]
    return (across | upright) & COLORS
