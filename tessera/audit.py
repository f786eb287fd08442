"""`tessera audit`."""

import contextlib
import fcntl
import json
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path

from protocol import isles
from shard.games.greed.audit import Audit, Problem, audit
from shard.games.greed.world import NAME, WorldPlan
from shard.games.isles.audit import audit as audit_isles
from shard.games.isles.content import load_content as load_isles_content
from store import snapshot, world
from store.connections import BlockingConnection
from store.errors import StoreError
from store.inventory import Inventory
from store.redis_program import find_redis
from tessera import finding
from tessera.check import read_content
from tessera.errors import CommandError
from tessera.settings import Settings

MAX_SHOWN_PROBLEMS = 20


def audit_world(settings: Settings) -> Audit:
    content = read_content(settings.content)
    with contextlib.ExitStack() as held:
        copy = _open_copy(settings, held)
        stored_plan = copy.call(world.read_game(NAME))
        try:
            plan = WorldPlan.decode(stored_plan)
        except StoreError as error:
            return Audit([Problem("unreadable", str(error))])
        result = audit(Inventory(copy.client, NAME), plan, content)
        problems, counts = audit_isles(Inventory(copy.client, isles.NAME), load_isles_content())
        result.problems += [Problem(kind, f"in Isles, {text}") for kind, text in problems]
        result.counts |= counts
        return result


def _open_copy(settings: Settings, held: contextlib.ExitStack) -> BlockingConnection:
    try:
        live = finding.connect(settings)
    except CommandError:
        if settings.redis or not snapshot.has_saved_files(settings.data):
            raise
        program = _redis_program()
        with _kept_stopped(settings.data):
            return held.enter_context(snapshot.open_saved_files(settings.data, program))
    with contextlib.closing(live):
        return held.enter_context(snapshot.open_snapshot(live.client, _redis_program()))


def _redis_program() -> Path:
    return find_redis(lambda news: print(news, file=sys.stderr))


@contextlib.contextmanager
def _kept_stopped(data: Path) -> Iterator[None]:
    """Shares the lock that `tessera up` takes for itself, and writes nothing."""
    with contextlib.ExitStack() as held:
        try:
            fcntl.flock(held.enter_context((data / "lock").open("rb")), fcntl.LOCK_SH | fcntl.LOCK_NB)
        except FileNotFoundError:
            pass
        except BlockingIOError:
            raise CommandError(
                f"the world in {data} is running, but its Redis does not answer: try again in a moment"
            ) from None
        except OSError as error:
            raise CommandError(f"cannot tell whether the world in {data} runs: {error.strerror}") from error
        yield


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
