"""An attempt's course: actions that are known to be allowed, their passes, and the checks after."""

from typing import Final, final

from mypy_extensions import i64

from tilefall_rules.board import Board
from tilefall_rules.clearing import Clearing
from tilefall_rules.dealing import PROVEN_SEED, deal, shuffle
from tilefall_rules.dice import Dice, seeded
from tilefall_rules.falling import Gravity
from tilefall_rules.grid import MAX_SIDE, SmallSet, point
from tilefall_rules.pieces import BOMB
from tilefall_rules.refill import Refill
from tilefall_rules.steps import Steps
from tilefall_rules.swaps import SWAP_BOUND, find_swaps, swap_between
from tilefall_rules.terms import ASSIST, SCORE_GOAL, Terms

PLAYING: Final = 0
OUT_OF_MOVES: Final = 1
WON: Final = 2
LOST: Final = 3
VOID: Final = 4
STATUSES: Final = ("playing", "out_of_moves", "won", "lost", "void")

ADDED_MOVES: Final = 5
MAX_PASSES: Final = 50
NEVER: Final = -1


@final
class Play:
    def __init__(self, terms: Terms, dice: Dice, unlocked: i64) -> None:
        self.terms = terms
        self.dice = dice
        self.unlocked = unlocked & terms.specials
        board = Board(terms)
        self.board = board
        self.swaps = SmallSet(SWAP_BOUND)
        self.clearing = Clearing(board, self.unlocked)
        self.gravity = Gravity(board)
        self.refill = Refill(board, dice)
        self.steps: Steps | None = None

        self.status: i64 = PLAYING
        self.seq: i64 = 0
        self.moves_left = terms.moves
        self.moves_used: i64 = 0
        self.continue_used = False
        self.timed_out = False
        self.combo: i64 = 0
        self.dry_swaps: i64 = 0
        self.shuffles: i64 = 0
        self.drought_help: i64 = 0
        self.first_action_ms: i64 = NEVER
        self.last_action_ms: i64 = 0

    def deal(self) -> bool:
        board, swaps = self.board, self.swaps
        return deal(board, self.dice, swaps) or deal(board, seeded(PROVEN_SEED), swaps)

    def record(self, steps: Steps | None) -> None:
        """Write steps to this from now on. With None, play builds none."""
        self.steps = self.clearing.steps = self.gravity.steps = steps

    def score(self) -> i64:
        return self.board.tally[SCORE_GOAL]

    def stars(self) -> i64:
        if self.status != WON:
            return 0
        stars: i64 = 1
        for needed in self.terms.star_scores:
            if self.score() >= needed:
                stars += 1
        return stars

    def deadline_ms(self) -> i64:
        if self.terms.time_limit_ms == 0 or self.first_action_ms == NEVER:
            return NEVER
        return self.first_action_ms + self.terms.time_limit_ms

    def is_late(self, at_ms: i64) -> bool:
        return self.deadline_ms() != NEVER and at_ms >= self.deadline_ms()

    def is_legal(self, source: i64, target: i64) -> bool:
        return self.swaps.has(swap_between(source, target))

    def start_action(self, at_ms: i64) -> None:
        """Count an action and move the timers, which never run backwards."""
        self.seq += 1
        now = max(at_ms, self.last_action_ms)
        if self.first_action_ms == NEVER:
            self.first_action_ms = now
        if 0 < self.terms.combo_timeout_ms <= now - self.last_action_ms:
            self.combo = 0
        self.last_action_ms = now

    def swap(self, source: i64, target: i64) -> None:
        """Make a legal swap."""
        self._spend_move()
        self.board.exchange(source, target)
        self.clearing.begin()
        self.clearing.hit_swap(target, source)
        self._check(self._run_passes(True))

    def waste_move(self) -> None:
        self._spend_move()
        self._check(True)

    def clear_line(self, cell: i64, along_row: bool) -> None:
        self.clearing.begin()
        if along_row:
            self.clearing.blast(cell, "row_clear", MAX_SIDE, 0)
        else:
            self.clearing.blast(cell, "column_clear", 0, MAX_SIDE)
        self._check(self._run_passes(False))

    def make_bomb(self, cell: i64) -> None:
        self.board.pieces[cell] = BOMB
        if self.steps is not None:
            self.steps.add({"type": "transform", "at": point(cell), "piece": "@"})
        self._check(True)

    def shuffle_by_choice(self) -> None:
        # The board is playable as it stands, so finding no other arrangement voids nothing.
        if not shuffle(self.board, self.dice, self.swaps, self.steps) and self.steps is not None:
            self.steps.add({"type": "shuffle", "board": self.board.rows(), "slides": []})
        self._check(True)

    def add_moves(self, moves: i64) -> None:
        self.status = PLAYING
        self.moves_left += moves
        if self.steps is not None:
            self.steps.add({"type": "moves_added", "moves": moves})
        self._check(True)

    def run_out_of_time(self) -> None:
        self.seq += 1
        self.status = LOST
        self.timed_out = True
        if self.steps is not None:
            self.steps.add({"type": "time_up"})

    def _spend_move(self) -> None:
        self.moves_left -= 1
        self.moves_used += 1

    def _run_passes(self, by_swap: bool) -> bool:
        """Finish the pass that is marked, and its cascades. False if the board cannot settle."""
        clearing = self.clearing
        depth: i64 = 1
        lucky = False
        while True:
            if by_swap and (depth > 1 or clearing.new_specials):
                lucky = True
                self.dry_swaps = 0
            if by_swap and depth == 2:
                self.combo += 1
            self._finish_pass(depth)
            clearing.begin()
            matched = clearing.hit_matches()
            if not matched or depth == MAX_PASSES:
                break
            depth += 1
        if by_swap and depth == 1:
            self.combo = 0
        if by_swap and not lucky:
            self.dry_swaps += 1
        return not matched or self._shuffle()

    def _finish_pass(self, depth: i64) -> None:
        multiplier = depth + self.combo // 3 if depth > 1 else 1
        self.clearing.fire_specials()
        score = self.clearing.remove() * multiplier
        self.board.tally[SCORE_GOAL] += score
        if self.steps is not None:
            self.steps.end_clear(depth, score, multiplier)
        self.gravity.settle(self.clearing.touched_columns)
        mode = self.terms.refill
        if mode != ASSIST and 0 < self.terms.drought_turns <= self.dry_swaps:
            mode = ASSIST
            self.drought_help += 1
        self.refill.fill_blanks(mode)
        if self.steps is not None:
            self.steps.name_fallen(self.board)

    def _check(self, settled: bool) -> None:
        """The checks that follow every action."""
        if self.board.objectives_met():
            self._win()
        elif not settled:
            self.status = VOID
        elif self.moves_left == 0:
            self.status = LOST if self.continue_used else OUT_OF_MOVES
        else:
            find_swaps(self.board, self.swaps)
            if self.swaps.count == 0 and not self._shuffle():
                self.status = VOID

    def _shuffle(self) -> bool:
        self.shuffles += 1
        return shuffle(self.board, self.dice, self.swaps, self.steps)

    def _win(self) -> None:
        self.status = WON
        spare = max(self.terms.moves - self.moves_used, i64(0))
        bonus = spare * self.terms.spare_move_bonus
        self.board.tally[SCORE_GOAL] += bonus
        if self.steps is not None:
            self.steps.add({"type": "bonus", "moves": spare, "score": bonus})
