"""What can sit on a cell, as bit flags.

Each colour has its own bit, so `a & b & c & COLORS` asks whether three pieces make a run.
"""

from typing import Final

from mypy_extensions import i64

EMPTY: Final = 0

COLOR_LETTERS: Final = "ROYGBP"
COLOR_NAMES: Final = ("red", "orange", "yellow", "green", "blue", "purple")
COLOR_COUNT: Final = 6
COLORS: Final = (1 << COLOR_COUNT) - 1

ROW_STRIPE: Final = 1 << 6
COLUMN_STRIPE: Final = 1 << 7
WRAPPED: Final = 1 << 8
BOMB: Final = 1 << 9
COLLECTIBLE: Final = 1 << 10
DROP: Final = 1 << 11
CHAIN: Final = 1 << 12
HOLE: Final = 1 << 13
BLOCKER_HIT: Final = 1 << 14  # a blocker is this times the hits it still takes
BLANK: Final = 1 << 16  # a tile that has no colour yet

STRIPES: Final = ROW_STRIPE | COLUMN_STRIPE
SPECIALS: Final = STRIPES | WRAPPED | BOMB
BLOCKER: Final = 3 * BLOCKER_HIT
FIXED: Final = CHAIN | BLOCKER | HOLE

MECHANICS: Final = ("striped", "wrapped", "bomb")
MECHANIC_FLAGS: Final = {"striped": STRIPES, "wrapped": WRAPPED, "bomb": BOMB}
TILE_MARKS: Final = {"": 0, "-": ROW_STRIPE, "|": COLUMN_STRIPE, "*": WRAPPED}
OTHER_PIECES: Final = {
    "#": HOLE,
    "@": BOMB,
    "$": COLLECTIBLE,
    "!": DROP,
    "X": BLOCKER_HIT,
    "X2": 2 * BLOCKER_HIT,
    "X3": 3 * BLOCKER_HIT,
}
TILES: Final = {
    letter + mark: color | flag
    for letter, color in zip(COLOR_LETTERS + ".", (1, 2, 4, 8, 16, 32, BLANK), strict=True)
    for mark, flag in TILE_MARKS.items()
}
_TEXTS: Final = {piece: text for text, piece in (TILES | OTHER_PIECES | {"_": EMPTY}).items()}


def is_movable(piece: i64) -> bool:
    return piece != EMPTY and piece & FIXED == 0


def is_plain(piece: i64) -> bool:
    """Whether this is an unchained tile that is no special."""
    return piece != EMPTY and piece & ~COLORS == 0


def text_of(piece: i64, ice: i64 = 0) -> str:
    text = _TEXTS[piece & ~CHAIN]
    if ice:
        text += "~" * ice
    return text + "&" if piece & CHAIN else text
