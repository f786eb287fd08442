"""`tessera status`."""

import time
from dataclasses import asdict
from typing import Any

from core_ext.engine.engine import ZONE_SIDE
from shard.grid.zone_ids import corner_of
from shard.plugins.registry import installed_games
from store.accounts.door import read_door
from store.accounts.logins import ENTRY_ZONE
from store.backup.last_backup import read_last_backup
from store.client.connections import BlockingConnection
from store.dates import describe_time
from store.world import census, presence
from tessera.connect import stored_games
from tessera.release import RELEASE


def _games_with_land() -> list[str]:
    return [game for game, plugin in installed_games().items() if plugin.has_land]


def read_status(connection: BlockingConnection) -> dict[str, Any]:
    overviews = {game: connection.call(presence.overview(game)) for game in stored_games(connection)}
    overview = next(iter(overviews.values()))  # Each has the processes of all.
    redis = presence.Process("redis", "redis", connection.server_pid(), None)
    corners = sorted(
        (corner_of(zone), shard)
        for game in overviews.keys() & _games_with_land()
        for zone, shard in overviews[game].owners.items()
        if zone != ENTRY_ZONE
    )
    hashes = {game: connection.call(census.take_census(game, 0)).content for game in overviews}
    return {
        "release": RELEASE,
        "content": {game: digest for game, digest in hashes.items() if digest},
        "door": connection.call(read_door()).state(int(time.time())),
        "last_backup_s": connection.call(read_last_backup()),
        "players": sum(each.players for each in overviews.values()),
        "processes": [asdict(process) for process in (*overview.processes, redis)],
        "zones": [{"x": x, "y": y, "size": ZONE_SIDE, "shard": shard} for (x, y), shard in corners],
        "ops_url": next(((ops.metrics_url or "").removesuffix("metrics") for ops in overview.ops), None),
    }


def print_status(status: dict[str, Any]) -> None:
    # Here, since scripts ask often, and for JSON.
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table("role", "id", "game", "release", "pid", "zones", "metrics", box=None, pad_edge=False)
    for process in status["processes"]:
        zones = sum(zone["shard"] == process["id"] for zone in status["zones"])
        table.add_row(
            process["role"],
            Text(process["id"]),
            Text(process["game"] or ""),
            Text(process["release"] or ""),
            str(process["pid"]),
            str(zones) if process["game"] in _games_with_land() else "",
            Text(process["metrics_url"] or ""),
        )
    console = Console(highlight=False)
    console.print(f"Players online: {status['players']}")
    if status["door"] != "open":
        console.print(f"The door is {status['door']}: see 'tessera admin door status'")
    for game, digest in status["content"].items():
        console.print(Text(f"Content of {game}: {digest}"))
    console.print(
        f"Last backup: {describe_time(status['last_backup_s']) if status['last_backup_s'] else 'none'}"
    )
    if status["ops_url"]:
        console.print(Text(f"Ops page: {status['ops_url']}"), soft_wrap=True)
    console.print(table)
