from tilefall_kit.service import Job
from tilefall_liveops.staff.sessions import prune

PRUNE_SESSIONS = Job("prune_sessions", prune, every_seconds=3600, queue="slow")
