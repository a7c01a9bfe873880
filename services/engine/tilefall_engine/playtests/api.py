from tilefall_engine.playtests import actions
from tilefall_engine.playtests.schemas import NewPlaytests, Playtests
from tilefall_kit.jsons import Json
from tilefall_kit.runtime import Runtime
from tilefall_kit.web.routes import Routes

routes = Routes("Playtests")


@routes.staff(
    "viewer", "POST /v1/staff/playtests", body=NewPlaytests, answer=Playtests, max_bytes=2**20
)
def ask_for_playtests(rt: Runtime, body: Json) -> Json:
    """Have a bot play levels in the background. Send the same request again for the reports."""
    return actions.ask_for(rt, body["levels"], body["bot"], body["runs"], body.get("horizon"))
