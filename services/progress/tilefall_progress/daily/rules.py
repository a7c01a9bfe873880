"""One claim each UTC day. The calendar goes round, and waits for a player who misses a day."""

from datetime import datetime, timedelta


def next_day(last_claimed: int, calendar_length: int) -> int:
    """From 1. A calendar that has been shortened past the player starts again."""
    return last_claimed + 1 if last_claimed < calendar_length else 1


def blocked_until(claimed_at: datetime | None, now: datetime) -> datetime | None:
    """When the next claim opens, or None if it is open."""
    if claimed_at is None:
        return None
    midnight = claimed_at.replace(hour=0, minute=0, second=0, microsecond=0) + timedelta(days=1)
    return midnight if now < midnight else None
