"""One attempt at a level, spoken to in the API's JSON."""

from collections.abc import Iterable
from typing import Final, final

from tilefall_rules import snapshot
from tilefall_rules.actions import BOOSTERS, Action, check_action, read_action
from tilefall_rules.appraisal import find_hint
from tilefall_rules.dice import seeded
from tilefall_rules.grid import point
from tilefall_rules.level import Level
from tilefall_rules.pieces import MECHANIC_FLAGS, MECHANICS
from tilefall_rules.play import (
    ADDED_MOVES,
    LOST,
    NEVER,
    OUT_OF_MOVES,
    PLAYING,
    STATUSES,
    VOID,
    Play,
)
from tilefall_rules.steps import Json, Steps
from tilefall_rules.swaps import points_of

MOVE_COUNTINGS: Final = ("casual", "strict")


def unlocked_by(mechanics: Iterable[str]) -> int:
    flags = 0
    for name in mechanics:
        if name not in MECHANIC_FLAGS:
            raise ValueError(f"mechanics must be among {', '.join(MECHANICS)}")
        flags |= MECHANIC_FLAGS[name]
    return flags


@final
class Game:
    """The same level, seed and actions always give the same game. Not for sharing among threads."""

    def __init__(
        self,
        level: Level,
        seed: str,
        move_counting: str = "casual",
        mechanics: Iterable[str] = MECHANICS,
        *,
        _resumed: Play | None = None,
    ) -> None:
        if move_counting not in MOVE_COUNTINGS:
            raise ValueError("move_counting must be casual or strict")
        self.level = level
        self._strict = move_counting == "strict"
        self._quit = False
        self._continue_offered = False
        self._boosters_used = [0] * len(BOOSTERS)
        if _resumed is None:
            self.play = Play(level.terms, seeded(seed), unlocked_by(mechanics))
            self.play.deal()
        else:
            self.play = _resumed

    @staticmethod
    def restore(level: Level, data: bytes | memoryview) -> "Game":
        """The game that wrote this snapshot. Raises ValueError if it cannot be read."""
        play, extras = snapshot.read(level.terms, bytes(data))
        game = Game(level, "", _resumed=play)
        game._strict, game._quit, game._continue_offered = [flag == 1 for flag in extras[:3]]
        game._boosters_used = extras[3:]
        return game

    def snapshot(self) -> bytes:
        flags = [int(self._strict), int(self._quit), int(self._continue_offered)]
        return snapshot.write(self.play, flags + self._boosters_used)

    @property
    def seq(self) -> int:
        return self.play.seq

    @property
    def status(self) -> str:
        return STATUSES[self.play.status]

    @property
    def continue_used(self) -> bool:
        return self.play.continue_used

    @property
    def deadline_ms(self) -> int | None:
        """Since the start. None on an untimed level, and before the first action."""
        deadline = self.play.deadline_ms()
        return None if deadline == NEVER else int(deadline)

    def check(self, action: object) -> None:
        """Raise the ActionError that `apply` would, and change nothing."""
        check_action(self.play, read_action(action))

    def apply(self, action: object, *, steps: bool = True) -> list[Json]:
        """Carry out an action and return its steps; with `steps=False`, build and return none."""
        play = self.play
        known = read_action(action)
        check_action(play, known)
        written = Steps() if steps else None
        play.record(written)
        self._carry_out(known)
        play.record(None)
        if play.status == OUT_OF_MOVES:
            self._continue_offered = True
        return [] if written is None else written.all

    def state(self) -> Json:
        play, terms = self.play, self.play.terms
        swaps = play.swaps
        playing = play.status == PLAYING
        objectives = []
        for index in range(len(terms.goals)):
            target = terms.targets[terms.goals[index]]
            done = target - play.board.still_needed(terms.goals[index])
            objectives.append({"type": terms.goal_names[index], "target": target, "done": done})
        return {
            "seq": play.seq,
            "status": self.status,
            "board": play.board.rows(),
            "score": play.score(),
            "stars": play.stars(),
            "moves_left": play.moves_left,
            "objectives": objectives,
            "swaps": [points_of(swaps.members[i]) for i in range(swaps.count)] if playing else [],
            "hint": points_of(find_hint(play.clearing, swaps)) if playing else None,
        }

    def summary(self) -> Json:
        """What analytics wants to know about the attempt."""
        play = self.play
        used = zip(BOOSTERS, self._boosters_used, strict=True)
        return {
            "outcome": self.status,
            "score": play.score(),
            "stars": play.stars(),
            "moves_used": play.moves_used,
            "moves_left": play.moves_left,
            "objectives_left": play.board.share_left(),
            "boosters": {name: count for name, count in used if count},
            "continue_offered": self._continue_offered,
            "continue_taken": play.continue_used,
            "quit": self._quit,
            "timed_out": play.timed_out,
            "shuffles": play.shuffles,
            "drought_help": play.drought_help,
            "actions_taken": play.first_action_ms != NEVER,
        }

    def _carry_out(self, action: Action) -> None:
        play = self.play
        if play.is_late(action.at_ms):
            play.run_out_of_time()
        elif action.kind == "swap":
            self._swap(action)
        elif action.kind == "quit":
            play.status = LOST if play.seq else VOID
            play.seq += 1
            self._quit = True
        elif action.kind == "continue":
            play.start_action(action.at_ms)
            play.continue_used = True
            play.add_moves(ADDED_MOVES)
        else:
            play.start_action(action.at_ms)
            self._boost(action)

    def _swap(self, action: Action) -> None:
        play = self.play
        legal = play.is_legal(action.source, action.target)
        if play.steps is not None:
            kind = "swap" if legal else "swap_back"
            play.steps.add({"type": kind, "from": point(action.source), "to": point(action.target)})
        if legal:
            play.start_action(action.at_ms)
            play.swap(action.source, action.target)
        elif self._strict:
            play.start_action(action.at_ms)
            play.waste_move()

    def _boost(self, action: Action) -> None:
        self._boosters_used[BOOSTERS.index(action.kind)] += 1
        if action.kind == "extra_moves":
            self.play.add_moves(ADDED_MOVES)
        elif action.kind == "color_bomb":
            self.play.make_bomb(action.target)
        elif action.kind == "shuffle":
            self.play.shuffle_by_choice()
        else:
            self.play.clear_line(action.target, action.kind == "row_clear")
