"""Where players get to, and where they stop."""

import numpy as np

from tilefall_analytics.events.rules import DAY_MS, HIGHEST_LEVEL
from tilefall_analytics.reports.view import View
from tilefall_analytics.rollups import frames, tallies
from tilefall_analytics.rollups.frames import Column, Frame, Mask, spread

CHURNED_AFTER = 7 * DAY_MS
STALLED_AFTER = DAY_MS
COUNTS = (
    *("reached", "passed", "finished"),
    *("churn_base", "churned", "stall_base", "stalled", "stalled_after_winning"),
)


def by_level(view: View) -> Frame:
    """The COUNTS of each `level`, among the players who first tried it within the view's dates."""
    highest = int(view.unfiltered(tallies.ATTEMPTS, "level")["level"].max(initial=0))
    parts = [_counted(view, part, highest) for part in view.lifetimes(tallies.JOURNEYS)]
    return _summed(frames.joined(parts, ("level", *COUNTS)))


def _counted(view: View, rows: Frame, highest: int) -> Frame:
    player, level, win = rows["player"], rows["level"], rows["win"]
    own = player - player.min()

    def each_players_greatest(values: Column | Mask) -> Column:
        return spread(np.maximum, int(own.max()) + 1, own, values.astype(np.int64, copy=False))[own]

    # One who has gone on to a level that was published later is no longer finished.
    finished = (level == each_players_greatest(level)) & (
        (win == tallies.WON_THE_LAST) | (win == tallies.WON_PERHAPS_THE_LAST) & (level == highest)
    )
    recency = rows["last_tried"] * (HIGHEST_LEVEL + 1) + level
    stopped = (recency == each_players_greatest(recency)) & (each_players_greatest(finished) == 0)
    since_reaching = view.now - rows["reached"]
    idle = np.minimum(since_reaching, view.now - view.players["last_active"][player])
    stalled = stopped & (idle >= STALLED_AFTER)
    flags = {
        "reached": np.ones(len(level), bool),
        "passed": win != tallies.NOT_WON,
        "finished": finished,
        "churn_base": since_reaching >= CHURNED_AFTER,
        "churned": stopped & (idle >= CHURNED_AFTER),
        "stall_base": since_reaching >= STALLED_AFTER,
        "stalled": stalled,
        "stalled_after_winning": stalled & (win != tallies.NOT_WON),
    }
    counts = {"level": level} | {name: flag.astype(np.int64) for name, flag in flags.items()}
    return _summed(frames.where(counts, view.includes(player, rows["reached"] // DAY_MS)))


def _summed(counts: Frame) -> Frame:
    return frames.grouped(counts, ["level"], dict.fromkeys(COUNTS, np.add))
