"""Days, shares and intervals, as every report counts them."""

import math
from datetime import date, timedelta

Z_95 = 1.959963984540054
_FIRST_DAY = date(1970, 1, 1)


def day_number(day: date) -> int:
    return (day - _FIRST_DAY).days


def as_date(day: int) -> date:
    return _FIRST_DAY + timedelta(days=day)


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def wilson(successes: float, trials: int) -> list[float] | None:
    """The 95% interval of a share, which holds up at few trials and near 0 or 1."""
    if not trials:
        return None
    centre = successes + Z_95**2 / 2
    reach = Z_95 * math.sqrt(successes * (trials - successes) / trials + Z_95**2 / 4)
    scale = trials + Z_95**2
    low, high = (centre - reach) / scale, (centre + reach) / scale
    return [low if successes else 0.0, high if successes < trials else 1.0]
