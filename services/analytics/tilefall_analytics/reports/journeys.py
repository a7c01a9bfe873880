"""Where players get to, and where they stop."""

import numpy as np

from tilefall_analytics.events.rules import DAY_MS, HIGHEST_LEVEL
from tilefall_analytics.reports.view import View
from tilefall_analytics.rollups import frames, tallies
from tilefall_analytics.rollups.frames import Frame
from tilefall_analytics.rollups.tallies import UNKNOWN

CHURNED_AFTER = 7 * DAY_MS
STALLED_AFTER = DAY_MS
COUNTS = (
    *("reached", "passed", "finished"),
    *("churn_base", "churned", "stall_base", "stalled", "stalled_after_winning"),
)


def by_level(view: View, only: int | None = None) -> Frame:
    """The COUNTS of each `level`, among the players who first tried it within the view's dates."""
    highest = int(view.unfiltered(tallies.FURTHEST, "day")["level"].max(initial=0))
    parts = []
    for rows in view.lifetimes(tallies.JOURNEYS):
        wanted = view.includes(rows["player"], rows["reached"] // DAY_MS)
        if only is not None:
            wanted &= rows["level"] == only
        parts.append(_counted(view, frames.where(rows | _endings(rows, highest), wanted)))
    return _summed(frames.joined(parts, ("level", *COUNTS)))


def _endings(rows: Frame, highest: int) -> Frame:
    """Marks the level at which each player finished the game, or else the last that they tried."""
    level, win = rows["level"], rows["win"]
    starts = np.flatnonzero(np.diff(rows["player"], prepend=-1))
    ends = np.append(starts[1:], len(level))
    # One who has gone on to a level that was published later is no longer finished.
    furthest = ends - 1
    done = (win[furthest] == tallies.WON_THE_LAST) | (
        (win[furthest] == tallies.WON_PERHAPS_THE_LAST) & (level[furthest] == highest)
    )
    finished = np.zeros_like(level)
    finished[furthest] = done
    recency = rows["last_tried"] * (HIGHEST_LEVEL + 1) + level
    latest = np.where(done, UNKNOWN, np.maximum.reduceat(recency, starts))
    stopped = recency == np.repeat(latest, ends - starts)
    return {"finished": finished, "stopped": stopped.astype(np.int64)}


def _counted(view: View, rows: Frame) -> Frame:
    since_reaching = view.now - rows["reached"]
    idle = np.minimum(since_reaching, view.now - view.players["last_active"][rows["player"]])
    idle *= rows["stopped"]
    passed, stalled = rows["win"] != tallies.NOT_WON, idle >= STALLED_AFTER
    flags = {
        "reached": np.ones_like(passed),
        "passed": passed,
        "finished": rows["finished"],
        "churn_base": since_reaching >= CHURNED_AFTER,
        "churned": idle >= CHURNED_AFTER,
        "stall_base": since_reaching >= STALLED_AFTER,
        "stalled": stalled,
        "stalled_after_winning": stalled & passed,
    }
    counts = {name: flag.astype(np.int64) for name, flag in flags.items()}
    return _summed({"level": rows["level"], **counts})


def _summed(counts: Frame) -> Frame:
    return frames.grouped(counts, ["level"], dict.fromkeys(COUNTS, np.add))
