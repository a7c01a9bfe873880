"""The sending side: rows written with their cause, and deleted once the receiver has them."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import fields
from datetime import datetime

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from tilefall_kit.logs import log
from tilefall_kit.messages.envelope import Message, Outgoing
from tilefall_kit.peers import Peers
from tilefall_kit.problems import Problem
from tilefall_kit.settings import SERVICES
from tilefall_kit.storage.database import OUTAGES, Database
from tilefall_kit.storage.tables import outbox

BATCH = 200
BATCHES_PER_SWEEP = 100
INLINE_SECONDS = 2.0
SWEEP_SECONDS = 20.0

_FIELDS = [field.name for field in fields(Message)]
_ADD = insert(outbox)
_FOR_DESTINATION = outbox.c.destination == bindparam("to")
_WAITING = (
    select(*(outbox.c[name] for name in _FIELDS))
    .where(_FOR_DESTINATION, outbox.c.parked_because.is_(None))
    .order_by(outbox.c.position)
    .limit(bindparam("most"))
)
_REMOVE = delete(outbox).where(_FOR_DESTINATION, outbox.c.id.in_(bindparam("ids", expanding=True)))
_PARK = update(outbox).where(_FOR_DESTINATION, outbox.c.id == bindparam("message_id"))


class Outbox:
    def __init__(self, sender: str, database: Database, peers: Peers, most_waiting: int) -> None:
        self._sender = sender
        self._database = database
        self._peers = peers
        self._waiting = threading.Semaphore(most_waiting)

    def add(self, connection: Connection, outgoing: Sequence[Outgoing], now: datetime) -> None:
        rows = [
            {name: getattr(each.message, name) for name in _FIELDS}
            | {"destination": each.destination, "created_at": now}
            for each in outgoing
        ]
        if rows:
            connection.execute(_ADD, rows)

    def send_awaited(self, outgoing: Sequence[Outgoing]) -> None:
        """A shortcut after the commit. Whatever goes wrong here, the sweep delivers later."""
        for destination in dict.fromkeys(each.destination for each in outgoing if each.awaited):
            if self._peers.suspect(destination) or not self._waiting.acquire(blocking=False):
                continue
            messages = [o.message for o in outgoing if o.awaited and o.destination == destination]
            try:
                with suppress(Problem, *OUTAGES):
                    self._post(destination, messages, INLINE_SECONDS)
            finally:
                self._waiting.release()

    def destinations_waiting(self) -> list[str]:
        with self._database.read() as db:
            return [to for to in SERVICES if db.execute(_WAITING, {"to": to, "most": 1}).first()]

    def deliver(self, destination: str) -> None:
        for _ in range(BATCHES_PER_SWEEP):
            with self._database.read() as db:
                rows = db.execute(_WAITING, {"to": destination, "most": BATCH}).all()
            if rows:
                self._post(destination, [Message(*row) for row in rows], SWEEP_SECONDS)
            if len(rows) < BATCH:
                return

    def oldest(self) -> datetime | None:
        """When the oldest undelivered row was written, parked ones included."""
        with self._database.read() as db:
            oldest: datetime | None = db.scalar(select(func.min(outbox.c.created_at)))
        return oldest

    def _post(self, destination: str, messages: list[Message], timeout: float) -> None:
        batch = {"sender": self._sender, "messages": messages}
        rejected = self._peers.ask(destination, "/inbox", batch, timeout)["rejected"]
        taken = [message.id for message in messages if message.id not in rejected]
        with self._database.write_once() as db:
            db.execute(_REMOVE, {"to": destination, "ids": taken})
            for id, cause in rejected.items():
                log.error("message_parked", id=id, destination=destination, cause=cause)
                db.execute(_PARK, {"to": destination, "message_id": id, "parked_because": cause})
