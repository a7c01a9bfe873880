"""A client's view of the board: it applies steps, and knows no rules."""

import re


class Screen:
    def __init__(self, rows):
        self.pieces, self.ice, self.chained = {}, {}, set()
        self.width, self.height = len(rows[0].split()), len(rows)
        self.show(rows)

    def show(self, rows):
        self.chained.clear()
        for y, row in enumerate(rows):
            for x, text in enumerate(row.split()):
                piece, ice, chain = re.fullmatch(r"([^~&]+)(~*)(&?)", text).groups()
                self.pieces[x, y], self.ice[x, y] = piece, len(ice)
                if chain:
                    self.chained.add((x, y))

    def rows(self):
        return [" ".join(self.text((x, y)) for x in range(self.width)) for y in range(self.height)]

    def text(self, at):
        return self.pieces[at] + "~" * self.ice[at] + "&" * (at in self.chained)

    def apply(self, *steps):
        for step in steps:
            if step["type"] not in ("swap_back", "moves_added", "bonus", "time_up"):
                getattr(self, step["type"])(step)
        return self

    def swap(self, step):
        a, b = tuple(step["from"]), tuple(step["to"])
        self.pieces[a], self.pieces[b] = self.pieces[b], self.pieces[a]

    def clear(self, step):
        for at in map(tuple, step["cells"]):
            assert self.pieces[at][0] in "ROYGBP@"
            self.pieces[at] = "_"
        for hit in step["hits"]:
            at = tuple(hit["at"])
            if hit["what"] == "ice":
                self.ice[at] = hit["left"]
            elif hit["what"] == "chain":
                self.chained.remove(at)
            else:
                self.pieces[at] = ["_", "X", "X2"][hit["left"]]
        for created in step["created"]:
            self.transform(created)

    def transform(self, step):
        self.pieces[tuple(step["at"])] = step["piece"]

    def fall(self, step):
        for trip in step["pieces"]:
            start = tuple(trip["path"][0])
            if trip["new"]:
                assert self.pieces.get(start, "#") == "#"
            else:
                assert self.pieces[start] == trip["piece"]
                self.pieces[start] = "_"
        for trip in step["pieces"]:
            end = tuple(trip["path"][-1])
            assert self.pieces[end] == "_"
            self.pieces[end] = trip["piece"]

    def drop(self, step):
        for at in map(tuple, step["cells"]):
            assert self.pieces[at] == "!"
            self.pieces[at] = "_"

    def shuffle(self, step):
        before = dict(self.pieces)
        self.show(step["board"])
        for move in step["slides"]:
            assert self.pieces[tuple(move["to"])] == before[tuple(move["from"])]
