"""What `tessera bench` prints for people."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from operator import itemgetter

from rich.table import Column
from rich.text import Text

from loadtest.bench.options import Results
from loadtest.bench.suite import CaseResults
from loadtest.bench.targets import Verdict
from loadtest.commands.output import plain_console, plain_table, results_table, right

ROWS = (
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
    ("players", "Players", ","),
    ("cpu_us_per_player_s", "µs", ".1f"),
    ("payload_bytes_per_player_s", "B/s", ".0f"),
    ("packets_per_player_s", "Pkt/s", ".1f"),
    ("turn_p99_ms", "p99 ms", ".0f"),
    ("late_tick_share", "Late", ".1%"),
)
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
    table = plain_table(
        "View", "Frames a second", "Median frame, ms", "p99 frame, ms", "Fewest units on screen"
    )
    for view, each in results["views"].items():
        rates = (f"{each[key]:.1f}" for key in ("fps", "frame_p50_ms", "frame_p99_ms"))
        table.add_row(view, *rates, str(each["units_on_screen"]))
    plain_console().print("draw: {units} units, {width}x{height}, {renderer}".format_map(results), table)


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


def print_suite(
    results: Mapping[str, CaseResults], verdicts: Sequence[Verdict], runs: int, seconds: int
) -> None:
    console = plain_console()
    console.print(f"Medians of {runs} run{'s' * (runs > 1)} of {seconds} s. Rates are per player-second.\n")
    columns = (right(header) for _, header, _ in CASE_COLUMNS)
    cases = plain_table("Case", *columns, right("Gate/shard/Redis"))
    for name, result in results.items():
        median = result.median
        cells = [format(median[key], form) if key in median else "" for key, _, form in CASE_COLUMNS]
        cases.add_row(name, *(cells if median else ["void"]), *([_shares(median)] if median else []))
    console.print(cases)
    if verdicts:
        targets = plain_table("Target", right("Measured"), right("Bound"), "Result")
        for verdict in verdicts:
            target = verdict.target
            measured = "" if verdict.measured is None else target.form.format(verdict.measured)
            bound = f"{target.relation} {target.form.format(target.bound)}"
            targets.add_row(target.title, measured, bound, Text(verdict.result, COLOURS[verdict.result]))
        console.print()
        console.print(targets)
    for name, result in results.items():
        if any(run.get("held_rate") is False for run in result.runs):
            console.print(f"{name} fell behind 10 Hz in some runs, where its cost reads too low.")
        for reason, times in Counter(result.failures).items():
            console.print(f"{name}, {times} of {runs} runs: {reason}", soft_wrap=True)


def _shares(median: Results) -> str:
    costs = median.get("cpu_us_per_player_s_by_process") or median.get("cpu_us_per_login_by_process")
    if not costs:
        return ""
    by_role = [sum(cost for name, cost in costs.items() if name.startswith(role)) for role in ROLES]
    return "/".join(f"{100 * cost / sum(by_role):.0f}" for cost in by_role) + "%"
