"""The status as Prometheus metrics."""

from collections import Counter
from collections.abc import Iterator, Mapping

from prometheus_client import CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from feedspider.model.groups import ALL
from feedspider.model.rows import Row

Values = Mapping[str, float] | float | None  # by a label's value, or just one


def metrics_text(status: Row, problems: int) -> str:
    registry = CollectorRegistry()
    registry.register(_Status(status, problems))
    return generate_latest(registry).decode()


class _Status(Collector):
    def __init__(self, status: Row, problems: int) -> None:
        self._status, self._problems = status, problems

    def collect(self) -> Iterator[Metric]:
        status = self._status
        groups, polling, redis = status["groups"], status["polling"], status["redis"]
        jobs = {"poll": 0, "worker": 0} | Counter(worker["job"] for worker in status["workers"])
        yield _gauge("problems", "Reasons for which status --check fails", self._problems)
        yield _gauge("workers", "Live processes", jobs, "kind")
        yield _gauge("feeds", "Listed feeds; a feed can be in several groups", _column(groups, "feeds"), "group")
        yield _gauge("feeds_failing", "Feeds whose last poll failed", polling["failing"], "cause")
        yield _gauge("feeds_polled", "Feeds in the schedule", _column(polling["tiers"], "feeds"), "tier")
        yield _gauge("feeds_due", "Feeds whose poll is due", _column(polling["tiers"], "due"), "tier")
        yield _gauge("lag_seconds", "How late the latest poll is", _column(polling["tiers"], "lag_seconds"), "tier")
        yield _gauge("links_queued", "Links that wait to be read", _column(groups, "queue"), "group")
        yield _gauge("jobs_set_aside", "Jobs that have crashed their workers", status["set_aside"])
        yield _gauge("store_bytes", "The memory that Redis uses", redis["memory_bytes"])
        yield _gauge("store_limit_bytes", "Its maxmemory, or 0", redis["memory_limit_bytes"])
        yield _counter("crawl_requests", "Requests of crawls", _column(groups, "requests"), "group")
        yield _counter("errors", "Requests that failed", groups[ALL.name]["errors"], "cause")
        yield _counter("polls", "Polls", polling["polls"], "result")
        yield _counter("entries", "New entries", polling["entries"])
        yield _counter("gaps", "Polls that shared no entry with the one before", polling["gaps"])


def _column(rows: Mapping[str, Row], field: str) -> dict[str, float]:
    return {name: row[field] for name, row in rows.items()}


def _gauge(name: str, meaning: str, values: Values, label: str = "") -> Metric:
    return _filled(GaugeMetricFamily(f"feedspider_{name}", meaning, labels=[label] if label else []), values)


def _counter(name: str, meaning: str, values: Values, label: str = "") -> Metric:
    return _filled(CounterMetricFamily(f"feedspider_{name}", meaning, labels=[label] if label else []), values)


def _filled(family: GaugeMetricFamily | CounterMetricFamily, values: Values) -> Metric:
    if isinstance(values, Mapping):
        for label, value in values.items():
            family.add_metric([label], value)
    elif values is not None:
        family.add_metric([], values)
    return family
