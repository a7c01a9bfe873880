"""What is rolled up.

Every measure is a sum, a minimum, a maximum or a union of bits. So a batch of events is tallied by
itself, and no figure depends on how events were batched or in what order they came.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

DAYS_PER_PART = 16


@dataclass(frozen=True)
class Tally:
    name: str
    keys: tuple[str, ...]
    measures: Mapping[str, np.ufunc]  # with none, its rows are a log, and are never combined
    topic: str = ""  # a column whose values are stored apart, since a report reads only one
    players_per_part: int = 0  # a lifetime's tally is cut up by player, and any other by day

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.keys, *self.measures)

    @property
    def by_player(self) -> "Tally":
        """The form that filters read. Who matches is decided then, so it may be learnt late."""
        if "player" in self.keys:
            return self
        day, *others = self.keys
        return replace(self, name=f"{self.name}_by_player", keys=(day, "player", *others))


def _sums(*names: str) -> dict[str, np.ufunc]:
    return dict.fromkeys(names, np.add)


# By day.
ACTIVITY = Tally("activity", ("day", "player"), {"hours": np.bitwise_or})
COUNTS = Tally("counts", ("day", "name"), _sums("count"))
ATTEMPTS = Tally(
    "attempts",
    ("day", "level", "version"),
    _sums(
        *("attempts", "wins", "wins_unaided", "near_misses", "quits", "timeouts", "boosters"),
        *("continues_offered", "continues", "continues_by_gems", "continues_by_ad", "shuffles"),
        *("moves_left", "with_moves_left", "seconds", "with_seconds"),
    ),
)
# A win's margin is its moves left, and a loss's is its tenths of the objectives left.
MARGINS = Tally("margins", ("day", "level", "wins", "margin", "stars"), _sums("attempts"))
HOURS = Tally("hours", ("day", "hour"), _sums("attempts"))
ITEMS = Tally("items", ("day", "item", "reason"), _sums("gained", "spent"))
ORDERS = Tally("orders", ("day", "offer", "item"), _sums("orders", "spent"))
ADS = Tally("ads", ("day", "player", "placement"), _sums("count"))
FURTHEST = Tally("furthest", ("day",), {"level": np.maximum})
DAYS = Tally("days", ("day",), {"lowest": np.minimum, "highest": np.maximum})  # of positions

# Logs, for the questions that turn on the very moment: funnels and experiments.
MOMENTS = Tally("moments", ("day", "player", "at", "level", "outcome"), {}, topic="name")
PAYMENTS = Tally(
    "payments", ("day", "player", "at", "product", "sandbox", "cents", "purchases", "refunds"), {}
)

# By lifetime.
PLAYERS = Tally(
    "players",
    ("player",),
    {"created": np.minimum, "last_active": np.maximum, "simulated": np.maximum},
    players_per_part=2**16,
)
TRAITS = Tally("traits", ("player", "word"), {"at": np.minimum}, "trait", players_per_part=2**16)
JOURNEYS = Tally(
    "journeys",
    ("player", "level"),
    {"reached": np.minimum, "last_tried": np.maximum, "win": np.maximum},
    players_per_part=2**13,
)
ENROLMENTS = Tally(
    "enrolments", ("player", "variant"), {"at": np.minimum}, "experiment", players_per_part=2**16
)
VARIANTS = Tally(
    "variants",
    ("day", "experiment", "variant"),
    {"weight": np.maximum, "control": np.maximum, "level": np.maximum},
)

TRAIT_NAMES = ("platform", "country", "app_version")
WHOLE_WEIGHT = 10**9
UNKNOWN = -1
NO_WORD = 0

# A journey's `win`. Imported history may not say whether a level was the last.
NOT_WON, WON, WON_PERHAPS_THE_LAST, WON_THE_LAST = range(4)


def trait_text(trait: str, text: str) -> str:
    """A trait as it is tallied and compared."""
    text = text.strip()
    return text.lower() if trait == "platform" else text.upper() if trait == "country" else text
