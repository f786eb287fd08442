"""`tessera audit`."""

import contextlib
import json
from collections import Counter
from itertools import chain, islice, zip_longest

from protocol import isles
from shard.games.greed.audit import Audit, Problem, audit
from shard.games.greed.versions import check_generator
from shard.games.greed.world import NAME, WorldPlan
from shard.games.isles.audit import audit as audit_isles
from shard.games.isles.content import load_content as load_isles_content
from store import world
from store.errors import StoreError
from store.inventory import Inventory
from tessera.check import read_stored_content
from tessera.copies import open_copy
from tessera.settings import Settings

MAX_SHOWN_PROBLEMS = 20


def audit_world(settings: Settings) -> Audit:
    with contextlib.ExitStack() as held:
        copy = open_copy(settings, held)
        stored_plan = copy.call(world.read_game(NAME))
        check_generator(stored_plan)
        try:
            plan, content = WorldPlan.decode(stored_plan), read_stored_content(copy)
        except StoreError as error:
            return Audit([Problem("unreadable", str(error))])
        result = audit(Inventory(copy.client, NAME), plan, content)
        problems, counts = audit_isles(Inventory(copy.client, isles.NAME), load_isles_content())
        result.problems += [Problem(kind, f"in Isles, {text}") for kind, text in problems]
        result.counts |= counts
        return result


def print_audit(result: Audit, as_json: bool) -> None:
    if as_json:
        problems = [problem._asdict() for problem in result.problems]
        print(json.dumps({"sound": not problems, "problems": problems, "counts": result.counts}))
        return
    if result.counts:
        print("Checked", ", ".join(f"{name}: {count}" for name, count in result.counts.items()))
    if not result.problems:
        print("The world is sound.")
        return
    for problem in _some_of_each_kind(result.problems):
        # Damaged data may hold anything, such as a terminal's control codes.
        print(f"  {problem.kind}:", "".join(each if each.isprintable() else "?" for each in problem.text))
    total = len(result.problems)
    if total > MAX_SHOWN_PROBLEMS:
        print(f"  and {total - MAX_SHOWN_PROBLEMS} more, which --json lists")
    kinds = ", ".join(f"{kind}: {n}" for kind, n in Counter(each.kind for each in result.problems).items())
    print(f"The world is NOT sound: {total} problem{'s' if total > 1 else ''} ({kinds}).")


def _some_of_each_kind(problems: list[Problem]) -> list[Problem]:
    by_kind: dict[str, list[Problem]] = {}
    for problem in problems:
        by_kind.setdefault(problem.kind, []).append(problem)
    in_turn = filter(None, chain.from_iterable(zip_longest(*by_kind.values())))
    return sorted(islice(in_turn, MAX_SHOWN_PROBLEMS), key=lambda problem: problem.kind)
