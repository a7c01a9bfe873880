"""Which failures to send again, and how long to wait first."""

import random
import time
from collections.abc import Callable
from dataclasses import dataclass

from tilefall_client.errors import TilefallError


@dataclass(frozen=True, slots=True)
class Retry:
    """Exponential backoff with jitter. `tries=None` never gives up, and `tries=1` never repeats."""

    tries: int | None = 6
    first_wait: float = 0.1
    longest_wait: float = 3.0
    sleep: Callable[[float], object] = time.sleep
    """Called before each repeat. It may raise to give up."""

    def allows(self, failures: int, error: TilefallError) -> bool:
        return error.temporary and (self.tries is None or failures < self.tries)

    def wait(self, failures: int, error: TilefallError) -> None:
        backoff = min(self.longest_wait, self.first_wait * 2 ** min(failures - 1, 16))
        self.sleep(max(error.retry_after, backoff * random.uniform(0.5, 1.0)))
