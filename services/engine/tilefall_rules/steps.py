"""Writes down what happens during an action, as steps that a client can draw."""

from typing import Any, TypeAlias, final

from mypy_extensions import i64

from tilefall_rules.board import Board
from tilefall_rules.grid import point, x_of, y_of
from tilefall_rules.pieces import text_of

Json: TypeAlias = dict[str, Any]


@final
class Steps:
    def __init__(self) -> None:
        self.all: list[Json] = []
        self._removed: list[list[int]] = []
        self._created: list[Json] = []
        self._fired: list[Json] = []
        self._reached: list[list[int]] = []
        self._hits: list[Json] = []
        # Both are keyed by the cell where the piece is now.
        self._falling: dict[int, Json] = {}
        self._unnamed: dict[int, list[Json]] = {}
        self._entered: dict[int, int] = {}

    def add(self, step: Json) -> None:
        self.all.append(step)

    def fired(self, cell: i64, effect: str, color: i64 = 0) -> None:
        self._reached = []
        firing: Json = {"at": point(cell), "effect": effect, "cells": self._reached}
        if color:
            firing["color"] = text_of(color)
        self._fired.append(firing)

    def reached(self, cell: i64) -> None:
        self._reached.append(point(cell))

    def removed(self, cell: i64) -> None:
        self._removed.append(point(cell))

    def hit(self, cell: i64, what: str, left: i64) -> None:
        self._hits.append({"at": point(cell), "what": what, "left": left})

    def created(self, cell: i64, piece: i64) -> None:
        self._created.append({"at": point(cell), "piece": text_of(piece)})

    def end_clear(self, depth: i64, score: i64, multiplier: i64) -> None:
        self.add(
            {
                "type": "clear",
                "depth": depth,
                "score": score,
                "multiplier": multiplier,
                "cells": self._removed,
                "created": self._created,
                "fired": self._fired,
                "hits": self._hits,
            }
        )
        self._removed, self._created, self._fired, self._hits = [], [], [], []

    def entered(self, entry: i64, cell: i64) -> None:
        """A new piece came in at the top of a column, and fell to `cell`."""
        place_in_queue = self._entered.get(entry, 0) + 1
        self._entered[entry] = place_in_queue
        start: list[int] = [x_of(entry), y_of(entry) - place_in_queue]
        trip: Json = {"piece": "", "path": [start, point(cell)], "new": True}
        self._falling[cell] = trip
        self._unnamed[cell] = [trip]

    def moved(self, source: i64, target: i64) -> None:
        trips = self._unnamed.pop(source, [])
        trip = self._falling.pop(source, None)
        if trip is None:
            trip = {"piece": "", "path": [point(source), point(target)], "new": False}
            trips.append(trip)
        else:
            _extend(trip["path"], point(target))
        self._falling[target] = trip
        self._unnamed[target] = trips

    def end_fall(self) -> None:
        if self._falling:
            self.add({"type": "fall", "pieces": list(self._falling.values())})
            self._falling.clear()
            self._entered.clear()

    def dropped(self, cells: list[int]) -> None:
        for cell in cells:
            for trip in self._unnamed.pop(cell, []):
                trip["piece"] = "!"
        self.add({"type": "drop", "cells": [point(cell) for cell in cells]})

    def name_fallen(self, board: Board) -> None:
        """Say what each piece that fell is. New tiles have no colour until all movement is over."""
        for cell, trips in self._unnamed.items():
            text = text_of(board.pieces[cell])
            for trip in trips:
                trip["piece"] = text
        self._unnamed.clear()


def _extend(path: list[list[int]], end: list[int]) -> None:
    """Lengthen a path, keeping only its corners."""
    before, last = path[-2], path[-1]
    if (last[0] - before[0]) * (end[1] - last[1]) == (end[0] - last[0]) * (last[1] - before[1]):
        path[-1] = end
    else:
        path.append(end)
