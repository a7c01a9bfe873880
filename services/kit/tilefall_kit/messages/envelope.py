"""The part of a message that the kit owns. The receiver owns the schema of its body."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from tilefall_kit.jsons import Json


@dataclass(frozen=True, slots=True)
class Message:
    id: str  # unique for its sender and receiver
    kind: str
    player_id: str | None
    at: datetime  # the time of its cause, on the player's clock
    body: Json
    request_id: str = ""

    @classmethod
    def from_json(cls, sent: Any) -> "Message":
        return cls(
            sent["id"],
            sent["kind"],
            sent["player_id"],
            datetime.fromisoformat(sent["at"]),
            sent["body"],
            sent["request_id"],
        )


@dataclass(frozen=True, slots=True)
class Outgoing:
    destination: str
    message: Message
    awaited: bool


class Rejected(Exception):
    """Raised by a receiver that cannot apply a message. Its sender parks it for staff."""
