"""The one question that economy asks progress."""

from tilefall_kit.access.tokens import Player
from tilefall_kit.problems import Problem
from tilefall_kit.runtime import Runtime


def missing_lives(rt: Runtime, player: Player) -> int:
    """How far below the maximum the player is. Refuses if they are not."""
    lives = rt.peers.ask("progress", "/lives", {"player_id": player.id, "now": player.now})
    if lives["full"]:
        raise lives_full()
    return int(lives["max"] - lives["count"])


def lives_full(detail: str = "Lives are full already.") -> Problem:
    return Problem(409, "lives_full", detail)
