"""A game in mid-attempt as bytes. These are stored, so a new layout needs a new FORMAT.

After the format byte come the numbers in `_numbers`' order, each as an unsigned LEB128, and then a
byte for each cell: the piece's place in `_PIECES`, with the ice in the top two bits.
"""

from typing import Final, final

from mypy_extensions import i64

from tilefall_rules.dice import Dice
from tilefall_rules.pieces import CHAIN, EMPTY, OTHER_PIECES, TILES
from tilefall_rules.play import PLAYING, STATUSES, Play
from tilefall_rules.swaps import find_swaps
from tilefall_rules.terms import SCORE_GOAL, Terms

FORMAT: Final = 1

_COLORED: Final = [TILES[color + mark] for color in "ROYGBP" for mark in ("", "-", "|", "*")]
_PIECES: Final = [
    EMPTY,
    *[OTHER_PIECES[text] for text in ("@", "$", "!", "X", "X2", "X3")],
    *_COLORED,
    *[tile | CHAIN for tile in _COLORED],
]
_CODES: Final = {piece: code for code, piece in enumerate(_PIECES)}
_ICE_SHIFT: Final = 6


def write(play: Play, extras: list[int]) -> bytes:
    """`extras` are the caller's own numbers, which `read` hands back."""
    out: list[int] = [FORMAT]
    for each in [len(extras), *extras, *_numbers(play)]:
        number: i64 = each
        while number > 0x7F:
            out.append(number & 0x7F | 0x80)
            number >>= 7
        out.append(number)
    board = play.board
    for cell in play.terms.cells:
        out.append(_CODES[board.pieces[cell]] | board.ice[cell] << _ICE_SHIFT)
    return bytes(out)


def read(terms: Terms, data: bytes) -> tuple[Play, list[int]]:
    reader = _Reader(data)
    try:
        if reader.byte() != FORMAT:
            raise ValueError(f"This snapshot has format {data[0]}; this version reads {FORMAT}.")
        extras: list[int] = [reader.number() for _ in range(reader.number())]
        play = _read_play(terms, reader)
    except IndexError:
        raise ValueError("This snapshot is damaged, or belongs to another level.") from None
    if reader.position != len(data) or play.status >= len(STATUSES):
        raise ValueError("This snapshot is damaged, or belongs to another level.")
    return play, extras


def _numbers(play: Play) -> list[int]:
    dice, tally = play.dice, play.board.tally
    numbers: list[int] = [dice.a, dice.b, dice.c, dice.d, play.unlocked]
    numbers += [play.status, play.seq, play.moves_left, play.moves_used]
    numbers += [int(play.continue_used), int(play.timed_out), play.combo, play.dry_swaps]
    numbers += [play.shuffles, play.drought_help, play.first_action_ms + 1, play.last_action_ms]
    numbers += [play.refill.collectibles_seen, play.refill.drops_seen, tally[SCORE_GOAL]]
    numbers += [tally[goal] for goal in play.terms.goals]
    if play.terms.scripted:
        numbers += list(play.gravity.script_used)
    return numbers


def _read_play(terms: Terms, reader: "_Reader") -> Play:
    dice = Dice(reader.number(), reader.number(), reader.number(), reader.number())
    play = Play(terms, dice, reader.number())
    board = play.board
    play.status = reader.number()
    play.seq = reader.number()
    play.moves_left = reader.number()
    play.moves_used = reader.number()
    play.continue_used = reader.number() == 1
    play.timed_out = reader.number() == 1
    play.combo = reader.number()
    play.dry_swaps = reader.number()
    play.shuffles = reader.number()
    play.drought_help = reader.number()
    play.first_action_ms = reader.number() - 1
    play.last_action_ms = reader.number()
    play.refill.collectibles_seen = reader.number()
    play.refill.drops_seen = reader.number()
    board.tally[SCORE_GOAL] = reader.number()
    for goal in terms.goals:
        board.tally[goal] = reader.number()
    if terms.scripted:
        for x in range(terms.width):
            play.gravity.script_used[x] = reader.number()
    for cell in terms.cells:
        code = reader.byte()
        board.pieces[cell] = _PIECES[code & ((1 << _ICE_SHIFT) - 1)]
        board.ice[cell] = code >> _ICE_SHIFT
        if board.pieces[cell] == EMPTY:
            board.empty_cells += 1
    if play.status == PLAYING:
        find_swaps(board, play.swaps)
    return play


@final
class _Reader:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.position: i64 = 0

    def byte(self) -> i64:
        self.position += 1
        return self.data[self.position - 1]

    def number(self) -> i64:
        number: i64 = 0
        for shift in range(i64(0), 63, 7):
            byte = self.byte()
            number |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        return number
