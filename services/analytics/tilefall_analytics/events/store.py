"""Writes events, each once, and marks them for the roll-up in the same transaction."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, func, insert, select

from tilefall_analytics.bulk import among, numbered, on_sqlite
from tilefall_analytics.events.rules import REQUIRED_PROPS, Event, anonymous
from tilefall_analytics.events.tables import event_names, events, players
from tilefall_analytics.rollups import backlog
from tilefall_kit.jsons import dumps
from tilefall_kit.runtime import Runtime
from tilefall_kit.settings import read_settings
from tilefall_kit.storage.tables import standings

# Plain SQL: for an import, Core's work on each row would cost more than the insert.
_SQLITE_INSERT = """
    INSERT INTO events (player, at, id, name, props) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING
"""
_POSTGRES_INSERT = f"""
    WITH added AS (
        INSERT INTO events (player, at, id, name, props)
        SELECT player::bigint, at::bigint, id, name, props
        FROM ROWS FROM ({", ".join(["json_array_elements_text(%s::json)"] * 5)})
            AS given (player, at, id, name, props)
        ON CONFLICT DO NOTHING RETURNING position
    ) SELECT array_agg(position) FROM added
"""


@dataclass(frozen=True)
class EventSettings:
    max_event_names: int = 500


def event_settings(rt: Runtime) -> EventSettings:
    return read_settings(EventSettings, rt.settings.env)


@dataclass(frozen=True)
class Stored:
    accepted: int
    duplicates: int
    rejected: dict[int, str]  # causes, by index in the batch


def store(
    rt: Runtime, db: Connection, batch: Sequence[Event], held_until: datetime | None = None
) -> Stored:
    """Call this in a write transaction."""
    most = rt.part(event_settings).max_event_names
    rejected = {}
    if refused := _admit_names(db, {event.name for event in batch}, most):
        cause = f"name is new, and the limit of {most} distinct names has been reached"
        rejected = {index: cause for index, event in enumerate(batch) if event.name in refused}
        batch = [event for event in batch if event.name not in refused]
    if not batch:
        return Stored(0, 0, rejected)
    number = numbered(db, players.c.id, {event.player_id for event in batch})
    erased = select(standings.c.player_id).where(
        among(db, standings.c.player_id, number), standings.c.deleted
    )
    deleted = set(db.scalars(erased))
    rows = [
        (number[player], at, id, name, anonymous(name, props) if player in deleted else props)
        for id, name, player, at, props in batch
    ]
    added = _insert(db, rows)
    backlog.add(db, added, held_until)
    return Stored(len(added), len(rows) - len(added), rejected)


def last_position(db: Connection) -> int:
    return db.scalar(select(func.max(events.c.position))) or 0


def _insert(db: Connection, rows: list[tuple[int, int, str, str, str]]) -> Sequence[int]:
    if on_sqlite(db):  # which has one writer, so the new rows are the last ones
        before = last_position(db)
        db.exec_driver_sql(_SQLITE_INSERT, rows)
        return range(before + 1, last_position(db) + 1)
    columns = tuple(dumps(column).decode() for column in zip(*rows, strict=True))
    return db.exec_driver_sql(_POSTGRES_INSERT, columns).scalar() or ()


def _admit_names(db: Connection, names: set[str], most: int) -> set[str]:
    """Record the new names that there is room for, and return the others."""

    def unknown() -> list[str]:
        known = select(event_names.c.name).where(among(db, event_names.c.name, own))
        return sorted(own.difference(db.scalars(known)))

    own = names - REQUIRED_PROPS.keys()
    if not own or not unknown():
        return set()
    if not on_sqlite(db):
        db.exec_driver_sql("LOCK TABLE event_names IN EXCLUSIVE MODE")
    room = max(0, most - (db.scalar(select(func.count()).select_from(event_names)) or 0))
    new = unknown()
    if new[:room]:
        db.execute(insert(event_names), [{"name": name} for name in new[:room]])
    return set(new[room:])
