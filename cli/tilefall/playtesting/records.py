"""Reads recorded games: one JSON object, a list of them, or one a line."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from tilefall.failure import Failure
from tilefall_kit.content.folder import decode_text

LARGEST_FILE = 128 * 1024 * 1024

_NEXT_CHARACTER = re.compile(r"\S")
_NEXT_RECORD = re.compile(r"\n(?=\{)")


@dataclass(frozen=True)
class Unreadable:
    cause: str


def read_records(path: Path) -> Iterator[tuple[int, object]]:
    """Each record with the line it starts on. After a broken one, reading goes on at the next."""
    text = _read_text(path)
    if not text.strip():
        raise Failure(f"{path}: there are no recorded games here")
    decoder = json.JSONDecoder()
    line, start, end = 1, 0, 0
    while found := _NEXT_CHARACTER.search(text, end):
        line += text.count("\n", start, found.start())
        start = found.start()
        # The decoder sees one record's text at most, so a broken line cannot swallow the next.
        following = _NEXT_RECORD.search(text, start) if text[start] != "[" else None
        stop = following.start() if following else len(text)
        try:
            value, length = decoder.raw_decode(text[start:stop])
            end = start + length
        except (ValueError, RecursionError) as error:
            following = _NEXT_RECORD.search(text, start)
            value, end = _unreadable(error, line), following.start() if following else len(text)
        for record in value if isinstance(value, list) and value else [value]:
            yield line, record


def _unreadable(error: Exception, line: int) -> Unreadable:
    if isinstance(error, json.JSONDecodeError):
        return Unreadable(f"this is not valid JSON: {error.msg} (line {line + error.lineno - 1})")
    return Unreadable("the JSON is nested too deeply, or has a number with too many digits")


def _read_text(path: Path) -> str:
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise Failure(f"{path}: the file is over {LARGEST_FILE >> 20} MB; split it")
        return decode_text(data)
    except OSError as error:
        raise Failure(f"{path}: cannot be read: {error.strerror}") from None
    except ValueError as error:
        raise Failure(f"{path}: {error}") from None
