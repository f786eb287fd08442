"""`tessera audit`."""

import contextlib
import json
from collections import Counter
from itertools import chain, islice, zip_longest

from protocol.text import escape_controls
from shard.admin.repair import examine
from shard.plugins.audit import Findings, Problem
from shard.plugins.registry import installed_games
from store.backup.backup_keys import scan
from store.client.addresses import split_url
from store.client.connections import BlockingConnection
from store.client.replies import describe_no_world
from store.errors import StoreError
from store.local.saved_world import DamagedLog
from store.world import identity, migration
from tessera.admin.snapshots import open_copy
from tessera.connect import check_release, redis_url
from tessera.limits import MAX_SHOWN_PROBLEMS
from tessera.settings import Settings


def audit_world(settings: Settings) -> Findings:
    with contextlib.ExitStack() as held:
        try:
            copy = open_copy(settings, held)
        except DamagedLog as error:
            return Findings([Problem("log", str(error))])
        # No world, or one of another release, is a failure of the command and no finding.
        if next(scan(copy.client), None) is None:
            raise StoreError(describe_no_world(split_url(redis_url(settings))[1].prefix))
        return audit_copy(copy)


def audit_copy(copy: BlockingConnection) -> Findings:
    """It migrates an old one first."""
    world = check_release(copy, accept_old=True)
    if world.is_old:
        migration.migrate_copy(copy.client)
    elif world.format is not None:
        identity.check_format(world.format)  # which refuses a half restored one
    return examine(copy, installed_games().values())


def verdict_of(result: Findings) -> dict[str, object]:
    """For --json."""
    problems = [problem._asdict() for problem in result.problems]
    return {"sound": not problems, "problems": problems, "unchecked": result.unchecked}


def describe_unchecked(game: str) -> str:
    cause = "has no audit" if game in installed_games() else "is not installed"
    return escape_controls(f"the game {game} {cause}, so only the checksums of its data are checked")


def print_audit(result: Findings, as_json: bool) -> None:
    if as_json:
        print(json.dumps(verdict_of(result) | {"counts": result.counts}))
        return
    if result.counts:
        print("Checked", ", ".join(f"{name}: {count}" for name, count in result.counts.items()))
    print_verdict(result)


def print_verdict(result: Findings) -> None:
    for game in result.unchecked:
        print(f"Not audited: {describe_unchecked(game)}.")
    if not (problems := result.problems):
        print("What could be checked is sound." if result.unchecked else "The world is sound.")
        return
    for problem in _some_of_each_kind(problems):
        # Damaged data may hold anything, such as a terminal's control codes.
        print(f"  {problem.kind}:", escape_controls(problem.text))
    total = len(problems)
    if total > MAX_SHOWN_PROBLEMS:
        print(f"  and {total - MAX_SHOWN_PROBLEMS} more, which --json lists")
    kinds = ", ".join(f"{kind}: {n}" for kind, n in Counter(each.kind for each in problems).items())
    print(f"The world is NOT sound: {total} problem{'s' if total > 1 else ''} ({kinds}).")


def _some_of_each_kind(problems: list[Problem]) -> list[Problem]:
    by_kind: dict[str, list[Problem]] = {}
    for problem in problems:
        by_kind.setdefault(problem.kind, []).append(problem)
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_kind.values())))
    return sorted(islice(in_turn, MAX_SHOWN_PROBLEMS), key=lambda problem: problem.kind)
