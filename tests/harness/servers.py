"""Throwaway Postgres and Redis servers on loopback, started as soon as they are made."""

import shutil
import tempfile
import time
from pathlib import Path

from infra.stack import stores
from infra.stack.stores import postgres_programs
from tilefall.sandbox import free_port

__all__ = ["Postgres", "Redis", "postgres_programs", "wait_for"]


def wait_for(condition, seconds=60, errors=()):
    deadline = time.monotonic() + seconds
    while True:
        try:
            if result := condition():
                return result
        except errors:
            if time.monotonic() > deadline:
                raise
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.05)


class Postgres(stores.Postgres):
    def __init__(self, *settings):
        folder = Path(tempfile.mkdtemp(prefix="tilefall-postgres-", dir="/tmp"))
        super().__init__(folder, free_port(), folder / "log", settings)
        self.stop_signal = self.orphan_signal  # nothing is worth a checkpoint
        self.start()
        self.wait_until_ready()

    def stop(self):
        super().stop()
        shutil.rmtree(self.folder, ignore_errors=True)


class Redis(stores.Redis):
    def __init__(self):
        super().__init__(free_port(), Path(tempfile.mkdtemp(prefix="tilefall-redis-")) / "log")
        self.start()
        self.wait_until_ready()

    def stop(self):
        self.kill()
        shutil.rmtree(self.log.parent, ignore_errors=True)
