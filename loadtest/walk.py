"""The `walk` benchmark: players take random steps on open ground. docs/performance.md has the method."""

import contextlib
import math
import secrets
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from loadtest import host
from loadtest.errors import InvalidRun
from loadtest.matches import open_matches
from loadtest.players import Players
from loadtest.readings import TICKS, Meter, Reading, late_tick_share
from loadtest.stored import read_stored
from loadtest.validity import check_moves, check_places, check_views
from loadtest.world import World, throwaway_world
from protocol.limits import PACE_MS
from protocol.session import Delivery

TILES_PER_PLAYER = 64
MIN_WORLD_SIZE = 16
STEPS_PER_S = 2
WARM_UP_S = 3
# The window's last steps and its closing reading meet the same load as all the others.
COOL_DOWN_S = 1
SETTLE_LIMIT_S = 30
SETTLE_POLL_S = 0.2

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Walk:
    players: int
    delivery: Delivery
    shards: int
    seconds: int
    matches: int = 0
    match_turn_s: int = 20

    @property
    def world_size(self) -> int:
        return max(MIN_WORLD_SIZE, round(math.sqrt(TILES_PER_PLAYER * self.players)))

    @property
    def steps(self) -> int:
        return STEPS_PER_S * (WARM_UP_S + self.seconds + COOL_DOWN_S)


@dataclass(frozen=True)
class WalkResult:
    workload: str
    players: int
    delivery: Delivery
    shards: int
    world_size: int
    seconds: float
    pinned: bool
    file_system: str
    cpu_us_per_player_s: float
    cpu_us_per_player_s_by_process: dict[str, float]
    server_cpu_share: float
    load_cpu_share: float
    payload_bytes_per_player_s: float
    packets_per_player_s: float
    turn_p50_ms: float
    turn_p99_ms: float
    tick_p99_ms: float
    commit_p99_ms: float
    late_tick_share: float
    disconnects: int
    moves_sent: int
    moves_confirmed: int
    moves_blocked: int
    views_checked: int
    join_s: float
    matches: int = 0
    isles_turns_per_s: float = 0


def run_walk(walk: Walk, progress: Progress) -> WalkResult:
    """Raises LoadError if the run cannot be made, or does not count."""
    host.make_room_for(walk.players)
    cores = host.choose_cores()
    settings = {
        "terrain": "open",
        "world_size": walk.world_size,
        "delivery": walk.delivery,
        "shards": walk.shards,
        "isles_shards": int(walk.matches > 0),
    }
    progress(f"starting a world of {walk.world_size} by {walk.world_size} tiles")
    with (
        throwaway_world(settings, core=cores.servers) as world,
        host.pinned_to(cores.load),
        contextlib.closing(Players(world.host, world.port, walk.players)) as players,
    ):
        return _measure(walk, world, players, cores, progress)


def _measure(walk: Walk, world: World, players: Players, cores: host.Cores, progress: Progress) -> WalkResult:
    if walk.matches:
        progress(f"opening {walk.matches} matches of Isles of Drought")
        open_matches(world, walk.matches, walk.match_turn_s)
    progress(f"logging in {walk.players} players")
    started = time.monotonic()
    players.join()
    join_s = time.monotonic() - started
    meter = Meter(world, players.swarm)
    tick_s = players.catalog()["tick_ms"] / 1000

    progress(f"warming up for {WARM_UP_S} s, then measuring for {walk.seconds} s")
    first, last = _walk_through_window(walk, players, meter)

    progress("checking moves and views")
    due = walk.players * walk.steps
    players.run_until(lambda: players.swarm.tally()["confirmed"] == due, SETTLE_LIMIT_S)
    check_moves(players, due)
    truth = check_places(players, read_stored(world.redis_url), walk.shards)
    _let_frames_settle(players, meter, tick_s)
    views_checked = check_views(players, truth)

    seconds = last.at_s - first.at_s
    player_seconds = walk.players * seconds
    cpu_s = {name: used - first.cpu_s[name] for name, used in last.cpu_s.items()}
    packets = last.gateways.since(first.gateways)["tessera_gateway_packets_sent_total"]
    shards = last.shards.since(first.shards)
    turns_ms = np.frombuffer(players.swarm.take_latencies_us(), np.int64) / 1000
    tally = players.swarm.tally()
    return WalkResult(
        workload="walk",
        players=walk.players,
        delivery=walk.delivery,
        shards=walk.shards,
        world_size=walk.world_size,
        seconds=seconds,
        pinned=host.are_pinned((process.pid for process in meter.processes), cores.servers),
        file_system=host.file_system_of(world.data),
        cpu_us_per_player_s=1e6 * sum(cpu_s.values()) / player_seconds,
        cpu_us_per_player_s_by_process={name: 1e6 * used / player_seconds for name, used in cpu_s.items()},
        server_cpu_share=sum(cpu_s.values()) / seconds,
        load_cpu_share=(last.load_cpu_s - first.load_cpu_s) / seconds,
        payload_bytes_per_player_s=(last.bytes_received - first.bytes_received) / player_seconds,
        packets_per_player_s=packets / player_seconds,
        turn_p50_ms=float(np.quantile(turns_ms, 0.5)),
        turn_p99_ms=float(np.quantile(turns_ms, 0.99)),
        tick_p99_ms=1000 * shards.quantile("tessera_shard_tick_seconds", 0.99),
        commit_p99_ms=1000 * shards.quantile("tessera_shard_commit_seconds", 0.99),
        late_tick_share=late_tick_share(first, last, tick_s, meter.links),
        disconnects=players.disconnects,
        moves_sent=tally["sent"],
        moves_confirmed=tally["confirmed"],
        moves_blocked=tally["blocked"],
        views_checked=views_checked,
        join_s=join_s,
        matches=walk.matches,
        isles_turns_per_s=(last.isles_turns - first.isles_turns) / seconds,
    )


def _walk_through_window(walk: Walk, players: Players, meter: Meter) -> tuple[Reading, Reading]:
    first_timed = STEPS_PER_S * WARM_UP_S + 1
    players.swarm.start_walking(
        seed=secrets.randbits(64),
        period_s=1 / STEPS_PER_S,
        steps=walk.steps,
        timed=range(first_timed, first_timed + STEPS_PER_S * walk.seconds),
        max_unconfirmed=players.catalog()["queued_commands"],
    )
    # Readings wait for busy servers, so another thread takes them while the players walk on.
    with ThreadPoolExecutor(1) as reader:
        players.run_for(WARM_UP_S)
        first = reader.submit(meter.read)
        players.run_for(walk.seconds)
        last = reader.submit(meter.read)
        players.run_for(COOL_DOWN_S)
        return first.result(), last.result()


def _let_frames_settle(players: Players, meter: Meter, tick_s: float) -> None:
    """Wait for what paced delivery holds back. Counted in ticks, which a slow world stretches."""
    ticks = math.ceil(PACE_MS / 1000 / tick_s) + 1
    settled = meter.read().gateways[TICKS] + ticks * meter.links
    deadline = time.monotonic() + SETTLE_LIMIT_S
    while meter.read().gateways[TICKS] < settled:
        if time.monotonic() > deadline:
            raise InvalidRun("the world has stopped ticking")
        players.run_for(SETTLE_POLL_S)
    players.run_for(SETTLE_POLL_S)
