"""Draws a suite's cost and latency against its players."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, StrMethodFormatter

from loadtest.bench.suite import CaseResults

# A label, the cases along its line, a colour and a marker.
SERIES = (
    ("play, paced", ("play-2500", "play", "play-capacity"), "#009e73", "D"),
    ("play, strict", ("play-strict",), "#7fceb9", "s"),
    ("play, 4 shards", ("play-shards",), "#009e73", "+"),
    ("walk, paced", ("walk-1k", "walk-2k", "walk-10k", "walk-15k", "walk-capacity"), "#0072b2", "o"),
    ("walk, strict", ("walk-strict",), "#56b4e9", "s"),
    ("walk, WebSocket", ("walk-ws",), "#0072b2", "x"),
    ("walk, TLS", ("walk-tls",), "#cc79a7", "1"),
    ("walk, wss", ("walk-wss",), "#cc79a7", "2"),
    ("walk, 4 shards", ("walk-shards",), "#0072b2", "+"),
    ("Colyseus, StateView", ("stateview",), "#d55e00", "^"),
    ("Colyseus, hand-packed", ("handpacked",), "#e69f00", "v"),
    ("Floor: C and epoll", ("floor",), "#555555", "_"),
)
PANELS = (
    ("cpu_us_per_player_s", "Cost", "µs of server CPU per player-second"),
    ("turn_p99_ms", "Turn latency", "p99 from due to confirmed, ms"),
)


def save_plot(results: Mapping[str, CaseResults], path: Path) -> None:
    figure = Figure(figsize=(10, 4.6), dpi=130, layout="constrained")
    panels = figure.subplots(1, 2, sharex=True)
    for axes, (key, title, unit) in zip(panels, PANELS, strict=True):
        for label, cases, colour, marker in SERIES:
            found = [results[case] for case in cases if case in results and key in results[case].median]
            if not found:
                continue
            found.sort(key=lambda each: each.median["players"])
            players = [each.median["players"] for each in found]
            axes.plot(
                players,
                [each.median[key] for each in found],
                marker=marker,
                color=colour,
                linestyle="-" if len(cases) > 1 else "",
                markersize=8,
                label=label,
            )
            spans = [[run[key] for run in each.runs] for each in found]
            axes.vlines(players, [*map(min, spans)], [*map(max, spans)], colors=colour, alpha=0.4)
        axes.set(title=title, xlabel="Players", ylabel=unit)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    cost, latency = panels
    cost.set(xlim=(0, None), ylim=(0, 1.05 * cost.get_ylim()[1]))
    # A case that falls behind would flatten all the others.
    latency.set_yscale("log")
    latency.yaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
    latency.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    latency.minorticks_off()
    title = "Marks are medians, and bars span the runs"
    figure.legend(
        *cost.get_legend_handles_labels(),
        loc="outside lower center",
        ncols=4,
        frameon=False,
        title=title,
    )
    figure.savefig(path)
