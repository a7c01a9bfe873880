"""The network, kept off the frame loop.

Calls run on one thread for each service, in order, so a service that is down holds up only its
own. Answers come back on the main thread, in `deliver`.
"""

import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from queue import SimpleQueue
from typing import Any, Literal, TypeVar

from tilefall_client import Client, Refused, Retry, TilefallError

T = TypeVar("T")
Lane = Literal["engine", "progress", "economy", "analytics"]
LANES: tuple[Lane, ...] = ("engine", "progress", "economy", "analytics")
LOCKED_OUT = ("banned", "signed_out", "update_required")
FEW_TRIES = 3
FAILURES_BEFORE_BANNER = 3


def new_key() -> str:
    """Make the key before the call, not inside it: the call is run again after a failure."""
    return uuid.uuid4().hex


def ignore(_: object) -> None:
    pass


@dataclass(frozen=True)
class Job:
    call: Callable[[Client], Any]
    then: Callable[[Any], object]
    failed: Callable[[Refused], object]
    patient: bool


class Link:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.on_refusal: Callable[[Refused], object] = ignore
        self.on_lockout: Callable[[Refused], object] = ignore
        self._closing = threading.Event()
        self._retry = Retry(tries=None, longest_wait=2.0, sleep=self._closing.wait)
        self._jobs: dict[Lane, SimpleQueue[Job | None]] = {lane: SimpleQueue() for lane in LANES}
        self._answers: SimpleQueue[tuple[Lane, Callable[[], object]]] = SimpleQueue()
        self._open: Counter[Lane] = Counter()
        self._failures = dict.fromkeys(LANES, 0)
        self._threads = [
            threading.Thread(target=self._work, args=(lane,), name=lane, daemon=True)
            for lane in LANES
        ]
        for thread in self._threads:
            thread.start()

    @property
    def offline(self) -> bool:
        """Whether something that the player cares about keeps failing."""
        cared_for = (count for lane, count in self._failures.items() if lane != "analytics")
        return max(cared_for) >= FAILURES_BEFORE_BANNER

    def idle(self, *lanes: Lane) -> bool:
        return not any(self._open[lane] for lane in lanes or LANES)

    def send(
        self,
        lane: Lane,
        call: Callable[[Client], T],
        then: Callable[[T], object] = ignore,
        failed: Callable[[Refused], object] | None = None,
        *,
        patient: bool = True,
    ) -> None:
        """Run `call` until it is answered. A patient call also outwaits a 503."""
        self._open[lane] += 1
        self._jobs[lane].put(Job(call, then, failed or self.on_refusal, patient))

    def deliver(self) -> None:
        while not self._answers.empty():
            lane, answer = self._answers.get()
            self._open[lane] -= 1
            answer()

    def close(self, grace: float = 1.0) -> None:
        """Give what is queued one last try, for at most `grace` seconds in all."""
        self._closing.set()
        for jobs in self._jobs.values():
            jobs.put(None)
        deadline = time.monotonic() + grace
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))

    def _work(self, lane: Lane) -> None:
        while job := self._jobs[lane].get():
            answer = self._outcome(lane, job)
            self._failures[lane] = 0
            self._answers.put((lane, answer))

    def _outcome(self, lane: Lane, job: Job) -> Callable[[], object]:
        while True:
            try:
                return partial(job.then, job.call(self.client))
            except TilefallError as error:
                self._failures[lane] += 1
                if isinstance(error, Refused) and _is_final(error, job, self._failures[lane]):
                    return partial(
                        self.on_lockout if error.code in LOCKED_OUT else job.failed, error
                    )
                if self._closing.is_set():
                    return partial(ignore, error)
                self._retry.wait(self._failures[lane], error)
            except Exception as bug:
                return partial(_raise, bug)


def _is_final(refusal: Refused, job: Job, failures: int) -> bool:
    if not refusal.temporary:
        return True
    return failures >= FEW_TRIES and (refusal.status == 500 or not job.patient)


def _raise(bug: Exception) -> None:
    raise bug
