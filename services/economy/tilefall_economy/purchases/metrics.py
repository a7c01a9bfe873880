"""What an operator watches to know that money is not leaking."""

from collections.abc import Iterator
from datetime import datetime

from prometheus_client import Counter
from sqlalchemy import func, select

from tilefall_economy.content import REAL_STORES
from tilefall_economy.purchases.records import PENDING
from tilefall_economy.purchases.tables import purchases, refund_polls
from tilefall_kit.clock import EPOCH
from tilefall_kit.logs import log
from tilefall_kit.metrics import Reading
from tilefall_kit.problems import Problem
from tilefall_kit.runtime import Runtime

PURCHASES = Counter("tilefall_purchases", "Purchases granted", ["store"])
REJECTED = Counter("tilefall_receipts_rejected", "Receipts refused", ["store", "reason"])
SILENCES = Counter("tilefall_store_failures", "Calls to a store that settled nothing", ["store"])


def note_rejection(store: str, rejection: Problem) -> None:
    REJECTED.labels(store, rejection.code).inc()
    log.warning("receipt_rejected", store=store, code=rejection.code, cause=rejection.detail)


def note_silence(store: str, cause: Exception) -> None:
    SILENCES.labels(store).inc()
    log.warning("store_unavailable", store=store, cause=str(cause))


def readings(rt: Runtime) -> Iterator[Reading]:
    state = purchases.c.store, purchases.c.status
    unfinished = select(*state, func.count(), func.min(purchases.c.received_at))
    with rt.db.read() as db:
        rows = db.execute(unfinished.where(purchases.c.next_try_at > EPOCH).group_by(*state)).all()
        polls = db.execute(select(refund_polls.c.store, refund_polls.c.read_until)).all()

    def age(since: datetime | None) -> float:
        return max(0, (rt.now() - since).total_seconds()) if since else 0

    for store in REAL_STORES:
        for name, meaning, pending in (
            ("pending", "Receipts that wait for a store's word", True),
            ("unconsumed", "Granted purchases that the store still has to be told of", False),
        ):
            found = [
                row for row in rows if row.store == store and (row.status == PENDING) == pending
            ]
            oldest = age(min((row[3] for row in found), default=None))
            metric, labels = f"tilefall_purchases_{name}", {"store": store}
            yield Reading(metric, meaning, sum(row[2] for row in found), labels)
            yield Reading(f"{metric}_age_seconds", f"Age of the oldest {name} one", oldest, labels)
    for store, read_until in polls:
        meaning = "Time since a store's refunds were last read to the end"
        yield Reading(
            "tilefall_refund_poll_age_seconds", meaning, age(read_until), {"store": store}
        )
