"""Which failures to send again, and how long to wait first."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass

from tilefall_client.errors import Refused, TilefallError

STILL_RUNNING = "request_in_progress"


@dataclass(frozen=True, slots=True)
class Retry:
    """Exponential backoff with jitter. `tries=None` never gives up, and `tries=1` never repeats."""

    tries: int | None = 6
    first_wait: float = 0.1
    longest_wait: float = 3.0
    sleep: Callable[[float], object] = time.sleep
    """Called before each repeat. It may raise to give up."""

    def allows(self, failures: int, error: TilefallError) -> bool:
        return is_temporary(error) and (self.tries is None or failures < self.tries)

    def wait(self, failures: int, retry_after: float = 0.0) -> None:
        backoff = min(self.longest_wait, self.first_wait * 2 ** min(failures - 1, 16))
        self.sleep(max(retry_after, backoff * random.uniform(0.5, 1.0)))


def is_temporary(error: TilefallError) -> bool:
    """Whether the very same request may succeed in a moment."""
    if not isinstance(error, Refused):
        return True
    if error.code == "maintenance":
        return False
    return error.status == 429 or error.status >= 500 or error.code == STILL_RUNNING
