"""UTC days as whole numbers, which no database or zone setting can shift."""

from datetime import datetime, timedelta

from tilefall_kit.clock import EPOCH

DAY = timedelta(days=1)


def day_of(moment: datetime) -> int:
    return (moment - EPOCH) // DAY


def start_of(day: int) -> datetime:
    return EPOCH + day * DAY
