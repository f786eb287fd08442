"""`tessera playtest`."""

import contextlib
import json
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from clients.python_bot.pilots.tactics import Doctrine
from loadtest.commands.output import tell
from loadtest.playtest import duels
from loadtest.playtest.run import Playtest, PlaytestReport
from protocol.common.cli import CommandError
from shard.games.greed.content import load_content
from shard.games.greed.startup import make_checked_land, propose_plan
from store.backup.snapshot import open_empty
from store.client.connections import BlockingConnection
from store.local.redis_program import find_redis


def playtest_greed(settings: Any, doctrine: Doctrine, as_json: bool) -> None:
    content = load_content(settings.content)
    plan = propose_plan(settings.model_copy(update={"seed": settings.seed or 0, "terrain": "wild"}))
    make_checked_land(plan, content)  # So that content that does not fit is reported in one line.
    program = find_redis(tell)
    with open_empty(program) as url, contextlib.closing(BlockingConnection(url)) as connection:
        report = Playtest(connection, plan, content, doctrine).run()
    if as_json:
        print(json.dumps(report.as_json()))
    else:
        _print_report(report)
    if report.failure:
        raise CommandError(f"with seed {report.seed}, {report.failure}")


def playtest_duels(settings: Any, as_json: bool) -> None:
    results = duels.Duels(load_content(settings.content))
    if as_json:
        print(json.dumps(results.as_json()))
        return
    table = _table(f"unit, level {duels.LEVEL}", "price", "alone", "equal price", "cheapest to beat it")
    for unit_type, price in results.prices.items():
        records = (
            f"{len(duels.wins(margins, unit_type))}-{len(duels.losses(margins, unit_type))}"
            for margins in (results.at_equal_level, results.at_equal_price)
        )
        table.add_row(
            str(unit_type), str(price), *records, str(results.cheapest_counter(unit_type) or "none")
        )
    Console(width=110).print(table)
    print("Records are wins-losses: one against one, and in squads that cost the same.")


def _print_report(report: PlaytestReport) -> None:
    stats = report.stats
    table = _table("quest", "turns", "deaths", "level", "credits")
    for quest in stats.quests:
        table.add_row(quest.title, *map(str, (quest.turns, quest.deaths, quest.level, quest.credits)))
    Console(markup=False).print(table)
    print(
        f"Seed {report.seed}: {report.quests_done} of {report.quests_total} quests.\n"
        f"Turns: {stats.turns:,}, in {report.game_s / 60:.0f} minutes of game time.\n"
        f"Deaths: {report.deaths}. Kills: {stats.kills}.\n"
        f"Deployments: {stats.deployments}. Collected: {stats.collections}. Lost: {stats.units_lost}."
    )


def _table(first: str, *others: str) -> Table:
    return Table(
        first, *(Column(each, justify="right") for each in others), box=box.SIMPLE_HEAD, show_edge=False
    )
