"""The internal routes that every service has."""

from tilefall_kit.jsons import Json
from tilefall_kit.messages.envelope import Message
from tilefall_kit.messages.inbox import receive
from tilefall_kit.runtime import Runtime
from tilefall_kit.web import operations
from tilefall_kit.web.routes import Routes

routes = Routes("Internal")


@routes.internal("/inbox")
def inbox(rt: Runtime, body: Json) -> Json:
    messages = [Message.from_json(sent) for sent in body["messages"]]
    return {"rejected": receive(rt, body["sender"], messages)}


@routes.internal("/outbox/oldest")
def oldest_in_outbox(rt: Runtime) -> Json:
    return {"created_at": rt.outbox.oldest()}


@routes.internal("/ready")
def ready(rt: Runtime) -> Json:
    return operations.readyz(rt)


@routes.internal("/validate")
def validate(rt: Runtime, body: Json) -> Json:
    return {"problems": rt.service.validate(body["files"]) if rt.service.validate else []}


@routes.internal("/export")
def export(rt: Runtime, body: Json) -> Json:
    return rt.service.export(rt, body["player_id"])
