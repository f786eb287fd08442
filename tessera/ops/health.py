"""Judges a world as its players would. A problem is bad while any of them is held up, or may be."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from gateway.hold_ups import Reason
from protocol.limits import SILENCE_TIMEOUT_MS
from shard.plugins.registry import installed_games
from tessera.ops.observation import Observation, Server

MAX_NAMED = 3

_WHY = {
    Reason.REDIS: "waiting for Redis",
    Reason.QUEUE: "waiting to log in",
    Reason.NO_SHARD: "with no shard for their zone",
    Reason.LINK: "cut off from {}",
    Reason.SHARD_PAUSED: "while {} waits for Redis",
    Reason.ATTACHING: "waiting for {} to let them in",
}


class Problem(NamedTuple):
    tone: Literal["bad", "wary"]
    text: str
    subject: str | None = None
    """The same for as long as it lasts. One that has a subject makes an event as it begins and ends."""
    is_over: bool = False
    """It is still shown, so that a short one is not missed."""


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def judge(seen: Observation, *, has_public_urls: bool) -> list[Problem]:
    """The likeliest cause comes first."""
    problems = [
        *([Problem("bad", seen.store_error)] if seen.store_error else []),
        *_missing_servers(seen),
        *_failing_servers(seen),
        *_failing_probes(seen),
        *_failing_addresses(seen),
        *_hold_ups(seen),
        *_warnings(seen, has_public_urls),
    ]
    return sorted(problems, key=lambda problem: problem.tone != "bad")


def _names(ids: Iterable[str]) -> str:
    names = sorted(ids)
    more = f" and {len(names) - MAX_NAMED} more" if len(names) > MAX_NAMED else ""
    return ", ".join(names[:MAX_NAMED]) + more


def _subject(servers: list[Server]) -> str:
    return f"{_names(server.id for server in servers)} {'is' if len(servers) == 1 else 'are'}"


def _in_state(seen: Observation, state: str, role: str | None = None) -> list[Server]:
    return [each for each in seen.servers.values() if each.state == state and role in (None, each.role)]


def _job(game: str | None) -> str:
    plugin = installed_games().get(game or "")
    return f"{(plugin and plugin.title) or game} shard" if game else "gateway"


def _missing_servers(seen: Observation) -> Iterator[Problem]:
    waiting = sum(not zone.is_served for zone in seen.zones.values())
    if waiting and (dead := _in_state(seen, "dead", "shard")):
        yield Problem("bad", f"{_subject(dead)} dead: no owner for {counted(waiting, 'zone')}")
    servers = seen.servers.values()
    needed = [_job(seen.mapped_game)] if seen.mapped_game else []
    if not (needed or any(server.game for server in servers)):
        needed.append("shard")
    filled = {_job(server.game) for server in servers if server.state != "dead"}
    for job in dict.fromkeys([*needed, "gateway", *(_job(server.game) for server in servers)]):
        if job not in filled:
            yield Problem("bad", f"No {job} is running", f"the lack of a {job}")


def _failing_servers(seen: Observation) -> Iterator[Problem]:
    if paused := _in_state(seen, "paused"):
        yield Problem("bad", f"{_subject(paused)} paused, waiting for Redis")
    for gateway in _in_state(seen, "silent", "gateway"):
        yield Problem("bad", f"{gateway.id} does not answer at {gateway.metrics_url}")
    for name, players in seen.dropped.items():
        yield Problem("bad", f"{name} has dropped {counted(players, 'player')}", f"the loss of {name}", True)
    for name, stats in seen.gateways.items():
        if stats.is_full:
            yield Problem("bad", f"{name} is full, and refuses newcomers", f"the refusals at {name}")


def _failing_probes(seen: Observation) -> Iterator[Problem]:
    faults: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for gateway, results in seen.probes.items():
        if results is None:
            yield Problem("bad", f"{gateway} is stuck, and answers no probe", f"the stall of {gateway}")
        for result in results or ():
            if result.fault:
                faults[result.shard][gateway] = result.fault
    for shard, by_gateway in sorted(faults.items()):
        names = _names(by_gateway)
        yield Problem("bad", f"{names} {by_gateway[min(by_gateway)]}", f"the break from {names} to {shard}")


def _failing_addresses(seen: Observation) -> Iterator[Problem]:
    for url, fault, gateways in seen.addresses:
        if fault:
            yield Problem("bad", f"Players cannot connect to {url}: {fault}", f"the outage of {url}")
            continue
        for name, silent_s in gateways.items():
            if silent_s is not None:
                # By then even a client that nothing cuts off has given up, and reconnected.
                tone: Literal["bad", "wary"] = "bad" if silent_s < SILENCE_TIMEOUT_MS / 1000 else "wary"
                yield Problem(tone, f"{url} no longer leads to {name}", f"the break from {url} to {name}")


def _hold_ups(seen: Observation) -> Iterator[Problem]:
    for name, stats in seen.gateways.items():
        for each in stats.held_up:
            players = each.players or each.peak
            verb = ("is", "are", "was", "were")[(players != 1) + 2 * (not each.players)]
            why = _WHY[each.reason].format(each.shard or "their shard")
            text = f"{counted(players, 'player')} {verb} held up at {name}, {why}"
            yield Problem("bad", text, f"the hold-up at {name}, {why}", is_over=not each.players)


def _warnings(seen: Observation, has_public_urls: bool) -> Iterator[Problem]:
    for servers, words in (
        (_in_state(seen, "silent", "shard"), "silent"),
        ([server for server in seen.servers.values() if server.is_late], "running late"),
        (_in_state(seen, "dead"), "dead"),
        (_in_state(seen, "draining"), "draining"),
        (
            [each for each in _in_state(seen, "running", "gateway") if each.id not in seen.probes],
            "being probed",
        ),
    ):
        if servers:
            yield Problem("wary", f"{_subject(servers)} {words}")
    if seen.door != "open":
        yield Problem("wary", f"The door is {seen.door}")
    if not has_public_urls and any(stats.is_proxied for stats in seen.gateways.values()):
        yield Problem("wary", "The balancer is not probed: set public_urls")
