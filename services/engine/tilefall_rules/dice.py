"""The game's own random numbers: xoshiro128**, the same on every platform and in both builds."""

from hashlib import sha256
from struct import unpack_from
from typing import Final, final

from mypy_extensions import i64

# An i64 wraps only when compiled, so every step stays below 63 bits and is masked to 32.
_WORD: Final = 0xFFFFFFFF


def _rotate(word: i64, bits: i64) -> i64:
    return ((word << bits) | (word >> (32 - bits))) & _WORD


@final
class Dice:
    def __init__(self, a: i64, b: i64, c: i64, d: i64) -> None:
        self.a = a
        self.b = b
        self.c = c
        self.d = d

    def word(self) -> i64:
        """The next 32 bits."""
        a, b = self.a, self.b
        c, d = self.c ^ a, self.d ^ b
        self.a = a ^ d
        self.b = b ^ c
        self.c = c ^ ((b << 9) & _WORD)
        self.d = _rotate(d, 11)
        return (_rotate((b * 5) & _WORD, 7) * 9) & _WORD

    def below(self, bound: i64) -> i64:
        """A number from 0 to bound - 1, for a bound under 2**31."""
        return (self.word() * bound) >> 32


def seeded(seed: str) -> Dice:
    """Dice whose state is the first 16 bytes of the seed's SHA-256, as little-endian words."""
    a, b, c, d = unpack_from("<4I", sha256(seed.encode("utf-8", "surrogatepass")).digest())
    return Dice(a, b, c, d)
