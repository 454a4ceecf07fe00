"""What `/metrics` serves. Each server has a registry of its own."""

from collections.abc import Iterable
from itertools import chain

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

from referee.protocol.battle import VerdictKind
from rules.refusal import Code

_LAG_BUCKETS = (0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)


class _Messages(Collector):
    """A `Counter` would take a lock for every frame."""

    count = 0

    def collect(self) -> Iterable[CounterMetricFamily]:
        return [CounterMetricFamily("referee_messages", "Frames received.", self.count)]


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def gauge(name: str, meaning: str) -> Gauge:
            return Gauge(name, meaning, namespace="referee", registry=registry)

        def counter(name: str, meaning: str, **labels: Iterable[str]) -> Counter:
            made = Counter(name, meaning, list(labels), namespace="referee", registry=registry)
            for value in chain(*labels.values()):  # an alert on an increase misses a series that starts at 1
                made.labels(value)
            return made

        self.connections = gauge("connections", "Open sockets.")
        self.rooms = gauge("rooms", "Rooms that this server owns.")
        self.matches = gauge("matches", "Matches that are running.")
        self.nodes = gauge("nodes", "Servers on this PostgreSQL database.")
        self.relays = gauge("relays", "Sockets that are relayed to another node.")
        self.storage_up = gauge("storage_up", "1 unless the database is refusing writes.")
        self.storage_backlog = gauge("storage_backlog", "Batches of writes that are not yet durable.")
        self.messages = _Messages()
        registry.register(self.messages)
        self.verdicts = counter("verdicts", "Verdicts given.", verdict=VerdictKind)
        self._refusals = counter("refusals", "Requests and sockets refused.", code=[*Code, "ORIGIN"])
        self.loop_lag = Histogram(
            "loop_lag_seconds",
            "How late the event loop ran a timer.",
            namespace="referee",
            registry=registry,
            buckets=_LAG_BUCKETS,
        )

    def refuse(self, code: str) -> None:
        self._refusals.labels(code).inc()
