"""What `tessera bench` prints for people."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from rich import box
from rich.table import Column, Table
from rich.text import Text

from loadtest.bench.options import Results
from loadtest.bench.suite import CaseResults
from loadtest.bench.targets import COST, Verdict
from loadtest.commands.output import plain_console, plain_table, results_table, right

ROWS = (
    ("players_held", "Players held", ",", "on one core"),
    ("unit_actions_per_s", "Unit actions", ",.0f", "a second of the core's time"),
    ("cpu_us_per_player_s", "Server CPU", ".1f", "µs per player-second"),
    ("cpu_us_per_login", "Server CPU", ".0f", "µs per login"),
    ("record_bytes_per_player_s", "Change records", ".1f", "bytes per player-second"),
    ("commit_bytes_per_player_s", "Sent to Redis", ".1f", "bytes per player-second"),
    ("payload_bytes_per_player_s", "Payload down", ".1f", "bytes per player-second"),
    ("packets_per_player_s", "Packets down", ".2f", "per player-second"),
    ("turn_p50_ms", "Turn p50", ".0f", "ms"),
    ("turn_p99_ms", "Turn p99", ".0f", "ms"),
    ("tick_p99_ms", "Shard tick p99", ".1f", "ms"),
    ("commit_p99_ms", "Commit p99", ".1f", "ms, on {file_system}"),
    ("playing_at_peak", "Playing at the peak", ",", "of whom {residents:,} stay"),
    ("ticks_per_s", "Ticks", ".1f", "a second"),
    ("late_tick_share", "Late ticks", ".1%", ""),
    ("late_ticks_by_cause", "Late in the shards, by cause", ",.0f", "ticks"),
    ("steps_per_s_by_player", "Steps a second, by player", ".2f", ""),
    ("turn_ms_by_player", "Mean turn in ms, by player", ".0f", ""),
    ("logins_queued", "Logins queued", ",", "each with a message"),
    ("logins_turned_away", "Logins turned away", ",", "each with a message"),
    ("recovery_s", "Recovery took", ".1f", "s"),
    ("recovery_p50_s", "  for the median player", ".1f", "s, of {players_recovered:,} who were not wrecks"),
    ("restart_s", "  for the process to start", ".1f", "s"),
    ("ticks_per_s_after", "Ticks afterwards", ".1f", "a second"),
    ("late_tick_share_after", "Late ticks afterwards", ".1%", ""),
    ("processes_alive", "Processes alive", ",", "which is all that were started"),
    ("active_units_per_player", "Active other units", ".1f", "per player"),
    ("deploys", "Deploys", ",", ""),
    ("blows", "Blows", ",", ""),
    ("kills", "Kills", ",", ""),
    ("deaths", "Deaths", ",", ""),
    ("logouts", "Logouts", ",", "and {logins:,} logins"),
    ("memory_mb", "Memory", ".1f", "MB"),
    ("memory_kb_per_player", "Memory per player", ".1f", "KB"),
    ("added_memory_kb_per_player", "  above an empty world", ".1f", "KB"),
    ("memory_mb_per_minute", "Memory's trend", "+.2f", "MB a minute, over the second half"),
    ("journal_entries", "Journals", ",", "entries, and at most {longest_journal:,} in one"),
    ("journal_entries_per_minute", "Journals' trend", "+.1f", "entries a minute, over the second half"),
    ("players_by_process", "Players, by shard", ",", ""),
    ("zones_transferred", "Zones transferred", ",", "in the window"),
    ("disconnects", "Disconnects", ",", ""),
    ("server_cpu_share", "Servers busy", ".1%", "of a core"),
    ("load_cpu_share", "Load busy", ".1%", "of a core"),
    ("start_s", "Starting took", ".1f", "s"),
    ("join_s", "Joining took", ".1f", "s"),
    ("isles_turns_per_s", "Isles turns", ".1f", "a second, in {matches:,} matches"),
)
CASE_COLUMNS = (
    ("payload_bytes_per_player_s", "B/s", "{:,.0f}"),
    ("packets_per_player_s", "packets/s", "{:.1f}"),
    ("commit_bytes_per_player_s", "commits, B/s", "{:,.0f}"),
    ("memory_mb", "MB", "{:,.0f}"),
    ("turn_p99_ms", "turn p99", "{:,.0f} ms"),
    ("late_tick_share", "late ticks", "{:.1%}"),
    ("load_cpu_share", "load busy", "{:.0%}"),
)
# What these cases are run for, and the table has no column for.
CASE_NOTES = {
    "recovery": "{recovery_s:.1f} s, and {recovery_p50_s:.1f} s for the median player, "
    "of which {restart_s:.1f} s to start the process",
    "crowd": "shard tick p99 of {tick_p99_ms:.1f} ms",
    "idle": "{server_cpu_share:.1%} of a core, and {memory_kb_per_player:.1f} KB for each player",
    "join": "all playing in {join_s:.1f} s, for {cpu_us_per_login:,.0f} µs each",
    "core": "{unit_actions_per_s:,.0f} unit actions a second",
}
SEARCH_ENDS = {
    "lateness": "the next size was too many",
    "load": "the next size was too many, but perhaps for the load generator",
    "runs": "the search ran out of runs, so it may hold more",
    "connections": "that is the gateway's max_connections, so it may hold more",
    "files": "the limit on open files allows no more, so it may hold more",
    "ports": "there are no more local ports, so it may hold more",
}
# Wider than any table, since a wrapped row is no Markdown.
TABLE_WIDTH = 200
WORST_COLUMNS = (
    ("cpu_ms", "CPU ms", ".2f"),
    ("committed_bytes", "Committed", ","),
    ("sent_bytes", "Sent", ","),
    ("store_requests", "Requests", ","),
    ("work", "Work", ","),
)
ROLES = ("gateway", "shard", "redis")
COLOURS = {"met": "green", "missed": "red", "void": "yellow", "scaled": "dim"}


def print_results(results: Results) -> None:
    console = plain_console()
    console.print(f"{results['workload']}: {', '.join(_conditions(results))}", soft_wrap=True)
    console.print(results_table(ROWS, results))
    if "trials" in results:
        console.print(_describe_search(results), soft_wrap=True)
    if "views_checked" in results:
        commands = ""
        if "commands_sent" in results:
            commands = (
                f"{results['commands_confirmed']:,} of {results['commands_sent']:,} commands confirmed, and "
            )
        console.print(
            f"Valid: {commands}{results['views_checked']} sampled views match the world.", soft_wrap=True
        )


def _conditions(results: Results) -> list[str]:
    forms = {
        "players": "{:,} players",
        "delivery": "{} delivery",
        "transport": "over {}",
        "seconds": "{:.0f} s",
    }
    conditions = [form.format(results[key]) for key, form in forms.items() if key in results]
    if results.get("held_rate") is False:
        conditions.append("behind 10 Hz, so its cost reads too low")
    if "pinned" in results:
        conditions.append("servers pinned to one core" if results["pinned"] else "not pinned")
    return conditions


def print_drawing(results: Results) -> None:
    _print_frame_rates(
        "draw: {units} units, {width}x{height}, {renderer}".format_map(results), results["views"]
    )
    if browser := results.get("browser"):
        _print_frame_rates("Chromium {version}, {renderer}".format_map(browser), browser["views"])
        paused = browser["paused_cpu_share"]
        plain_console().print(f"While time is paused, the whole browser takes {paused:.1%} of a core.")


def _print_frame_rates(title: str, views: Results) -> None:
    table = plain_table(
        "View", "Frames a second", "Median frame, ms", "p99 frame, ms", "Fewest units on screen"
    )
    for view, each in views.items():
        rates = (f"{each[key]:.1f}" for key in ("fps", "frame_p50_ms", "frame_p99_ms"))
        table.add_row(view, *rates, str(each["units_on_screen"]))
    plain_console().print(title, table)


def print_worst(results: Results) -> None:
    console = plain_console()
    console.print(f"worst: one command, as the median of {results['runs']}. Committed and sent are in bytes.")
    for part, cases in groupby(results["cases"], itemgetter("part")):
        columns = (right(header) for _, header, _ in WORST_COLUMNS)
        table = plain_table(Column(part, no_wrap=True), "", *columns)
        for case in cases:
            cells = (format(case[key], form) for key, _, form in WORST_COLUMNS)
            table.add_row(case["command"], case["situation"], *cells)
        console.print()
        console.print(table)


def print_suite(results: Mapping[str, CaseResults], verdicts: Sequence[Verdict], seconds: int) -> None:
    console = plain_console()
    console.width = TABLE_WIDTH
    console.print(f"Medians, over windows of {seconds} s. Rates are per player-second.")
    console.print(_cases_table(results))
    if verdicts:
        console.print(_targets_table(verdicts))
    for name, result in results.items():
        for note in _notes_on(name, result):
            console.print(f"{name}{note}", soft_wrap=True)


def _cases_table(results: Mapping[str, CaseResults]) -> Table:
    headers = ("runs", "players", "µs (gateway / shards / Redis)", *(header for _, header, _ in CASE_COLUMNS))
    table = Table("case", *map(right, headers), box=box.MARKDOWN)
    for name, result in results.items():
        if median := result.median:
            cells = (form.format(median[key]) if key in median else "" for key, _, form in CASE_COLUMNS)
            table.add_row(name, str(len(result.runs)), f"{median['players']:,.0f}", _cost(median), *cells)
        else:
            table.add_row(name, "0", "void")
    return table


def _cost(median: Results) -> str:
    if COST not in median:
        return ""
    if not (costs := median.get(f"{COST}_by_process")):
        return f"{median[COST]:.0f}"
    by_role = (sum(cost for name, cost in costs.items() if name.startswith(role)) for role in ROLES)
    return f"{median[COST]:.0f} ({' / '.join(f'{cost:.0f}' for cost in by_role)})"


def _targets_table(verdicts: Sequence[Verdict]) -> Table:
    table = Table("target", right("bound"), right("measured"), "result", box=box.MARKDOWN)
    for verdict in verdicts:
        target = verdict.target
        measured = "" if verdict.measured is None else target.form.format(verdict.measured)
        bound = f"{target.relation} {target.form.format(target.bound)}"
        table.add_row(target.title, bound, measured, Text(verdict.result, COLOURS[verdict.result]))
    return table


def _notes_on(name: str, result: CaseResults) -> Iterator[str]:
    if result.runs and name in CASE_NOTES:
        yield f": {CASE_NOTES[name].format_map(result.median)}."
    for run in result.runs:
        if "trials" in run:
            yield f": {_describe_search(run)}"
    if disconnects := sum(run.get("disconnects", 0) for run in result.runs):
        yield f": {disconnects:,} disconnects."
    if any(run.get("held_rate") is False for run in result.runs):
        yield " fell behind 10 Hz in some runs, where its cost reads too low."
    for reason, times in Counter(result.failures).items():
        yield f", {times} of {len(result.runs) + len(result.failures)} runs: {reason}"


def _describe_search(results: Results) -> str:
    trials = (
        "\n  {players:,}: {late_tick_share:.1%} late, turn p99 {turn_p99_ms:,.0f} ms, "
        "servers {server_cpu_share:.0%} busy, load {load_cpu_share:.0%}".format_map(trial)
        for trial in results["trials"]
    )
    return f"{results['players_held']:,} held; {SEARCH_ENDS[results['ended_by']]}.{''.join(trials)}"
