"""Simulated players. A bot is handed the visible board and has dice of its own.

No bot looks at the moves left, so one long attempt also shows what every shorter limit would give.
"""

from typing import Final, final

from mypy_extensions import i64

from tilefall_rules.appraisal import (
    combo_rank,
    preview,
    progress_at,
    progress_by_color,
    progress_of,
    special_rank,
    take_back,
)
from tilefall_rules.board import Board
from tilefall_rules.clearing import Clearing
from tilefall_rules.dice import seeded
from tilefall_rules.game import Game
from tilefall_rules.grid import RIGHT, SIDES, SmallSet, x_of, y_of
from tilefall_rules.pieces import BLOCKER, BOMB, CHAIN, DROP, HOLE, SPECIALS
from tilefall_rules.play import PLAYING
from tilefall_rules.steps import Json
from tilefall_rules.swaps import first_cell, points_of, second_cell
from tilefall_rules.terms import DROP_GOAL, SCORE_GOAL

BOTS: Final = ("random", "casual", "skilled")
_RANDOM: Final = 0
_CASUAL: Final = 1
_PACES_MS: Final = (3500, 3500, 2500)

_NOTICES_PERCENT: Final = 30
_NOTICES_COMBO_PERCENT: Final = 80
_CASUAL_WHIM: Final = 6
_SKILLED_WHIM: Final = 3

# What things are worth to the skilled bot.
_CELL: Final = 3
_CELL_FOR_SCORE: Final = 12
_COLOR_PROGRESS: Final = 16
_OTHER_PROGRESS: Final = 36  # any tile may serve a colour, but ice and the like have few cells
_OBSTACLE_HIT: Final = 12
_SPECIAL_RANK: Final = 25
_SPECIALS_TOGETHER: Final = 30
_SPECIAL_KEPT: Final = 30
_BOMB_KEPT: Final = 90
_DROP_ON_EXIT: Final = 60
_DROP_ROW: Final = 30
_DROP_OFF_EDGE: Final = 40


@final
class Bot:
    def __init__(self, name: str, seed: str) -> None:
        if name not in BOTS:
            raise ValueError(f"bot must be one of {', '.join(BOTS)}")
        self.name = name
        self._kind: i64 = BOTS.index(name)
        self.pace_ms: i64 = _PACES_MS[self._kind]
        self._dice = seeded(f"bot {seed}")

    def choose(self, game: Game) -> Json:
        """A legal swap, as an action for `game.apply`."""
        if game.play.status != PLAYING:
            raise ValueError(f"there is no swap to choose when the status is {game.status}")
        source, target = points_of(self.pick(game.play.clearing, game.play.swaps))
        return {"type": "swap", "from": source, "to": target}

    def pick(self, clearing: Clearing, swaps: SmallSet) -> i64:
        best = swaps.members[self._dice.below(swaps.count)]
        if self._kind == _RANDOM:
            return best
        best_appeal: i64 = -1 << 32
        for index in range(swaps.count):
            swap = swaps.members[index]
            if self._kind == _CASUAL and not self._notices(clearing.board, swap):
                continue
            preview(clearing, swap)
            if self._kind == _CASUAL:
                appeal = _looks(clearing) + self._dice.below(_CASUAL_WHIM)
            else:
                appeal = _worth(clearing, swap) + self._dice.below(_SKILLED_WHIM)
            take_back(clearing, swap)
            if appeal > best_appeal:
                best, best_appeal = swap, appeal
        return best

    def _notices(self, board: Board, swap: i64) -> bool:
        chance: i64 = _NOTICES_COMBO_PERCENT if combo_rank(board, swap) else _NOTICES_PERCENT
        return self._dice.below(100) < chance


def _looks(clearing: Clearing) -> i64:
    """What catches a casual eye: a big clear, a shiny new piece, a tick on an objective."""
    return clearing.hits.count + 2 * special_rank(clearing) + 2 * progress_of(clearing)


def _worth(clearing: Clearing, swap: i64) -> i64:
    """What a skilled player gains now and later, less the specials that it uses up."""
    board, hits = clearing.board, clearing.hits
    per_cell: i64 = _CELL_FOR_SCORE if board.needs(SCORE_GOAL) else _CELL
    # A low clear moves more tiles, which brings more cascades and fresh swaps.
    worth = _SPECIAL_RANK * special_rank(clearing) + y_of(second_cell(swap))
    for index in range(hits.count):
        cell = hits.members[index]
        piece = board.pieces[cell]
        for_color = progress_by_color(board, piece)
        worth += per_cell + _COLOR_PROGRESS * for_color
        worth += _OTHER_PROGRESS * (progress_at(board, cell) - for_color)
        if piece & (BLOCKER | CHAIN):
            worth += _OBSTACLE_HIT
        elif piece & SPECIALS:
            worth -= _BOMB_KEPT if piece & BOMB else _SPECIAL_KEPT
    for index in range(clearing.new_specials):
        if _has_special_beside(clearing, clearing.new_cells[index]):
            worth += _SPECIALS_TOGETHER
    first, second = first_cell(swap), second_cell(swap)
    if board.pieces[first] == DROP:
        worth += _drop_position(board, first) - _drop_position(board, second)
    if board.pieces[second] == DROP:
        worth += _drop_position(board, second) - _drop_position(board, first)
    return worth


def _drop_position(board: Board, cell: i64) -> i64:
    """How well placed a drop item is: near its exit, and off the edges, where matches are rare."""
    if not board.needs(DROP_GOAL):
        return 0
    to_fall = y_of(board.terms.exits[x_of(cell)]) - y_of(cell)
    if to_fall == 0:
        return _DROP_ON_EXIT
    on_edge = (board.pieces[cell - RIGHT] | board.pieces[cell + RIGHT]) & HOLE
    return -_DROP_ROW * to_fall - (_DROP_OFF_EDGE if on_edge else 0)


def _has_special_beside(clearing: Clearing, cell: i64) -> bool:
    for side in SIDES:
        if clearing.board.pieces[cell + side] & SPECIALS and not clearing.hits.has(cell + side):
            return True
    return False
