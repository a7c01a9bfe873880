"""The faults: a network that misbehaves, and processes that die or are overtaken at any point.

Everything runs on one thread and draws from one generator, so a seed repeats exactly.
"""

import contextvars
import os
import random
import threading
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from unittest import mock

from tilefall_kit.settings import SERVICES
from tilefall_kit.transports import call_wsgi


class Crash(BaseException):
    """A process died. No `except Exception` may tidy up after it."""


class Weather:
    def __init__(self, world, rng, interruption):
        self.world = world
        self.rng = rng
        self.rate = rng.choice([0.02, 0.05, 0.1])
        self.struck = Counter()
        self._interruption = interruption
        self._interrupted = False
        self._delayed = []

    @contextmanager
    def raging(self):
        ours, real = threading.get_ident(), os.urandom

        def urandom(size):
            """Other threads, such as the Celery worker's, must not draw from the seed."""
            return self.rng.randbytes(size) if threading.get_ident() == ours else real(size)

        with ExitStack() as patches:
            patch = patches.enter_context
            # Ids and seeds too must come out the same.
            patch(mock.patch("os.urandom", urandom))
            patch(mock.patch.object(random, "_urandom", urandom))
            patch(mock.patch.object(self.world.host.peers, "transport", self._carry))
            patch(
                mock.patch.object(
                    self.world.host.peers, "suspect", lambda _: self._strikes("suspect")
                )
            )
            for rt in map(self.world.rt, SERVICES):
                for verb in ("write", "write_once"):
                    patch(mock.patch.object(rt.db, verb, self._fragile(rt.db, verb)))
            yield

    def calm(self):
        self.rate = 0
        while self._delayed:
            self.deliver_a_delayed_call()

    def deliver_a_delayed_call(self):
        if self._delayed:
            with suppress(OSError):
                self._deliver(self._delayed.pop(self.rng.randrange(len(self._delayed))))

    def _strikes(self, fault):
        if struck := self.rng.random() < self.rate:
            self.struck[fault] += 1
        return struck

    def _carry(self, call):
        if self._strikes("drop"):
            raise ConnectionRefusedError
        if self._strikes("delay"):
            self._delayed.append(call)
            raise TimeoutError
        if self._strikes("repeat"):
            self._delayed.append(call)
        reply = self._deliver(call)
        if self._strikes("lost answer"):
            raise TimeoutError
        return reply

    def _deliver(self, call):
        try:
            reply = contextvars.Context().run(call_wsgi, self.world.host.app(call.service), call)
        except Crash:
            raise ConnectionResetError from None
        assert reply.status != 500, f"{call.target} broke"
        return reply

    def _fragile(self, database, verb):
        real = getattr(database, verb)

        @contextmanager
        def fragile():
            if not self._interrupted and self._strikes("overtaken"):
                self._interrupted = True
                try:
                    contextvars.Context().run(self._interruption)
                finally:
                    self._interrupted = False
            with real() as connection:
                yield connection
                if verb == "write" and self._strikes("crash before commit"):
                    raise Crash
            if self._strikes("crash after commit"):
                raise Crash

        return fragile
