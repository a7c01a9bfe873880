"""Per-player limits on offers and products."""

from dataclasses import asdict, dataclass
from datetime import datetime

from sqlalchemy import Connection, bindparam, insert, select, update

from tilefall_economy.content import Goods
from tilefall_economy.shop.tables import tallies
from tilefall_economy.times import day_of
from tilefall_kit.problems import Problem
from tilefall_kit.storage.transaction import Transaction

_MINE = tallies.c.player_id == bindparam("player")
_THIS = _MINE & (tallies.c.offer == bindparam("id"))
_ALL = select(tallies.c.offer, tallies.c.ever, tallies.c.day, tallies.c.that_day).where(_MINE)
_ONE = select(tallies.c.ever, tallies.c.day, tallies.c.that_day).where(_THIS)
_FIRST = insert(tallies).values(player_id=bindparam("player"), offer=bindparam("id"))
_NEXT = update(tallies).where(_THIS)


@dataclass(frozen=True)
class Tally:
    ever: int = 0
    day: int = 0
    that_day: int = 0

    def on(self, now: datetime) -> "Tally":
        """A clock that goes backwards starts no new day."""
        return Tally(self.ever, day_of(now), 0) if day_of(now) > self.day else self

    def remaining(self, goods: Goods, now: datetime) -> int | None:
        bounds = ((goods.limit, self.ever), (goods.daily_limit, self.on(now).that_day))
        left = [max(0, limit - used) for limit, used in bounds if limit is not None]
        return min(left, default=None)


def tallies_of(db: Connection, player_id: str) -> dict[str, Tally]:
    return {id: Tally(*counts) for id, *counts in db.execute(_ALL, {"player": player_id})}


def tally_of(tx: Transaction, id: str) -> Tally:
    return Tally(*tx.execute(_ONE, {"player": tx.player_id, "id": id}).first() or ())


def require_remaining(tx: Transaction, goods: Goods, tally: Tally) -> None:
    if tally.remaining(goods, tx.at) == 0:
        raise unavailable(f"The limit for {goods.id} has been reached.")


def count(tx: Transaction, id: str, before: Tally, quantity: int = 1) -> None:
    today = before.on(tx.at)
    after = Tally(today.ever + quantity, today.day, today.that_day + quantity)
    tx.execute(_NEXT if before.ever else _FIRST, {"player": tx.player_id, "id": id} | asdict(after))


def unavailable(detail: str) -> Problem:
    return Problem(409, "offer_unavailable", detail)
