from tilefall_kit.jsons import Json
from tilefall_kit.runtime import Runtime
from tilefall_kit.web.paging import page_of
from tilefall_kit.web.routes import Routes
from tilefall_liveops.audit import actions
from tilefall_liveops.audit.schemas import AuditEntry, AuditQuery

routes = Routes("Audit log")


@routes.staff("viewer", "GET /v1/audit", query=AuditQuery, answer=page_of(AuditEntry))
def list_audit_entries(rt: Runtime, query: Json) -> Json:
    """Every change that staff made in any service, newest first."""
    return actions.list_entries(rt, query)
