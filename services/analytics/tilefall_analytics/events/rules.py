"""What an event must be, wherever it comes from."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

import orjson

from tilefall_kit.clock import to_ms
from tilefall_kit.jsons import Json
from tilefall_kit.shapes import LATEST_TIME

LONGEST_ID = 200
LONGEST_NAME = 64
LONGEST_WORD = 200
MOST_PROPS = 50
LARGEST_PROPS = 4096
HIGHEST_LEVEL = 1_000_000
# Millions of the largest amounts still add up within 64 bits.
LARGEST_DELTA = 10**12
LARGEST_USD_CENTS = 10**9
HOUR_MS = 3_600_000
DAY_MS = 24 * HOUR_MS
FURTHEST_AHEAD_MS = 366 * DAY_MS
OUTCOMES = ("won", "lost", "void")

_LATEST_MS = to_ms(LATEST_TIME)


class BadEvent(ValueError):
    """Says what is wrong with one event. The others of its batch or file go on."""


class Event(NamedTuple):
    id: str
    name: str
    player_id: str
    at: int  # milliseconds since 1970
    props: str  # a JSON object


def checked_event(id: Any, name: Any, player_id: Any, at: int, props: Any) -> Event:
    name = label("name", name, LONGEST_NAME)
    if props is None:
        props = {}
    elif type(props) is not dict:
        raise BadEvent(f"props must be an object, not {shown(props)}")
    for prop, check in REQUIRED_PROPS.get(name, ()):
        if prop not in props:
            raise BadEvent(f"{name} needs the prop {prop}")
        props[prop] = check(prop, props[prop])
    if not 0 <= at < _LATEST_MS:
        raise BadEvent("at must be between the years 1970 and 2199")
    return Event(label("id", id), name, label("player_id", player_id), at, _encoded(props))


def label(what: str, value: Any, longest: int = LONGEST_ID) -> str:
    """One line of text. A whole number will do, since many systems number their players."""
    if type(value) is str and 0 < len(value) <= longest and value.isprintable():
        return value
    if (number := whole(value)) is not None:
        return str(number)
    if value is None or value == "":
        raise BadEvent(f"{what} is missing")
    raise BadEvent(f"{what} must be 1 to {longest} printable characters, not {shown(value)}")


def whole(value: Any) -> int | None:
    """3.0 is a whole number, unless it is so large that digits may have been rounded away."""
    if type(value) is int:
        return value
    if type(value) is float and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return None


def moment(value: Any) -> int:
    """An ISO 8601 time in milliseconds. With no zone it is UTC."""
    try:
        time = datetime.fromisoformat(value)
    except (TypeError, ValueError):
        if value is None or value == "":
            raise BadEvent("at is missing") from None
        raise BadEvent(f"at must be like 2026-03-02T10:15:00Z, not {shown(value)}") from None
    return to_ms(time if time.tzinfo else time.replace(tzinfo=UTC))


def on_our_clock(times: Sequence[int], sent_at: int | None, now: int) -> list[int]:
    """A batch's times without the device's error, and still in their order.

    Whatever then lies a little in the future moves back together, so that the latest is now.
    """
    times = [time + (0 if sent_at is None else now - sent_at) for time in times]
    ahead = range(now + 1, now + FURTHEST_AHEAD_MS)
    excess = max((time - now for time in times if time in ahead), default=0)
    floor = max((time for time in times if time <= now), default=0)
    return [max(time - excess, floor) if time in ahead else time for time in times]


def shown(value: Any) -> str:
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def _encoded(props: Json) -> str:
    if len(props) > MOST_PROPS:
        raise BadEvent(f"props may have {MOST_PROPS} keys, not {len(props)}")
    try:
        data = orjson.dumps(props)
    except TypeError as error:
        raise BadEvent(f"props cannot be stored: {error}") from None
    if len(data) > LARGEST_PROPS:
        raise BadEvent(f"props may take {LARGEST_PROPS} bytes as JSON, not {len(data)}")
    if len(props) and data.count(b"[") + data.count(b"{") > 100:
        raise BadEvent("props may hold 100 lists and objects")
    return data.decode()


def _between(least: int, most: int) -> Callable[[str, Any], int]:
    def check(prop: str, value: Any) -> int:
        number = whole(value)
        if number is None or not least <= number <= most:
            expected = f"a whole number from {least:,} to {most:,}"
            raise BadEvent(f"{prop} must be {expected}, not {shown(value)}")
        return number

    return check


def _outcome(prop: str, value: Any) -> str:
    if type(value) is str and value.lower() in OUTCOMES:
        return value.lower()
    raise BadEvent(f"{prop} must be won, lost or void, not {shown(value)}")


_LEVEL = ("level", _between(0, HIGHEST_LEVEL))

# The services' own events. A client may use none of these names.
REQUIRED_PROPS: dict[str, tuple[tuple[str, Callable[[str, Any], Any]], ...]] = {
    "player_created": (),
    "signed_in": (),
    "level_started": (_LEVEL,),
    "level_ended": (_LEVEL, ("outcome", _outcome)),
    "item_changed": (
        ("item", label),
        ("delta", _between(-LARGEST_DELTA, LARGEST_DELTA)),
        ("reason", label),
    ),
    "order_placed": (),
    "purchase": (("usd_cents", _between(-LARGEST_USD_CENTS, LARGEST_USD_CENTS)),),
    "ad_rewarded": (("placement", label),),
    "lives_emptied": (),
    "daily_claimed": (),
    "experiment_enrolled": (("experiment", label), ("variant", label)),
}

# The props that the services send. None of them is anything that a player wrote.
TEXT_PROPS = (
    *("platform", "country", "app_version", "attempt_id", "level_version", "outcome"),
    *("continue_taken", "item", "reason", "offer", "product", "store", "placement"),
    *("experiment", "variant"),
)
NUMBER_PROPS = (
    *("level", "release", "stars", "score", "moves_used", "moves_left", "objectives_left"),
    *("boosters", "shuffles", "drought_help", "duration_seconds", "delta", "balance"),
    *("usd_cents", "day", "weight"),
)
FLAG_PROPS = (
    *("simulated", "continue_offered", "quit", "timed_out", "abandoned", "last_level"),
    *("test", "reversal", "control"),
)
SERVICE_PROPS = (*TEXT_PROPS, *NUMBER_PROPS, *FLAG_PROPS, "price", "grants")


def anonymous(name: str, props: str) -> str:
    """An event's props without anything that its player could have typed."""
    if name not in REQUIRED_PROPS:
        return "{}"
    kept = {prop: value for prop, value in orjson.loads(props).items() if prop in SERVICE_PROPS}
    return orjson.dumps(kept).decode()
