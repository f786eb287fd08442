"""What a run showed, and whether that is good enough."""

from collections import Counter
from dataclasses import dataclass, field

from loadtest.users.plan import REQUIRABLE_COUNTS, Thresholds

LABELS = {
    "blows": "blows struck",
    "kills": "enemies destroyed",
    "trades": "trades between players",
    "deals": "shop deals",
    "matches": "matches started",
}
# Past either, a good part of each measured time was spent waiting for the load's own turn.
BUSY_CPU_SHARE = 0.85
LATE_S = 0.05
LATE_SHARE = 0.02


@dataclass
class WorkerStats:
    """How hard the processes that make the load had to work. It adds up over workers."""

    cpu_s: float = 0.0
    user_s: float = 0.0
    timers: int = 0
    late_timers: int = 0
    busiest_share: float = 0.0

    def add(self, other: "WorkerStats") -> None:
        self.cpu_s += other.cpu_s
        self.user_s += other.user_s
        self.timers += other.timers
        self.late_timers += other.late_timers
        self.busiest_share = max(self.busiest_share, other.busiest_share)

    def warning(self) -> str | None:
        signs = []
        if self.busiest_share > BUSY_CPU_SHARE:
            signs.append(f"a process used {self.busiest_share:.0%} of a core")
        if self.late_timers > LATE_SHARE * self.timers:
            signs.append(
                f"{self.late_timers / self.timers:.0%} of its timers ran over {LATE_S * 1000:g} ms late"
            )
        if not signs:
            return None
        return (
            f"the load generator was saturated ({' and '.join(signs)}), so the times include its own "
            "delays and the load was lighter than asked: give it more workers or cores"
        )


@dataclass(frozen=True)
class ActionStats:
    transport: str
    action: str
    requests: int
    failures: int
    p50_ms: float
    p95_ms: float
    p99_ms: float


@dataclass(frozen=True)
class FailureCount:
    transport: str
    action: str
    reason: str
    count: int


@dataclass
class Summary:
    peak_online: int
    total: ActionStats
    actions: list[ActionStats]
    failures: list[FailureCount]
    play: dict[str, int]
    load_cpu_us_per_user_s: int | None
    saturation: str | None
    breaches: list[str] = field(default_factory=list)


def play_rows(counts: Counter[str]) -> dict[str, int]:
    """The counts that can be required come first, and are shown even at 0."""
    return {key: counts[key] for key in (*REQUIRABLE_COUNTS, *sorted(+counts))}


def find_breaches(total: ActionStats, counts: Counter[str], thresholds: Thresholds) -> list[str]:
    if not total.requests:
        return ["no requests were made"]
    breaches = []
    if total.failures > thresholds.max_failure_ratio * total.requests:
        breaches.append(
            f"{total.failures} of {total.requests} requests failed, "
            f"and the ratio may be {thresholds.max_failure_ratio:g}"
        )
    for name, measured, limit in (
        ("p95", total.p95_ms, thresholds.max_p95_ms),
        ("p99", total.p99_ms, thresholds.max_p99_ms),
    ):
        if measured > limit:
            breaches.append(f"{name} was {measured:g} ms, and may be {limit:g}")
    return breaches + [
        f"there were no {LABELS.get(key, key)}" for key in thresholds.required if not counts[key]
    ]


def describe(summary: Summary) -> str:
    rows = {"most users online": summary.peak_online} | summary.play
    if summary.load_cpu_us_per_user_s is not None:
        rows["load CPU, µs per user-second"] = summary.load_cpu_us_per_user_s
    lines = [f"{count:>10,}  {LABELS.get(key, key)}" for key, count in rows.items()]
    if summary.saturation:
        lines.append(f"WARNING: {summary.saturation}")
    verdict = f"FAILED: {'; '.join(summary.breaches)}" if summary.breaches else "PASSED"
    return "\n".join(["Play", *lines, verdict])
