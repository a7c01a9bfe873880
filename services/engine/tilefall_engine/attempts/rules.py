"""An attempt as it is stored, and what follows from it and the time."""

from datetime import datetime, timedelta
from typing import NamedTuple

from tilefall_engine.levels.content import level_of
from tilefall_kit.clock import MILLISECOND
from tilefall_kit.jsons import Json
from tilefall_rules import Game

OPEN = ("playing", "out_of_moves")
# What a log entry holds beyond the action that the client sent.
_BOOKKEEPING = ("at_ms", "charge")


class Attempt(NamedTuple):
    """A row of `attempts`, less its log. Times are on the player's clock."""

    position: int
    id: str
    player_id: str
    n: int
    level: int
    level_text: str
    level_version: str
    rules_version: int
    seed: str
    terms: Json
    snapshot: bytes
    seq: int
    status: str
    version: int
    pending: Json | None
    started_at: datetime
    abandon_at: datetime
    ended_at: datetime | None
    result: Json | None

    def game(self) -> Game:
        return Game.restore(level_of(self.level_text), self.snapshot)

    def replayed(self, entries: list[Json]) -> Game:
        game = new_game(self.level_text, self.seed, self.terms)
        for entry in entries:
            game.apply(entry, steps=False)
        return game

    def ms_at(self, moment: datetime) -> int:
        return max(0, (moment - self.started_at) // MILLISECOND)

    def deadline(self, game: Game) -> datetime | None:
        ms = game.deadline_ms
        return None if ms is None else self.started_at + MILLISECOND * ms

    def is_late(self, game: Game, now: datetime) -> bool:
        deadline = self.deadline(game)
        return deadline is not None and now >= deadline


def new_game(level_text: str, seed: str, terms: Json) -> Game:
    return Game(level_of(level_text), seed, terms["move_counting"], terms["mechanics"])


def patience(terms: Json) -> timedelta:
    return timedelta(hours=terms["abandon_after_hours"])


def price_of(action: Json, terms: Json) -> dict[str, int] | None:
    if action["type"] == "booster":
        return {action["booster"]: 1}
    if action["type"] == "continue":
        return {"ad_continue": 1} if action["pay"] == "ad" else terms["continue_price"]
    return None


def action_in(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if key not in _BOOKKEEPING}


def result_id(attempt_id: str) -> str:
    return f"result:{attempt_id}"


def shown(attempt: Attempt, game: Game) -> Json:
    """STATE, with all that a client needs to draw it."""
    level = game.level
    state = game.state()
    state.update(
        id=attempt.id,
        level=attempt.level,
        level_version=attempt.level_version,
        name=level.name,
        star_scores=level.star_scores,
        time_limit_seconds=level.rules.time_limit_seconds,
        combo_timeout_seconds=level.rules.combo_timeout_seconds,
        deadline=attempt.deadline(game),
        tutorial=[step._asdict() for step in level.tutorial],
        started_at=attempt.started_at,
    )
    available = state["status"] in OPEN and not game.continue_used
    state["continue"] = {"available": available, "price": attempt.terms["continue_price"]}
    return state
