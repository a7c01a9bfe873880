"""The board as a designer draws it."""

import re
from collections import Counter
from dataclasses import dataclass

from tilefall_rules.grid import MAX_SIDE, MIN_SIDE
from tilefall_rules.inputs import shown
from tilefall_rules.level import Cell
from tilefall_rules.level_file.table import Table
from tilefall_rules.pieces import BLANK, CHAIN, COLORS, DROP, HOLE, OTHER_PIECES, TILES, text_of

DEFAULT_SIZE = (7, 9)

_PIECES = TILES | OTHER_PIECES | {"X1": OTHER_PIECES["X"]}
_CELL = re.compile(r"([^~&]+)(~*)(&?)")
_UNSPACED_CELL = re.compile(r".[-|*~&\d]*")


@dataclass(frozen=True)
class Drawing:
    rows: tuple[tuple[Cell, ...], ...]
    lines: list[int | None]  # where each row was typed

    @property
    def cells(self) -> list[Cell]:
        return [cell for row in self.rows for cell in row]


def read_drawing(top: Table) -> Drawing | None:
    """The board from `board` or `size`, or None if it is too broken to check anything against."""
    size = top.pair("size", MIN_SIDE, MAX_SIDE, "[7, 9]")
    if "board" not in top.values:
        if size is None and "size" in top.values:
            return None
        width, height = size or DEFAULT_SIZE
        return Drawing(((Cell(BLANK, 0),) * width,) * height, [None] * height)

    drawing = _read_rows(top)
    if drawing is not None:
        drawn = (len(drawing.rows[0]), len(drawing.rows))
        if size is not None and size != drawn:
            top.report("size", f"size is {list(size)} but the board is {list(drawn)}; remove size")
        _refuse_runs(top, drawing)
        _refuse_drops_on_exits(top, drawing)
    return drawing


def _read_rows(top: Table) -> Drawing | None:
    source, text = top.source, top.values["board"]
    if isinstance(text, list) and all(isinstance(row, str) for row in text):
        text = "\n".join(text)
    if not isinstance(text, str):
        top.refuse("board", 'rows of cells between """ and """')
        return None
    typed = [line.strip() for line in text.split("\n") if line.strip()]
    problems_before = len(source.problems)
    if not MIN_SIDE <= len(typed) <= MAX_SIDE:
        top.report("board", f"the board has {len(typed)} rows; it needs {MIN_SIDE} to {MAX_SIDE}")
        if not 0 < len(typed) <= 2 * MAX_SIDE:
            return None
    lines = source.lines_of_rows(typed)
    words = [row.split() if len(row.split()) > 1 else _UNSPACED_CELL.findall(row) for row in typed]
    width = Counter(map(len, words)).most_common(1)[0][0]
    if not MIN_SIDE <= width <= MAX_SIDE:
        top.report("board", f"the board is {width} cells wide; it needs {MIN_SIDE} to {MAX_SIDE}")
    rows = []
    for number, (row, line) in enumerate(zip(words, lines, strict=True), 1):
        if len(row) != width:
            source.report(
                "board", f"row {number} has {len(row)} cells, the others have {width}", line
            )
        cells = []
        for word in row[: 2 * MAX_SIDE]:
            try:
                cells.append(_read_cell(word))
            except ValueError as error:
                source.report("board", f"row {number} has {shown(word)}: {error}", line)
        rows.append(tuple(cells))
    whole = len(source.problems) == problems_before and all(len(row) == width for row in rows)
    return Drawing(tuple(rows), lines) if whole else None


def _read_cell(word: str) -> Cell:
    parts = _CELL.fullmatch(word.upper())
    if parts is None:
        raise ValueError("write a piece, then its ice, then its chain, such as .~&")
    if parts[1] == "_":
        raise ValueError(
            "a level cannot start with an empty cell; use . for a tile or # for a hole"
        )
    if parts[1] not in _PIECES:
        raise ValueError("the pieces are R O Y G B P . # R- R| R* @ X X2 X3 $ and !")
    piece, ice, chained = _PIECES[parts[1]], len(parts[2]), bool(parts[3])
    if ice > 2:
        raise ValueError("ice has one or two layers")
    if ice and piece == HOLE:
        raise ValueError("a hole cannot have ice")
    if chained and not piece & (COLORS | BLANK):
        raise ValueError("only a coloured tile can be chained")
    return Cell(piece | CHAIN if chained else piece, ice)


def _refuse_runs(top: Table, drawing: Drawing) -> None:
    colors = {
        (x, y): cell.piece & COLORS
        for y, row in enumerate(drawing.rows)
        for x, cell in enumerate(row)
    }
    for (x, y), color in colors.items():
        for dx, dy, direction in ((1, 0, "across"), (0, 1, "down")):
            before, second, third = (colors.get((x + n * dx, y + n * dy)) for n in (-1, 1, 2))
            if color and color == second == third != before:
                cause = (
                    f"there is a ready-made run of {text_of(color)} going {direction} from "
                    f"[{x}, {y}]; change one of its tiles"
                )
                top.source.report("board", cause, drawing.lines[y])


def _refuse_drops_on_exits(top: Table, drawing: Drawing) -> None:
    for x, column in enumerate(zip(*drawing.rows, strict=True)):
        y = max((y for y, cell in enumerate(column) if cell.piece != HOLE), default=0)
        if column[y].piece == DROP:
            cause = f"the drop item at [{x}, {y}] is already on its exit; move it up"
            top.source.report("board", cause, drawing.lines[y])
