"""Lays the schedule out on a month of whole weeks, in UTC."""

import calendar
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from tilefall_kit.jsons import Json

DAY = timedelta(days=1)


@dataclass(frozen=True)
class Showing:
    """One day's part of an occurrence."""

    event: Json
    starts: time | None  # None when it runs on from the day before
    ends: time | None


def days_of(month: date) -> list[date]:
    return list(calendar.Calendar().itermonthdates(month.year, month.month))


def midnight(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def showings_on(day: date, occurrences: list[Json]) -> list[Showing]:
    dawn, dusk = midnight(day), midnight(day + DAY)
    found = []
    for each in occurrences:
        start, end = (datetime.fromisoformat(each[edge]) for edge in ("starts_at", "ends_at"))
        if start < dusk and dawn < end:
            starts = start.time() if start > dawn else None
            found.append(Showing(each, starts, end.time() if end < dusk else None))
    return found
