"""Reuse of short-lived objects, so that a cascade gives the garbage collector nothing to do."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Pool(Generic[T]):
    def __init__(self, make: Callable[[], T]) -> None:
        self._make = make
        self._free: list[T] = []
        self.made = 0

    def take(self) -> T:
        if self._free:
            return self._free.pop()
        self.made += 1
        return self._make()

    def give_back(self, used: T) -> None:
        self._free.append(used)
