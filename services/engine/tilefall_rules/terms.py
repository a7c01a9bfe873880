"""A level in the form that play reads fastest. Built once, and never written to again."""

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from tilefall_rules.grid import GRID_SIZE, NOWHERE, cell_at, filled, ints
from tilefall_rules.pieces import (
    COLLECTIBLE,
    COLOR_LETTERS,
    COLOR_NAMES,
    DROP,
    HOLE,
    MECHANIC_FLAGS,
)

if TYPE_CHECKING:
    from tilefall_rules.level import Level

# Slots in a game's tally of what has been achieved. A colour's slot is its own bit.
SCORE_GOAL: Final = 33
ICE_GOAL: Final = 34
CHAIN_GOAL: Final = 35
BLOCKER_GOAL: Final = 36
COLLECT_GOAL: Final = 37
DROP_GOAL: Final = 38
TALLY_SIZE: Final = 39
GOALS: Final = {name: 1 << index for index, name in enumerate(COLOR_NAMES)} | {
    "score": SCORE_GOAL,
    "ice": ICE_GOAL,
    "chain": CHAIN_GOAL,
    "blocker": BLOCKER_GOAL,
    "collect": COLLECT_GOAL,
    "drop": DROP_GOAL,
}

ANTI_MATCH: Final = 0
UNIFORM: Final = 1
ASSIST: Final = 2
REFILLS: Final = ("anti_match", "uniform", "assist")


@final
class Terms:
    def __init__(self, level: "Level") -> None:
        self.width: i64 = len(level.board[0])
        self.height: i64 = len(level.board)
        self.pieces = filled(GRID_SIZE, HOLE)
        self.ice = filled(GRID_SIZE, 0)
        self.above = filled(GRID_SIZE, NOWHERE)  # the next cell up that is not a hole
        self.exits = filled(self.width, NOWHERE)  # each column's lowest cell
        self.entries = filled(self.width, NOWHERE)  # and its highest
        cells: list[int] = []
        for y, row in enumerate(level.board):
            for x, (piece, ice) in enumerate(row):
                if piece != HOLE:
                    cell = cell_at(x, y)
                    cells.append(cell)
                    self.pieces[cell] = piece
                    self.ice[cell] = ice
                    self.above[cell] = self.exits[x]
                    self.exits[x] = cell
                    if self.entries[x] == NOWHERE:
                        self.entries[x] = cell
        self.cells = ints(cells)

        self.moves: i64 = level.moves
        self.star_scores = ints(list(level.star_scores))
        self.goal_names = [objective.type for objective in level.objectives]
        self.goals = ints([GOALS[name] for name in self.goal_names])
        self.targets = filled(TALLY_SIZE, 0)
        for objective in level.objectives:
            self.targets[GOALS[objective.type]] = objective.target
        placed = [piece for row in level.board for piece, _ in row]
        self.collectibles: i64 = placed.count(COLLECTIBLE)
        self.drops: i64 = placed.count(DROP)

        rules = level.rules
        self.specials: i64 = sum(MECHANIC_FLAGS[name] for name in set(rules.specials))
        self.five_beats_cross = rules.five_beats_cross
        self.bomb_copies_special = rules.bomb_copies_special
        self.quadratic = rules.scoring == "quadratic"
        self.spare_move_bonus: i64 = rules.spare_move_bonus
        self.combo_timeout_ms: i64 = round((rules.combo_timeout_seconds or 0) * 1000)
        self.time_limit_ms: i64 = round((rules.time_limit_seconds or 0) * 1000)
        self.refill: i64 = REFILLS.index(rules.refill)
        self.weights = ints(list(level.weights))
        self.drought_turns: i64 = rules.drought_turns
        self.scripts = [
            ints([1 << COLOR_LETTERS.index(letter) for letter in column])
            for column in rules.refill_script
        ]
        self.scripted = bool(self.scripts)
