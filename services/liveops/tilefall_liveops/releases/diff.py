"""What differs between two releases, and what a person should know before publishing it."""

import difflib
import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from tilefall_kit.content.files import ContentError, parse_toml
from tilefall_kit.content.overrides import Override
from tilefall_kit.jsons import Json, canonical
from tilefall_liveops.plan.layers import Layer
from tilefall_liveops.releases.layout import level_number

Files = Mapping[str, str]

MOST_NAMED = 5
# Matching lines takes quadratic time at worst. Longer files are shown as wholly replaced.
MOST_LINES_COMPARED = 3000


def digests_of(files: Files) -> dict[str, str]:
    """Enough to tell later which files have changed. They are stored, so never change how."""
    return {path: hashlib.sha256(text.encode()).hexdigest()[:20] for path, text in files.items()}


def changed_paths(before: Files, after: Files) -> list[str]:
    paths = [path for path in {*before, *after} if before.get(path) != after.get(path)]
    return sorted(paths, key=lambda path: (level_number(path) or 0, path))


def changes(before: Files, after: Files) -> list[Json]:
    return [
        {
            "file": path,
            "change": "added" if path not in before else "changed" if path in after else "removed",
            "diff": "\n".join(_unified(before.get(path, ""), after.get(path, ""))),
        }
        for path in changed_paths(before, after)
    ]


def _unified(before: str, after: str) -> list[str]:
    old, new = before.splitlines(), after.splitlines()
    if max(len(old), len(new)) > MOST_LINES_COMPARED:
        header = f"@@ -1,{len(old)} +1,{len(new)} @@"
        return [header, *(f"-{line}" for line in old), *(f"+{line}" for line in new)]
    return list(difflib.unified_diff(old, new, lineterm=""))[2:]


def warnings(before: Files, after: Files, layers: Iterable[Layer] = ()) -> list[str]:
    found = []
    if moves := [f"{old} is now {new}" for old, new in moved_levels(before, after)]:
        found.append(
            f"Levels have changed places: level {_some(moves)}. Stars, progress and reports "
            "follow a level's number, not its board."
        )
    if gone := sorted(filter(None, map(level_number, before.keys() - after.keys()))):
        found.append(
            f"Levels are removed: {_some(list(map(str, gone)))}. Players keep their stars and "
            "their place, and play the levels that remain."
        )
    for layer in layers:
        for override in layer.overrides:
            if is_affected(override, before, after):
                found.append(f"This changes {place_of(override)}, which {layer} overrides.")
    return found


def place_of(override: Override) -> str:
    return f"{override.key} in {override.file}" if override.key else override.file


def moved_levels(before: Files, after: Files) -> Iterator[tuple[int, int]]:
    """Old and new numbers of the levels that left one place and turned up in another."""
    changed = [path for path in changed_paths(before, after) if level_number(path)]
    left: dict[bytes, list[int]] = defaultdict(list)
    arrived = []
    for path in changed:
        old, new = _identity(before.get(path)), _identity(after.get(path))
        if old != new:
            left[old].append(level_number(path) or 0)
            arrived.append((new, level_number(path) or 0))
    for identity, number in arrived:
        if identity and left[identity]:
            yield left[identity].pop(0), number


def _identity(text: str | None) -> bytes:
    """A level that is retuned as it moves is still known: by its name, or else by its board."""
    if text is None:
        return b""
    try:
        level = parse_toml(text, "")
        return canonical(level.get("name") or [level["board"].split(), level.get("objectives")])
    except (ContentError, KeyError, AttributeError, TypeError):
        return text.encode()


def is_affected(override: Override, before: Files, after: Files) -> bool:
    """Whether what an override replaces differs between two releases."""
    old, new = before.get(override.file), after.get(override.file)
    if old is None or new is None or old == new:
        return False
    return override.key is None or _value(old, override.key) != _value(new, override.key)


def _value(text: str, key: str) -> object:
    """The value at a key. In a list it is the whole entry, as a position may now name another."""
    try:
        node = parse_toml(text, "")
        for part in key.split("."):
            if isinstance(node, list):
                return node[int(part)]
            node = node[part]
    except (ContentError, LookupError, TypeError, ValueError):
        return None
    return node


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more
