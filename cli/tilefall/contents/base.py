"""A folder's base: the release that it was last pulled from or pushed as, on each server."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from tilefall.failure import Failure
from tilefall_liveops.releases.diff import digests_of

FILE = ".tilefall-base.json"
FORMAT = 1
STARTER = "starter"  # in place of a server's URL, for a folder that `content init` made


@dataclass(frozen=True)
class Base:
    server: str
    release: int | None
    digests: Mapping[str, str]


def read_base(folder: Path, server: str) -> Base | None:
    """This server's, or else the one that was recorded last."""
    bases = read_bases(folder)
    return next((base for base in bases if base.server == server), bases[-1] if bases else None)


def record_base(folder: Path, server: str, release: int | None, files: Mapping[str, str]) -> None:
    others = [base for base in read_bases(folder) if base.server != server]
    bases = [vars(base) for base in (*others, Base(server, release, digests_of(files)))]
    write_whole(folder / FILE, json.dumps({"format": FORMAT, "bases": bases}, indent=1) + "\n")


def write_whole(path: Path, text: str) -> None:
    """Neither a crash nor a sandbox that watches the folder ever finds half a file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(text.encode())
    partial.replace(path)


def read_bases(folder: Path) -> list[Base]:
    """Oldest first."""
    path = folder / FILE
    if not path.exists():
        return []
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise Failure(f"{path} was written by a newer Tilefall. Upgrade this one.")
        return [Base(b["server"], b["release"], dict(b["digests"])) for b in stored["bases"]]
    except (ValueError, KeyError, TypeError):
        raise Failure(f"{path} is damaged. Delete it, and pull again.") from None
