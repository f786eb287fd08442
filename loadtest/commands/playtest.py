"""`tessera playtest`."""

import contextlib
import json
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from clients.python_bot.pilots.tactics import Doctrine
from loadtest.bench.options import Results
from loadtest.commands.output import show, with_progress_bar
from loadtest.playtest import duels, isles
from loadtest.playtest.run import Playtest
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
    with open_empty(find_redis()) as url, contextlib.closing(BlockingConnection(url)) as connection:
        results = Playtest(connection, plan, content, doctrine).run()
    show(results, as_json, _print_quests)
    if results["failure"]:
        raise CommandError(f"with seed {plan.seed}, {results['failure']}")


def playtest_isles(matches: int, seed: int, as_json: bool) -> None:
    played = isles.play_all(isles.pairings(matches, seed))
    show(isles.summarise(with_progress_bar(played, "Playing", matches, quiet=as_json)), as_json, _print_races)


def playtest_duels(settings: Any, as_json: bool) -> None:
    results = duels.Duels(load_content(settings.content))
    if as_json:
        print(json.dumps(results.as_json()))
        return
    table = _table(f"unit, level {duels.LEVEL}", "price", "alone", "equal price", "cheapest to beat it")
    for unit_type, price in results.prices.items():
        records = ("{}-{}".format(*results.record(unit_type, in_squads=each)) for each in (False, True))
        table.add_row(
            str(unit_type), str(price), *records, str(results.cheapest_counter(unit_type) or "none")
        )
    Console(width=110).print(table)
    print("Records are wins-losses: one against one, and in squads that cost the same.")


def _print_quests(results: Results) -> None:
    table = _table("quest", "turns", "in fights", "damage", "deaths", "level", "credits")
    for quest in results["quests"]:
        table.add_row(*map(str, quest.values()))
    Console(markup=False).print(table)
    print(
        "Seed {seed}: {quests_done} of {quests_total} quests.\n"
        "Turns: {turns:,}, in {minutes:.0f} minutes of game time.\n"
        "With an enemy near: {fight_turn_share:.0%} of them.\n"
        "Deaths: {deaths}. Kills: {kills}. Damage taken: {damage_taken:,}.\n"
        "Deployments: {deployments}. Collected: {collections}. Lost: {units_lost}.".format(
            **results, minutes=results["game_s"] / 60
        )
    )


def _print_races(results: Results) -> None:
    print(f"{'race':<12}{'played':>7}{'won':>6}")
    for race, rate in sorted(results["win_rate"].items(), key=lambda entry: -entry[1]):
        print(f"{race:<12}{results['played'][race]:>7}{rate:>6.0%}")
    print(
        "{finished} of {matches} matches finished: {by_conquest} by conquest, {draws} drawn\n"
        "Median length {median_turns:g} turns; four in five took from "
        "{turns_10th_percentile} to {turns_90th_percentile}".format_map(results)
    )


def _table(first: str, *others: str) -> Table:
    return Table(
        first, *(Column(each, justify="right") for each in others), box=box.SIMPLE_HEAD, show_edge=False
    )
