from datetime import datetime

from prometheus_client import Counter
from sqlalchemy import insert

from tilefall_kit.jsons import Json
from tilefall_kit.messages.envelope import Message
from tilefall_kit.runtime import Runtime
from tilefall_kit.storage.transaction import Transaction
from tilefall_progress.lives.rules import extended_pass, running_pass
from tilefall_progress.lives.tables import grants
from tilefall_progress.players.outlook import Outlook, look
from tilefall_progress.players.profile import load_profile, save_profile

LIVES_LOST = Counter("tilefall_lives_lost", "Lives that lost attempts have cost")

_RECORD = insert(grants)


def show_lives(outlook: Outlook) -> Json:
    lives, refill = outlook.lives, outlook.progression.refill
    return {
        "count": lives.count,
        "max": refill.max,
        "next_at": lives.next_at(refill),
        "unlimited_until": running_pass(outlook.profile.unlimited_until, outlook.now),
    }


def are_lives_full(rt: Runtime, player_id: str, now: datetime) -> Json:
    outlook, _ = look(rt, player_id, now)
    lives = show_lives(outlook)
    return {"full": lives["count"] >= lives["max"], **lives}


def take_life(tx: Transaction, outlook: Outlook) -> int:
    """Returns how many were taken: one, unless there was none left."""
    before = outlook.lives
    outlook.profile.lives = before.plus(-1)
    if before.count == 1:
        tx.event("lives_emptied")
    taken = min(before.count, 1)
    LIVES_LOST.inc(taken)
    return taken


def give_lives(outlook: Outlook, lives: int, unlimited_minutes: int) -> None:
    profile = outlook.profile
    if lives:
        profile.lives = outlook.lives.plus(lives)
    if unlimited_minutes:
        until = extended_pass(profile.unlimited_until, unlimited_minutes, outlook.now)
        profile.unlimited_until = until


def receive_grant(rt: Runtime, tx: Transaction, message: Message, body: Json) -> None:
    """It counts from its delivery, so a pass that comes late loses none of its minutes."""
    profile = load_profile(tx)
    now = max(message.at, profile.own_time(rt))
    give_lives(Outlook(rt.plans.current(), profile, now), body["lives"], body["unlimited_minutes"])
    tx.execute(_RECORD, {"player_id": profile.id, "id": message.id, "at": now, **body})
    save_profile(tx, profile)
