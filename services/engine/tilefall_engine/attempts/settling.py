"""Finishes what an attempt is waiting for: a charge's answer, its deadline, or a player who left.

Each of these may be done by any request or by the sweep, and by several at once.
"""

import uuid
from contextlib import suppress
from datetime import datetime

from tilefall_engine.attempts import rows
from tilefall_engine.attempts.rules import OPEN, Attempt
from tilefall_engine.attempts.saving import save
from tilefall_kit.clock import MILLISECOND
from tilefall_kit.jsons import Json
from tilefall_kit.problems import Problem, Unavailable
from tilefall_kit.runtime import Runtime

PING_SECONDS = 2


def mark_pending(rt: Runtime, attempt: Attempt, entry: Json, price: dict[str, int]) -> Attempt:
    # A mark blocks the attempt until economy answers, so make none that it cannot answer.
    rt.peers.ask("economy", "/ready", {}, PING_SECONDS)
    pending = {**entry, "charge": {"id": str(uuid.uuid4()), "price": price}}
    with rt.db.write_once() as db:
        rows.write(db, attempt, [], pending=pending)
    return attempt._replace(pending=pending, version=attempt.version + 1)


def finish_pending(rt: Runtime, attempt: Attempt) -> Problem | None:
    """Apply the paid action, or clear its mark and return the refusal. Economy's word is final."""
    entry = attempt.pending
    assert entry is not None
    at = attempt.started_at + MILLISECOND * entry["at_ms"]
    charge = {"charge_id": entry["charge"]["id"], "price": entry["charge"]["price"]}
    charge |= {"player_id": attempt.player_id, "at": at, "reason": entry["type"]}
    answer = rt.peers.ask("economy", "/charge", charge)
    with suppress(rows.Overtaken):  # by someone who had the same answer
        if answer["accepted"]:
            game = attempt.game()
            game.apply(entry, steps=False)
            save(rt, attempt, game, [entry], at)
        else:
            with rt.db.write_once() as db:
                rows.write(db, attempt, [], pending=None)
    return None if answer["accepted"] else Problem(402, "insufficient_funds", answer["detail"])


def abandon(rt: Runtime, attempt: Attempt) -> None:
    """End it as of when it became overdue, so that noticing late costs the player no life timer."""
    game = attempt.game()
    at = min(attempt.abandon_at, attempt.deadline(game) or attempt.abandon_at)
    entry = {"type": "quit", "at_ms": attempt.ms_at(at)}
    game.apply(entry, steps=False)
    with suppress(rows.Overtaken):
        save(rt, attempt, game, [entry], at, abandoned=True)


def settled(rt: Runtime, attempt: Attempt, now: datetime) -> Attempt:
    """The attempt as it stands at `now`. While economy is down, a paid action stays pending."""
    if attempt.pending:
        with suppress(Unavailable):
            finish_pending(rt, attempt)
        attempt = rows.read(rt, attempt.id)
    if attempt.status not in OPEN or attempt.pending:
        return attempt
    if now >= attempt.abandon_at or attempt.is_late(attempt.game(), now):
        abandon(rt, attempt)
        return rows.read(rt, attempt.id)
    return attempt
