"""What a run showed, and whether that is good enough."""

import re
from collections import Counter
from dataclasses import dataclass

from loadtest.limits import MAX_TEXT_CHARACTERS
from loadtest.users.plan import REQUIRABLE_COUNTS, Thresholds
from loadtest.users.stalls import Stalls
from protocol.text import escape_controls

LABELS = {
    "blows": "blows struck",
    "kills": "enemies destroyed",
    "trades": "trades between players",
    "deals": "shop deals",
    "matches": "matches started",
    "commands": "commands confirmed",
}
# Past either, a good part of each measured time was spent waiting for the load's own turn.
BUSY_CPU_SHARE = 0.85
LATE_S = 0.05
LATE_SHARE = 0.02
_SECRET = re.compile(
    r"""(?P<kept>
        ://(?=[^/\s]*@)                                           # a URL's name and password
      | (?i:token|password|passwd|secret|key)["']?(?:=|(?<=["']):\s*)["']?
      | (?i:bearer)\s+
      | (?<![\w-])(?=[\w-]{32})(?=[\w-]*[A-Z])(?=[\w-]*[a-z])     # an account's token
    )(?:[^/\s]*(?=@)|[^\s&"',)]+)""",
    re.VERBOSE,
)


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
    p50_ms: int
    p95_ms: int
    p99_ms: int
    max_ms: int


@dataclass(frozen=True)
class FailureCount:
    transport: str
    action: str
    reason: str
    count: int


@dataclass(frozen=True)
class Check:
    """A threshold beside what was measured."""

    name: str
    measured: str
    limit: str
    breach: str | None


@dataclass
class Summary:
    peak_online: int
    users: dict[str, int]
    """The most of each class at one time."""
    total: ActionStats
    actions: list[ActionStats]
    failures: list[FailureCount]
    play: dict[str, int]
    longest_stall_ms: int
    stalled_user_s: int
    server_releases: list[str]
    load_cpu_us_per_user_s: int | None
    saturation: str | None
    checks: list[Check]
    breaches: list[str]


def play_rows(counts: Counter[str]) -> dict[str, int]:
    """The counts that can be required come first, and are shown even at 0."""
    return {printable(key): counts[key] for key in (*REQUIRABLE_COUNTS, *sorted(+counts))}


def check(total: ActionStats, stalls: Stalls, counts: Counter[str], limits: Thresholds) -> list[Check]:
    is_within_ratio = total.failures <= limits.max_failure_ratio * total.requests
    failed = f"{total.failures} of {total.requests} requests failed"
    checks = [
        _check_count("Requests", total.requests, "no requests were made"),
        Check(
            "Failures",
            f"{total.failures:,} ({total.failures / max(total.requests, 1):.2%})",
            f"at most {100 * limits.max_failure_ratio:g}%",
            None if is_within_ratio else f"{failed}, and the ratio may be {limits.max_failure_ratio:g}",
        ),
        _check_time("p95", "p95", total.p95_ms, limits.max_p95_ms),
        _check_time("p99", "p99", total.p99_ms, limits.max_p99_ms),
        _check_time(
            "Longest stall",
            f"the longest stall, in '{printable(stalls.longest_action)}',",
            stalls.longest_ms,
            limits.max_stall_ms,
        ),
    ]
    if limits.max_paused_stall_ms != limits.max_stall_ms:
        name, subject = "Longest stall in a paused world", "the longest stall in a paused world"
        checks.append(_check_time(name, subject, stalls.longest_paused_ms, limits.max_paused_stall_ms))
    for key in limits.required:
        label = printable(LABELS.get(key, key))
        checks.append(_check_count(label.capitalize(), counts[key], f"there were no {label}"))
    return checks


def check_play(counts: Counter[str]) -> Check:
    return _check_count("Commands confirmed", counts["commands"], "nobody played: no command was confirmed")


def _check_count(name: str, count: int, breach: str) -> Check:
    return Check(name, f"{count:,}", "at least 1", None if count else breach)


def _check_time(name: str, subject: str, measured_ms: float, limit_ms: float) -> Check:
    measured, limit = round(measured_ms), f"{limit_ms:,.12g}"
    breach = None if measured <= limit_ms else f"{subject} was {measured:,} ms, and may be {limit}"
    return Check(name, f"{measured:,} ms", f"at most {limit} ms", breach)


def printable(text: object) -> str:
    """For a report that is sent on: short, on one line, and without what looks like a credential."""
    shown = _SECRET.sub(r"\g<kept>***", str(text)[: 4 * MAX_TEXT_CHARACTERS])
    return escape_controls(shown[:MAX_TEXT_CHARACTERS])


def describe_releases(releases: list[str]) -> str:
    return ", ".join(each or "not reported (0.1.0)" for each in releases) or "unknown: nobody logged in"


def describe(summary: Summary) -> str:
    rows = {"most users online": summary.peak_online} | summary.play
    if summary.load_cpu_us_per_user_s is not None:
        rows["load CPU, µs per user-second"] = summary.load_cpu_us_per_user_s
    lines = ["Play", *(f"{count:>10,}  {LABELS.get(key, key)}" for key, count in rows.items())]
    lines += [
        f"Users: {', '.join(f'{count:,} {name}' for name, count in summary.users.items()) or 'none'}",
        f"Server's version: {describe_releases(summary.server_releases)}",
        f"Longest stall: {summary.longest_stall_ms:,} ms",
    ]
    if summary.saturation:
        lines.append(f"WARNING: {summary.saturation}")
    lines.append(f"FAILED: {'; '.join(summary.breaches)}" if summary.breaches else "PASSED")
    return "\n".join(lines)
