"""Spreads playtests over processes. Each run has its own seed, so the split changes no result."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import parent_process
from threading import Thread
from typing import Self

from tilefall.failure import Failure
from tilefall_rules import COMPILED, Level, Report
from tilefall_rules.trials import Counts, run_trials

# About a tenth of a second's work: long enough to hide the hand-over, short enough to share evenly.
_MOVES_IN_A_BATCH = 20_000 if COMPILED else 500


@dataclass(frozen=True)
class Order:
    level: Level
    bot: str
    seed: str
    runs: int
    horizon: int
    first: int = 0

    def batches(self) -> Iterator["Order"]:
        size, end = max(1, _MOVES_IN_A_BATCH // self.horizon), self.first + self.runs
        for first in range(self.first, end, size):
            yield replace(self, first=first, runs=min(size, end - first))

    def play(self) -> Counts:
        terms = self.level.terms
        return run_trials(terms, self.bot, self.seed, self.first, self.runs, self.horizon)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Runner:
    """A context manager. `on_progress` is told the number of runs in each finished batch."""

    def __init__(self, jobs: int, on_progress: Callable[[int], None] = lambda runs: None) -> None:
        self._on_progress = on_progress
        self._window = 4 * jobs
        self._pool = ProcessPoolExecutor(jobs, initializer=_start_worker) if jobs > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)
        if isinstance(error, BrokenExecutor):
            raise Failure("A playtest process was killed. Try again, with fewer --jobs.") from None

    def reports(self, orders: list[Order]) -> Iterator[Report]:
        """One report for each order, in their order, each as soon as it is ready."""
        results = self._play(batch for order in orders for batch in order.batches())
        for order in orders:
            counts = Counts()
            while counts.runs < order.runs:
                batch = next(results)
                counts.add(batch)
                self._on_progress(batch.runs)
            yield Report(order.level, order.bot, order.seed, order.horizon, counts)

    def report(self, order: Order) -> Report:
        return next(self.reports([order]))

    def _play(self, batches: Iterable[Order]) -> Iterator[Counts]:
        if self._pool is None:
            yield from (batch.play() for batch in batches)
            return
        waiting: deque[Future[Counts]] = deque()
        for batch in batches:
            waiting.append(self._pool.submit(batch.play))
            if len(waiting) >= self._window:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()


def _start_worker() -> None:
    # The parent gets Ctrl-C too, and stops the workers without their tracebacks.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A pool's workers would otherwise wait for ever on a parent that was killed."""
    if parent := parent_process():
        parent.join()
        os._exit(1)
