"""How a ban, a transfer or a deletion reaches every service."""

from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import delete

from tilefall_kit.access.standing import Standing, store_standing
from tilefall_kit.jsons import Json
from tilefall_kit.messages.envelope import Message
from tilefall_kit.runtime import Runtime
from tilefall_kit.service import Receiver
from tilefall_kit.settings import SERVICES
from tilefall_kit.shapes import Flag, Integer, Shape
from tilefall_kit.storage.tables import idempotency_keys
from tilefall_kit.storage.transaction import Transaction


class StandingMessage(Shape):
    revision = Integer(required=True)
    generation = Integer(required=True)
    banned = Flag(required=True)
    deleted = Flag(required=True)


def change_standing(rt: Runtime, tx: Transaction, **changes: Any) -> Standing:
    """Change the transaction's player's standing here, and tell everyone else."""
    standing = replace(tx.standing, revision=tx.standing.revision + 1, **changes)
    _adopt(rt, tx, standing)
    for service in SERVICES:
        if service != rt.name:
            tx.send(service, "standing", asdict(standing))
    return standing


def _receive(rt: Runtime, tx: Transaction, _message: Message, body: Json) -> None:
    if body["revision"] > tx.standing.revision:
        _adopt(rt, tx, Standing(**body))


def _adopt(rt: Runtime, tx: Transaction, standing: Standing) -> None:
    assert tx.player_id is not None
    store_standing(tx.connection, tx.player_id, standing)
    tx.standing = standing
    if standing.deleted:
        tx.execute(delete(idempotency_keys).where(idempotency_keys.c.caller == tx.player_id))
        rt.service.erase(rt, tx, tx.player_id)


STANDING = Receiver(StandingMessage(), _receive)
