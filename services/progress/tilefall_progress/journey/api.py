from tilefall_kit.jsons import Json
from tilefall_kit.runtime import Runtime
from tilefall_kit.web.routes import Routes
from tilefall_progress.journey import actions, schemas

routes = Routes("Journey")


@routes.internal("/admit", body=schemas.AdmissionQuestion)
def admit(rt: Runtime, body: Json) -> Json:
    return actions.admit(rt, body["player_id"], body["level"], body["now"], body["previous"])
