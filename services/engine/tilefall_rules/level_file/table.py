"""Typed reads from one TOML table. A bad value is reported, and reads as if it were absent."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from tilefall_rules.inputs import shown, whole
from tilefall_rules.level_file.source import Source

MAX_SECONDS = 86_400


def suggestion(word: str, known: Sequence[str]) -> str:
    nearest = get_close_matches(word[:40].lower(), known, n=1, cutoff=0.55)
    return f"did you mean {nearest[0]}?" if nearest else f"use one of {', '.join(known)}"


class Table:
    def __init__(self, source: Source, path: str, values: dict[str, Any]) -> None:
        self.source = source
        self.path = path
        self.values = values

    def key(self, name: str) -> str:
        return f"{self.path}.{name}" if self.path else name

    def report(self, name: str, cause: str) -> None:
        self.source.report(self.key(name), cause)

    def refuse(self, name: str, wanted: str) -> None:
        self.report(name, f"{self.key(name)} must be {wanted}, not {shown(self.values[name])}")

    def allow_only(self, known: Sequence[str], homes: Mapping[str, str] | None = None) -> None:
        """Report unknown keys. `homes` says where the keys of other tables belong."""
        for name in self.values:
            if name not in known:
                advice = f"it belongs {homes[name]}" if homes and name in homes else None
                where = f" under [{self.path.partition('.')[0]}]" if self.path else ""
                advice = advice or suggestion(name, known)
                self.report(name, f"unknown key {shown(name)}{where}; {advice}")

    def table(self, name: str) -> "Table":
        values = self.values.get(name, {})
        if not isinstance(values, dict):
            self.refuse(name, "a table")
            values = {}
        return Table(self.source, self.key(name), values)

    def integer(self, name: str, low: int, high: int) -> int | None:
        if name not in self.values:
            return None
        number = whole(self.values[name])
        if number is None or not low <= number <= high:
            self.refuse(name, f"a whole number from {low} to {high:,}")
            return None
        return number

    def pair(self, name: str, low: int, high: int, example: str) -> tuple[int, int] | None:
        if name not in self.values:
            return None
        value = self.values[name]
        if isinstance(value, list) and len(value) == 2:
            first, second = whole(value[0]), whole(value[1])
            if first is not None and second is not None:  # noqa: SIM102
                if low <= first <= high and low <= second <= high:
                    return first, second
        wanted = f"two whole numbers from {low} to {high:,}, such as {example}"
        self.report(name, f"{self.key(name)} must be {wanted}")
        return None

    def seconds(self, name: str) -> float | None:
        value = self.values.get(name)
        if value is None:
            return None
        if type(value) not in (int, float) or not 0.001 <= value <= MAX_SECONDS:
            self.refuse(name, f"a number of seconds above 0, up to {MAX_SECONDS:,}")
            return None
        return whole(value) or float(value)

    def flag(self, name: str) -> bool:
        value = self.values.get(name, False)
        if not isinstance(value, bool):
            self.refuse(name, "true or false")
        return value is True

    def text(self, name: str, longest: int) -> str | None:
        value = self.values.get(name)
        if value is None:
            return None
        if not isinstance(value, str) or len(value) > longest:
            self.refuse(name, f"text of at most {longest} characters")
        elif any(c < " " and c not in "\t\n" or "\ud800" <= c <= "\udfff" for c in value):  # noqa: RUF021
            self.report(name, f"{self.key(name)} has a control character in it")
        else:
            return value
        return None

    def choice(self, name: str, choices: Sequence[str]) -> str | None:
        value = self.values.get(name)
        if value is None:
            return None
        if isinstance(value, str) and value.strip().lower() in choices:
            return value.strip().lower()
        advice = suggestion(value if isinstance(value, str) else "", choices)
        self.report(name, f"{self.key(name)} cannot be {shown(value)}; {advice}")
        return None
