"""`tessera bench`."""

import json
import sys
from dataclasses import asdict

from rich.console import Console
from rich.table import Table

from loadtest.errors import LoadError
from loadtest.walk import Walk, WalkResult, run_walk
from tessera.errors import CommandError
from tessera.settings import Settings


def bench_walk(
    settings: Settings, players: int, seconds: int, matches: int, match_turn_s: int, as_json: bool
) -> None:
    walk = Walk(players, settings.delivery, settings.shards, seconds, matches, match_turn_s)
    try:
        result = run_walk(walk, _ignore if as_json else _tell)
    except LoadError as error:
        raise CommandError(str(error)) from error
    if as_json:
        print(json.dumps(asdict(result)))
    else:
        print_result(result)


def _tell(message: str) -> None:
    print(f"{message}...", file=sys.stderr)


def _ignore(message: str) -> None:
    """A script that asks for JSON finds the one line of a failure on standard error, and nothing else."""


def print_result(result: WalkResult) -> None:
    table = Table(box=None, pad_edge=False, show_header=False)
    table.add_column()
    table.add_column(justify="right")
    table.add_column()
    table.add_row("Server CPU", f"{result.cpu_us_per_player_s:.1f}", "µs per player-second")
    for name, cost in result.cpu_us_per_player_s_by_process.items():
        table.add_row(f"  {name}", f"{cost:.1f}")
    table.add_row("Payload down", f"{result.payload_bytes_per_player_s:.1f}", "bytes per player-second")
    table.add_row("Packets down", f"{result.packets_per_player_s:.2f}", "per player-second")
    table.add_row("Turn p50", f"{result.turn_p50_ms:.0f}", "ms")
    table.add_row("Turn p99", f"{result.turn_p99_ms:.0f}", "ms")
    table.add_row("Shard tick p99", f"{result.tick_p99_ms:.1f}", "ms")
    table.add_row("Commit p99", f"{result.commit_p99_ms:.1f}", f"ms, on {result.file_system}")
    table.add_row("Late ticks", f"{100 * result.late_tick_share:.1f}", "%")
    table.add_row("Disconnects", str(result.disconnects))
    table.add_row("Servers busy", f"{100 * result.server_cpu_share:.0f}", "% of a core")
    table.add_row("Load busy", f"{100 * result.load_cpu_share:.0f}", "% of a core")
    table.add_row("Joining took", f"{result.join_s:.1f}", "s")
    if result.matches:
        table.add_row(
            "Isles turns", f"{result.isles_turns_per_s:.1f}", f"a second, in {result.matches:,} matches"
        )
    pinning = "servers pinned to one core" if result.pinned else "not pinned"
    console = Console(highlight=False)
    console.print(
        f"{result.workload}: {result.players:,} players, {result.delivery} delivery, "
        f"{result.seconds:.0f} s, {pinning}"
    )
    console.print(table)
    console.print(
        f"Valid: {result.moves_confirmed:,} of {result.moves_sent:,} moves confirmed, "
        f"and {result.views_checked} sampled views match the world."
    )
