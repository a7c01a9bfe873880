"""Past attempts, for replays, staff and a player's export. A seed in play is never shown."""

from sqlalchemy import Connection

from tilefall_engine.attempts import rows
from tilefall_engine.attempts.rules import OPEN, Attempt
from tilefall_engine.attempts.tables import attempts
from tilefall_kit.jsons import Json
from tilefall_kit.problems import Problem
from tilefall_kit.runtime import Runtime
from tilefall_kit.web.paging import page
from tilefall_rules import replay


def record(rt: Runtime, id: str, player_id: str | None = None) -> Json:
    """The input of `tilefall replay`."""
    attempt = rows.read(rt, id, player_id)
    with rt.db.read() as db:
        found = _record(db, attempt)
    if found["seed"] is None:
        detail = "The seed is still in play: in this attempt, or in the next at this level."
        raise Problem(409, "seed_in_play", detail)
    return found


def move_by_move(rt: Runtime, id: str) -> Json:
    recorded = record(rt, id)
    played = replay(recorded)
    if "error" in played:
        raise Problem(409, "not_replayable", played["detail"])
    return {"attempt": _summary(rows.read(rt, id)), "record": recorded, **played}


def list_attempts(rt: Runtime, query: Json) -> Json:
    columns = {"player_id": "player_id", "level": "level", "outcome": "status"}
    wanted = [attempts.c[columns[name]] == query[name] for name in columns if name in query]
    with rt.db.read() as db:
        found = rows.ATTEMPTS.where(*wanted)
        return page(db, found, attempts.c.position, query, lambda row: _summary(Attempt._make(row)))


def export(rt: Runtime, player_id: str) -> Json:
    own = rows.ATTEMPTS.where(attempts.c.player_id == player_id).order_by(attempts.c.n)
    with rt.db.snapshot() as db:
        found = map(Attempt._make, db.execute(own).all())
        return {"attempts": [{**_summary(each), "record": _record(db, each)} for each in found]}


def _record(db: Connection, attempt: Attempt) -> Json:
    kept = rows.kept_seed(db, attempt.player_id, attempt.level)
    in_play = attempt.status in OPEN or attempt.seed == kept
    log = rows.log_of(db, attempt)
    return {
        "attempt_id": attempt.id,
        "rules_version": attempt.rules_version,
        "level": attempt.level_text,
        "seed": None if in_play else attempt.seed,
        "move_counting": attempt.terms["move_counting"],
        "mechanics": attempt.terms["mechanics"],
        "actions": [{key: entry[key] for key in entry if key != "charge"} for entry in log],
    }


def _summary(attempt: Attempt) -> Json:
    result = attempt.result or {}
    return {
        "id": attempt.id,
        "player_id": attempt.player_id,
        "n": attempt.n,
        "level": attempt.level,
        "level_version": attempt.level_version,
        "status": attempt.status,
        "seq": attempt.seq,
        "score": result.get("score"),
        "stars": result.get("stars"),
        "started_at": attempt.started_at,
        "ended_at": attempt.ended_at,
    }
