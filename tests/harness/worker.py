"""A real Celery worker on Redis, in a thread, whose jobs a test can wait for."""

import queue
from contextlib import contextmanager

from celery import signals
from celery.contrib.testing.worker import start_worker

from tilefall_kit import metrics
from tilefall_kit.background import QUEUES, create_celery


class Worker:
    def __init__(self, celery):
        self._celery = celery
        self._finished = queue.Queue()
        signals.task_postrun.connect(self._note)

    def run(self, service, job):
        failures = metrics.TASK_FAILURES.labels(service, job)._value
        before = failures.get()
        sent = self._celery.tasks[f"{service}.{job}"].delay()
        while self._finished.get(timeout=120) != sent.id:
            pass
        assert failures.get() == before, f"{service}.{job} failed: see the captured log"

    def _note(self, task_id, **_):
        self._finished.put(task_id)


@contextmanager
def running_worker(host):
    celery = create_celery(host)
    options = {"pool": "solo", "queues": QUEUES, "perform_ping_check": False}
    with start_worker(celery, shutdown_timeout=30, **options):
        yield Worker(celery)
