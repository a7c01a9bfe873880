"""Celery: each job is a task with no arguments, so the broker holds only wake-up calls."""

import os
import threading
from collections.abc import Callable
from functools import partial
from typing import Any

from celery import Celery
from sqlalchemy import text

from tilefall_kit import metrics
from tilefall_kit.host import Host
from tilefall_kit.jobs import jobs_of
from tilefall_kit.logs import log
from tilefall_kit.problems import Problem
from tilefall_kit.service import Job
from tilefall_kit.settings import SERVICES, Settings, SetupError, sqlite_url
from tilefall_kit.storage.database import OUTAGES, Database

QUEUES = ("quick", "slow")
STALE_SECONDS = 30


def broker_url(settings: Settings) -> str:
    if settings.broker_url:
        return settings.broker_url
    if not settings.embedded:
        raise SetupError("set TILEFALL_BROKER_URL, such as redis://localhost:6379/0")
    return f"sqla+{sqlite_url(settings.data, 'broker')}"


def connect(settings: Settings) -> Any:
    # Celery puts these before anything that it is told, and they belong to some other project.
    for variable in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[variable]
    celery = Celery("tilefall", broker=broker_url(settings), set_as_current=False)
    celery.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        task_default_queue="quick",
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        worker_prefetch_multiplier=16,
        beat_max_loop_interval=1,
    )
    if settings.broker_url.startswith("redis"):
        # Without these, a Redis host that vanishes leaves its callers waiting for ever.
        celery.conf.broker_transport_options = {
            "socket_timeout": 5,
            "socket_connect_timeout": 2,
            "socket_keepalive": True,
        }
    return celery


def create_celery(host: Host) -> Any:
    """An app that knows every service's tasks, and when beat should call them."""
    celery = connect(host.settings)

    def register(task: str, run: Callable[[], None], job: Job) -> None:
        def call() -> None:  # Celery reads a task's signature, and cannot read a partial's
            run()

        celery.task(call, name=task, shared=False, lazy=False)
        celery.conf.task_routes[task] = {"queue": job.queue}
        if job.every_seconds:
            # Calls that piled up while the workers were away are dropped, not all run.
            options = {"expires": max(STALE_SECONDS, job.every_seconds)}
            entry = {"task": task, "schedule": job.every_seconds, "options": options}
            celery.conf.beat_schedule[task] = entry

    celery.conf.update(beat_schedule={}, task_routes={})
    for name in SERVICES:
        for job in jobs_of(host.load(name)).values():
            for counter in (metrics.TASK_RUNS, metrics.TASK_FAILURES):
                counter.labels(name, job.name)  # Prometheus sees no increase in a new series
            register(f"{name}.{job.name}", partial(_run, host, name, job, threading.Lock()), job)
    if not host.settings.broker_url:
        prune = partial(prune_sql_broker, host.settings)
        register("broker.prune", prune, Job("prune", lambda _: None, every_seconds=60))
    return celery


def _run(host: Host, service: str, job: Job, running: threading.Lock) -> None:
    # One at a time in a process: a slow job must not take every thread with copies of itself.
    if not running.acquire(blocking=False):
        return
    metrics.TASK_RUNS.labels(service, job.name).inc()
    try:
        job.run(host.runtime(service))
    except Exception as error:
        metrics.TASK_FAILURES.labels(service, job.name).inc()
        expected = isinstance(error, OUTAGES) or (isinstance(error, Problem) and error.temporary)
        log.error(
            "job_failed", service=service, job=job.name, cause=str(error), exc_info=not expected
        )
    finally:
        running.release()


def prune_sql_broker(settings: Settings) -> None:
    """Kombu's SQL transport hides delivered rows, but never deletes them."""
    database = Database(broker_url(settings).removeprefix("sqla+"), pool_size=1)
    with database.write_once() as db:
        db.execute(text("DELETE FROM kombu_message WHERE NOT visible"))
    database.close()
