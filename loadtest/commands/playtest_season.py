"""`tessera playtest season`."""

import contextlib
from typing import Any

from loadtest.bench.options import Results
from loadtest.commands.output import plain_console, plain_table, progress, right, show
from loadtest.playtest.season import SeasonPlaytest
from loadtest.playtest.season_world import SeasonWorld
from protocol.common.cli import CommandError
from shard.games.greed.content import load_content
from shard.games.greed.startup import make_checked_land, propose_plan
from store.backup.snapshot import open_empty
from store.client.connections import BlockingConnection
from store.local.redis_program import find_redis

COLUMNS = "level", "points", "credits at start", "fewest", "at end"


def playtest_season(settings: Any, players: int, as_json: bool) -> None:
    content = load_content(settings.content)
    if content.holdings is None:
        raise CommandError("this content has no holdings, and so no seasons")
    plan = propose_plan(settings.model_copy(update={"seed": settings.seed or 0, "terrain": "wild"}))
    land = make_checked_land(plan, content)
    with open_empty(find_redis()) as url, contextlib.closing(BlockingConnection(url)) as connection:
        world = SeasonWorld(connection, plan, content, land)
        results = SeasonPlaytest(world, content.holdings, players).run(progress(quiet=as_json))
    show(results, as_json, _print_season)
    if results["failure"]:
        raise CommandError(f"with seed {plan.seed}, {results['failure']}")


def _print_season(results: Results) -> None:
    table = plain_table("player", "habit", *map(right, COLUMNS))
    for row in results["standings"]:
        table.add_row(*map(str, row.values()))
    plain_console().print(table)
    print(
        "Seed {seed}: {players_who_held} of {players} players held some of {holdings} holdings.\n"
        "Raids: {raids}, of which {failed_raid_share:.0%} failed. Captures: {captures}.\n"
        "The leader has {top_share:.0%} of {points:,} points.\n"
        "Of {rich_players} rich players, {rich_who_ran_short} ran short. On average they began with "
        "{rich_credits_at_start:,} credits, fell to {rich_fewest_credits:,}, "
        "and ended with {rich_credits_at_end:,}.".format_map(results)
    )
