"""Staff routes for the messages that a receiver rejected."""

from marshmallow import Schema, fields
from sqlalchemy import select, update

from tilefall_kit.access.staff import Staff
from tilefall_kit.jsons import Json
from tilefall_kit.problems import not_found
from tilefall_kit.runtime import Runtime
from tilefall_kit.storage.tables import outbox
from tilefall_kit.web.paging import PageQuery, page, page_of
from tilefall_kit.web.routes import Routes

routes = Routes("Parked messages")

_PARKED = outbox.c.parked_because.is_not(None)


class ParkedMessage(Schema):
    position = fields.Integer(required=True)
    id = fields.String(required=True)
    destination = fields.String(required=True)
    kind = fields.String(required=True)
    player_id = fields.String(required=True, allow_none=True)
    body = fields.Dict(required=True)
    created_at = fields.DateTime(required=True)
    parked_because = fields.String(required=True)


@routes.staff("viewer", "GET /v1/staff/parked", query=PageQuery, answer=page_of(ParkedMessage))
def list_parked(rt: Runtime, query: Json) -> Json:
    """List the messages that this service could not get accepted."""
    columns = [outbox.c[name] for name in ParkedMessage().fields]
    with rt.db.read() as db:
        return page(db, select(*columns).where(_PARKED), outbox.c.position, query)


@routes.staff("operator", "POST /v1/staff/parked/<int:position>/retry", status=204)
def retry_parked(rt: Runtime, staff: Staff, position: int) -> None:
    """Put a parked message back in line for the next sweep."""
    with rt.write() as tx:
        this = outbox.c.position == position
        message = tx.execute(select(outbox).where(this, _PARKED)).first()
        if message is None:
            raise not_found("parked message")
        tx.execute(update(outbox).where(this).values(parked_because=None))
        before = {"parked_because": message.parked_because}
        tx.audit(staff, "message.retry", message.id, before, {"parked_because": None})
