"""How soon the embedded server answers on its first start, and its memory when idle.

python -m benchmarks.startup
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

import psutil

from tests.harness.served import Served
from tilefall_client import Client

STARTS = 5
IDLE_SECONDS = 30


def main() -> None:
    seconds = []
    for start in range(STARTS):
        began = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder, Served(Path(folder) / "data") as server:
            Client(server.url).start(1)
            seconds.append(time.perf_counter() - began)
            if start == 0:
                time.sleep(IDLE_SECONDS)
                parent = psutil.Process(server.process.pid)
                family = [parent, *parent.children(recursive=True)]
                megabytes = sum(each.memory_info().rss for each in family) / 1e6
                before = sum(sum(each.cpu_times()[:2]) for each in family)
                time.sleep(10)
                busy = (sum(sum(each.cpu_times()[:2]) for each in family) - before) / 10
    median = statistics.median(seconds)
    print(f"First attempt started after {median:.1f} s (slowest {max(seconds):.1f} s); target 5 s")
    print(f"Idle: {megabytes:.0f} MB resident in {len(family)} processes; target 400 MB")
    print(f"Idle: {busy:.0%} of a core")
    sys.exit(median > 5 or megabytes > 400)


if __name__ == "__main__":
    main()
