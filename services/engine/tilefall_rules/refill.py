"""Deciding what each new tile is, once it has landed."""

from typing import Final, final

from mypy_extensions import i64

from tilefall_rules.board import Board, completing_colors
from tilefall_rules.dice import Dice
from tilefall_rules.grid import MAX_SIDE, NOWHERE, Ints, filled, x_of
from tilefall_rules.pieces import BLANK, COLLECTIBLE, COLOR_COUNT, DROP, EMPTY
from tilefall_rules.terms import ANTI_MATCH, ASSIST, COLLECT_GOAL, DROP_GOAL

_ASSIST_COMPLETING: Final = 5
_ASSIST_OTHER: Final = 4


def draw_color(dice: Dice, weights: Ints, marked: i64, if_marked: i64, otherwise: i64) -> i64:
    """Draw by the weights, each times one factor or the other. EMPTY if they all come to 0."""
    total: i64 = 0
    for index in range(i64(COLOR_COUNT)):
        total += weights[index] * (if_marked if marked >> index & 1 else otherwise)
    if total == 0:
        return EMPTY
    ticket = dice.below(total)
    color: i64 = 1
    for index in range(i64(COLOR_COUNT - 1)):
        ticket -= weights[index] * (if_marked if marked >> index & 1 else otherwise)
        color <<= i64(ticket >= 0)
    return color


@final
class Refill:
    def __init__(self, board: Board, dice: Dice) -> None:
        self.board = board
        self.dice = dice
        self.collectibles_seen = board.terms.collectibles
        self.drops_seen = board.terms.drops

    def fill_blanks(self, mode: i64) -> None:
        terms, pieces = self.board.terms, self.board.pieces
        self.collectibles_seen = self._top_up(
            COLLECTIBLE, COLLECT_GOAL, terms.collectibles, self.collectibles_seen
        )
        self.drops_seen = self._top_up(DROP, DROP_GOAL, terms.drops, self.drops_seen)
        for cell in terms.cells:
            if pieces[cell] == BLANK:
                pieces[cell] = self._color_for(completing_colors(pieces, cell), mode)

    def _color_for(self, completing: i64, mode: i64) -> i64:
        dice, weights = self.dice, self.board.terms.weights
        if mode == ASSIST:
            return draw_color(dice, weights, completing, _ASSIST_COMPLETING, _ASSIST_OTHER)
        color = draw_color(dice, weights, completing, 0, 1) if mode == ANTI_MATCH else EMPTY
        return color if color != EMPTY else draw_color(dice, weights, 0, 1, 1)

    def _top_up(self, item: i64, goal: i64, placed: i64, seen: i64) -> i64:
        """Turn new tiles into items while too few are in play; return how many have appeared."""
        board = self.board
        keep = placed if placed else 1
        while seen < board.terms.targets[goal] and seen - board.tally[goal] < keep:
            cell = self._place_for_item()
            if cell == NOWHERE:
                break
            board.pieces[cell] = item
            seen += 1
        return seen

    def _place_for_item(self) -> i64:
        """The highest new tile of a random column, never on an exit."""
        terms = self.board.terms
        places = filled(MAX_SIDE, NOWHERE)
        count: i64 = 0
        columns: i64 = 0
        for cell in terms.cells:
            x = x_of(cell)
            if self.board.pieces[cell] == BLANK and cell != terms.exits[x] and not columns >> x & 1:
                columns |= 1 << x
                places[count] = cell
                count += 1
        return places[self.dice.below(count)] if count else NOWHERE
