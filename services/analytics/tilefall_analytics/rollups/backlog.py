"""The events that wait to be rolled up."""

import uuid
from dataclasses import dataclass
from datetime import datetime, timedelta

from pyroaring import BitMap64
from sqlalchemy import Connection, delete, func, insert, or_, select

from tilefall_analytics.bulk import among
from tilefall_analytics.rollups.tables import backlog

# An import rolls up its own events. Should it die, the worker takes them over after this long.
HELD_FOR = timedelta(seconds=30)
MOST_ENTRIES = 2000


@dataclass(frozen=True)
class Share:
    """Some entries of the backlog, and the positions of their events."""

    ids: list[str]
    positions: BitMap64


def add(db: Connection, positions: BitMap64, held_until: datetime | None) -> None:
    if positions:
        positions.run_optimize()
        entry = {"id": uuid.uuid4().hex, "size": len(positions), "held_until": held_until}
        db.execute(insert(backlog), entry | {"positions": positions.serialize()})


def next_share(db: Connection, most: int, due_by: datetime | None) -> Share:
    """Whole entries of up to `most` events in all: those due by a time, or else any."""
    held = backlog.c.held_until
    entries = select(backlog.c.id, backlog.c.size, backlog.c.positions)
    if due_by:
        entries = entries.where(or_(held.is_(None), held <= due_by))
    share = Share([], BitMap64())
    for id, size, positions in db.execute(
        entries.order_by(held.nulls_first()).limit(MOST_ENTRIES)
    ).all():
        if size > most:
            break
        most -= size
        share.ids.append(id)
        share.positions.update(BitMap64.deserialize(positions))
    return share


def remove(db: Connection, share: Share) -> bool:
    """Take a share off the backlog, unless someone else has taken any of it. Needs the lock."""
    these = among(db, backlog.c.id, share.ids)
    if db.scalar(select(func.count()).where(these)) != len(share.ids):
        return False
    db.execute(delete(backlog).where(these))
    return True


def size(db: Connection) -> int:
    return int(db.scalar(select(func.sum(backlog.c.size))) or 0)
