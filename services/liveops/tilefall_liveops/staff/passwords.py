"""Argon2 hashes. Each takes 64 MB for a moment, so only a few are worked out at once."""

import secrets
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from tilefall_kit.problems import Problem
from tilefall_kit.runtime import Runtime

AT_ONCE = 2
WAIT_SECONDS = 4


class Passwords:
    def __init__(self, rt: Runtime) -> None:
        self._hasher = PasswordHasher()
        self._turns = threading.Semaphore(AT_ONCE)

    def hash(self, password: str) -> str:
        with self._turn():
            return self._hasher.hash(_normal(password))

    def matches(self, password: str, stored: str | None) -> bool:
        """Takes as long with no account, so that timing does not tell which names exist."""
        if stored is None:
            self.hash(secrets.token_hex())
            return False
        with self._turn():
            try:
                return self._hasher.verify(stored, _normal(password))
            except VerificationError:
                return False

    @contextmanager
    def _turn(self) -> Iterator[None]:
        if not self._turns.acquire(timeout=WAIT_SECONDS):
            raise Problem(503, "overloaded", "Too many people are signing in. Try again.")
        try:
            yield
        finally:
            self._turns.release()


def _normal(password: str) -> str:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFKC", password)
