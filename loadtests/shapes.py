"""The shapes of load, and the objectives that a run must meet."""

from dataclasses import dataclass

# Load users do not stop to think for long: each plays like eight people who take 3 s a move.
PAUSE_SECONDS = (0.2, 0.5)
MOVE = "POST /engine/v1/attempts/{}/actions"
MOVE_P99_MS = 100
PLAYER_P99_MS = 500
STAFF_P99_MS = 2000


@dataclass(frozen=True)
class Stage:
    share: float  # of the run's time
    load: float = 1  # times the run's users
    judged: bool = True  # whether the objectives hold here
    may_shed: bool = False  # whether 429, 503 and no answer are in order


@dataclass(frozen=True)
class Shape:
    users: int
    seconds: int
    stages: tuple[Stage, ...]

    def stage_at(self, share: float) -> Stage | None:
        for stage in self.stages:
            if share < stage.share:
                return stage
            share -= stage.share
        return None


_LEVEL = (Stage(0.2, judged=False), Stage(0.8))
SHAPES = {
    "smoke": Shape(15, 40, _LEVEL),
    "steady": Shape(50, 180, _LEVEL),
    "spike": Shape(
        40,
        120,
        (
            Stage(0.1, judged=False),
            Stage(0.2),
            Stage(0.3, load=10, judged=False, may_shed=True),
            Stage(0.15, judged=False, may_shed=True),
            Stage(0.25),
        ),
    ),
    "soak": Shape(20, 1200, (Stage(0.02, judged=False), Stage(0.98))),
    "chaos": Shape(12, 3600, (Stage(1, judged=False, may_shed=True),)),  # until it is stopped
}
