"""Turns a batch of events into rows for every tally."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from tilefall_analytics.events.rules import DAY_MS, HOUR_MS
from tilefall_analytics.rollups import tallies
from tilefall_analytics.rollups.frames import NEVER, Column, Frame, where
from tilefall_analytics.rollups.reading import COLUMNS, READERS, WORDS, Rows
from tilefall_analytics.rollups.tallies import NO_WORD, UNKNOWN, Tally
from tilefall_kit.jsons import loads

RawEvent = Sequence[Any]  # position, player, at, name, props


def tallied(
    events: Sequence[RawEvent], number_words: Callable[[set[str]], Mapping[str, int]]
) -> Iterator[tuple[Tally, Frame]]:
    """Frames that hold at least their tally's columns, not yet grouped."""
    every, read = _read(events, number_words)
    tries, attempts = read["tries"], read["attempts"]
    # A sweep may end an attempt days after the player last touched it.
    tries["reached"], tries["last_tried"] = tries["at"], tries["at"] * tries["active"]
    for name in ("level", "outcome"):
        every[name] = _of_every_event(every, tries, tries[name], UNKNOWN)
    creations = read["creations"]
    every["created"] = _of_every_event(every, creations, creations["at"], NEVER)
    every["simulated"] = _of_every_event(every, creations, creations["simulated"], 0)
    every["last_active"] = every["at"] * every["active"]
    every["lowest"] = every["highest"] = every["position"]
    every["hours"] = 1 << every["hour"]

    for tally, frame in (
        (tallies.COUNTS, every),
        (tallies.ATTEMPTS, attempts),
        (tallies.MARGINS, attempts),
        (tallies.HOURS, attempts),
        (tallies.ITEMS, read["items"]),
        (tallies.ORDERS, read["orders"]),
    ):
        yield tally, frame
        yield tally.by_player, frame
    yield tallies.ACTIVITY, where(every, every["active"] == 1)
    yield tallies.ADS, read["ads"]
    yield tallies.FURTHEST, tries
    yield tallies.DAYS, every
    yield tallies.MOMENTS, every
    yield tallies.PAYMENTS, read["payments"]
    yield tallies.PLAYERS, every
    yield tallies.TRAITS, read["traits"]
    yield tallies.JOURNEYS, tries
    yield tallies.ENROLMENTS, read["enrolments"]
    yield tallies.VARIANTS, read["enrolments"]


def _read(
    events: Sequence[RawEvent], number_words: Callable[[set[str]], Mapping[str, int]]
) -> tuple[Frame, dict[str, Frame]]:
    """A frame of every event, and one for each kind of row with its events' columns added."""
    positions, players, times, names, props = zip(*events, strict=True)
    rows: Rows = {kind: [] for kind in COLUMNS}
    active = [
        reader(rows, place, loads(props[place])) if (reader := READERS.get(name)) else True
        for place, name in enumerate(names)
    ]
    tables = {kind: _transposed(rows[kind], ("place", *COLUMNS[kind])) for kind in COLUMNS}
    texts = set(names).union(
        *(table[name] for table in tables.values() for name in WORDS & {*table})
    )
    number = {"": NO_WORD, **number_words(texts - {""})}

    def column(values: Sequence[Any], is_text: bool = False) -> Column:
        return np.fromiter(map(number.__getitem__, values) if is_text else values, np.int64)

    at = column(times)
    every = {"player": column(players), "at": at, "day": at // DAY_MS, "active": column(active)}
    every |= {"hour": at % DAY_MS // HOUR_MS, "count": np.ones_like(at)}
    read = {}
    for kind, table in tables.items():
        own = {name: column(values, name in WORDS) for name, values in table.items()}
        read[kind] = {name: values[own["place"]] for name, values in every.items()} | own
    return every | {"position": column(positions), "name": column(names, is_text=True)}, read


def _transposed(rows: list[tuple[Any, ...]], names: Sequence[str]) -> dict[str, Sequence[Any]]:
    columns = zip(*rows, strict=True) if rows else [()] * len(names)
    return dict(zip(names, columns, strict=True))


def _of_every_event(every: Frame, some: Frame, values: Column, otherwise: int) -> Column:
    column = np.full_like(every["at"], otherwise)
    column[some["place"]] = values
    return column
