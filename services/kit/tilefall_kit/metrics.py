"""Prometheus metrics. Labels come from fixed sets, never from a request."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from prometheus_client import (
    REGISTRY,
    CollectorRegistry,
    Counter,
    Histogram,
    generate_latest,
    multiprocess,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

REQUESTS = Counter(
    "tilefall_requests", "Requests answered", ["service", "route", "method", "status"]
)
REQUEST_SECONDS = Histogram(
    "tilefall_request_seconds",
    "Time to answer a request",
    ["service", "route"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
)
TASK_FAILURES = Counter("tilefall_task_failures", "Background jobs that failed", ["service", "job"])


@dataclass(frozen=True)
class Reading:
    """A gauge's value at the moment of a scrape."""

    name: str
    help: str
    value: float
    labels: Mapping[str, str] = field(default_factory=dict)


class _Readings(Collector):
    def __init__(self, service: str, readings: Iterable[Reading]) -> None:
        self._families: dict[str, GaugeMetricFamily] = {}
        for reading in readings:
            labels = {"service": service, **reading.labels}
            family = GaugeMetricFamily(reading.name, reading.help, labels=list(labels))
            family = self._families.setdefault(reading.name, family)
            family.add_metric(list(labels.values()), reading.value)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        return iter(self._families.values())


def process_registry() -> CollectorRegistry:
    """The counters of this process, or of all that share its PROMETHEUS_MULTIPROC_DIR."""
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return REGISTRY
    registry = CollectorRegistry()
    multiprocess.MultiProcessCollector(registry)
    return registry


def render(service: str, readings: Iterable[Reading]) -> bytes:
    return generate_latest(process_registry()) + generate_latest(_Readings(service, readings))
