"""The HTML report: one file, with no scripts, that loads nothing."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise
from typing import NamedTuple

import jinja2

from loadtest.users.summary import LABELS, Summary, describe_releases

# A worker reports every 3 s, so a rate over less would be jagged.
RATE_WINDOW_S = 3
MAX_POINTS = 300

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("loadtest.users", ""),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["number"] = "{:,.0f}".format


class Sample(NamedTuple):
    """The counts are those so far, and the percentiles those of the last 10 s."""

    at_s: float
    users: int
    requests: int
    failures: int
    p50_ms: float
    p99_ms: float


@dataclass(frozen=True)
class Setup:
    host: str
    shape: str
    think: float
    started_at: float


@dataclass(frozen=True)
class Chart:
    title: str
    top: int
    lines: dict[str, str]
    """Each one's points, from 0 to 100 both ways."""


def render(summary: Summary, setup: Setup, samples: list[Sample], *, is_running: bool = False) -> str:
    return _TEMPLATES.get_template("report.html").render(
        summary=summary,
        setup=setup,
        verdict="STILL RUNNING" if is_running else "FAILED" if summary.breaches else "PASSED",
        version=describe_releases(summary.server_releases),
        started=datetime.fromtimestamp(setup.started_at, UTC).strftime("%Y-%m-%d %H:%M:%S UTC"),
        length_s=samples[-1].at_s if samples else 0,
        charts=_charts(samples) if samples else [],
        labels=LABELS,
    )


def _charts(samples: list[Sample]) -> list[Chart]:
    size = max(RATE_WINDOW_S, math.ceil(len(samples) / MAX_POINTS))
    # Counted from the end, so that no short group makes a spike in a rate.
    groups = [samples[max(end - size, 0) : end] for end in range(len(samples), 0, -size)][::-1]
    ends = [group[-1] for group in groups]
    spans = list(pairwise([Sample(0, 0, 0, 0, 0, 0), *ends]))

    def peaks(field: str) -> list[float]:
        return [max(getattr(each, field) for each in group) for group in groups]

    def rates(field: str) -> list[float]:
        return [max(getattr(b, field) - getattr(a, field), 0) / (b.at_s - a.at_s) for a, b in spans]

    def chart(title: str, lines: dict[str, list[float]]) -> Chart:
        top = _round_up(max(map(max, lines.values())))
        xs = [0, *(100 * each.at_s / ends[-1].at_s for each in ends)]
        points = {
            name: " ".join(f"{x:.1f},{100 - 100 * y / top:.1f}" for x, y in zip(xs, [0, *ys], strict=True))
            for name, ys in lines.items()
        }
        return Chart(title, top, points)

    return [
        chart("Response time over the last 10 s, in ms", {"median": peaks("p50_ms"), "p99": peaks("p99_ms")}),
        chart("Requests a second", {"all": rates("requests"), "failed": rates("failures")}),
        chart("Users", {"users": peaks("users")}),
    ]


def _round_up(value: float) -> int:
    """To an even number of one or two digits and zeros, so that the axis's middle is round too."""
    step: int = 2 * 10 ** max(len(str(int(value))) - 2, 0)
    return step * (int(value // step) + 1)
