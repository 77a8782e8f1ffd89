"""The Prometheus metrics. With `--workers`, the processes add up their counts through files."""

import os
from collections.abc import Iterator

from django.db import DatabaseError
from django.utils import timezone
from prometheus_client import CollectorRegistry, Gauge, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from network.queries import agents, clock, failures, health, peers
from network.realtime import heartbeat

_process_registry = CollectorRegistry()

REQUEST_SECONDS = Histogram(
    "chaperone_request_seconds",
    "Time to answer a request, any wait that it asked for included",
    ["method", "route", "status"],
    buckets=(0.01, 0.05, 0.15, 0.5, 2, 10, 30),
    registry=_process_registry,
)
IN_PROGRESS = Gauge(
    "chaperone_open",
    "Requests in progress, waiting inboxes among them (http), and open dashboards (websocket)",
    ["kind"],
    multiprocess_mode="livesum",
    registry=_process_registry,
)


class _NetworkCollector(Collector):
    """The figures of the whole network. They are read from the database at each scrape, so any process gives them."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        redis_is_up = heartbeat.is_heard()
        yield GaugeMetricFamily("chaperone_nudges_up", "Whether Redis carries nudges, if it is used", redis_is_up)
        try:
            last_job, waiting, now = health.last_job(), health.oldest_waiting(), timezone.now()
            silence = (now - last_job.finished_at).total_seconds() if last_job else float("inf")
            longest_wait = (now - waiting[0]).total_seconds() if waiting else 0
            figures = [
                ("agents", "Registered agents", agents.count_registered()),
                ("open_decisions", "Items that wait for an owner", health.count_open_decisions()),
                ("failing_jobs", "Background jobs, or single rows, that fail", failures.ongoing().count()),
                ("recent_failures", "Those, and any that ended in the last week", failures.recent().count()),
                ("failing_links", "Links to other servers that are on hold or fail", peers.not_working().count()),
                ("outbox_items", "Messages and other items that wait for a linked server", peers.waiting().count()),
                ("clock_doubt_seconds", "Time that counts toward no expiry yet", clock.time_in_doubt().total_seconds()),
                ("worker_silence_seconds", "Since any worker finished a task", silence),
                ("oldest_job_seconds", "The longest wait for a worker", longest_wait),
            ]
        except DatabaseError:
            figures = []
        yield GaugeMetricFamily("chaperone_database_up", "Whether the database answers", bool(figures))
        for name, meaning, value in figures:
            yield GaugeMetricFamily(f"chaperone_{name}", meaning, value)


def exposition() -> bytes:
    registry = CollectorRegistry()
    registry.register(_NetworkCollector())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(_process_registry)
    return generate_latest(registry)
