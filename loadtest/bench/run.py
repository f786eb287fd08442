"""A throwaway world with the load generator beside it, and the steps that the workloads have in common."""

import contextlib
import math
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np

from loadtest import machine
from loadtest.bench import validity
from loadtest.bench.matches import open_matches
from loadtest.bench.meter import PLAYERS, TICKS, TRANSFERS, Meter, Window, held_rate, late_tick_share
from loadtest.bench.metrics import tick_causes
from loadtest.bench.options import STEPS_PER_S, WARM_UP_S, Options, Progress, Results
from loadtest.bench.player_pool import PlayerPool
from loadtest.errors import InvalidRun
from loadtest.stored import read_stored
from loadtest.world import ThrowawayWorld, throwaway_world
from protocol.limits import PACE_MS
from shard.context import Timing

# The window's last steps and its closing reading meet the same load as all the others.
COOL_DOWN_S = 1
SETTLE_LIMIT_S = 60
SETTLE_POLL_S = 0.2
# Two rounds of placement, since the planner smooths the zones' weights, and time for their transfers.
PLACEMENT_S = 2 * Timing().plan_ms / 1000 + 1
# Real time rebuilds enemies and caches, which may happen between a snapshot and a look at the views.
VIEW_ATTEMPTS = 2


class BenchRun:
    def __init__(
        self, options: Options, world: ThrowawayWorld, players: PlayerPool, progress: Progress
    ) -> None:
        self.options, self.world, self.players, self.progress = options, world, players, progress
        self.generator = players.generator
        self.meter = Meter(world, self.generator)
        self.links = 0
        self.results: Results = {}

    @cached_property
    def tick_s(self) -> float:
        return float(self.players.catalog()["tick_ms"] / 1000)

    def join(self, count: int | None = None) -> None:
        self.progress(f"logging in {count or self.options.players:,} players")
        started = time.monotonic()
        self.players.join(count)
        self.results["join_s"] = time.monotonic() - started
        if self.options.shards > 1:
            self._let_zones_settle()
        self.links = self.meter.count_links()

    def _let_zones_settle(self) -> None:
        """Wait until the shards have stopped evening out their zones."""
        self.progress("waiting for the zones to be placed")
        deadline = time.monotonic() + SETTLE_LIMIT_S
        before, transfers = None, self.meter.read().shards[TRANSFERS]
        while transfers != before:
            if time.monotonic() > deadline:
                raise InvalidRun(f"zones were still changing owners after {SETTLE_LIMIT_S} s")
            self.players.run_for(PLACEMENT_S)
            before, transfers = transfers, self.meter.read().shards[TRANSFERS]
        shards = self.meter.scrape_each_shard()
        self.results["players_by_process"] = {name: int(each[PLAYERS]) for name, each in shards.items()}

    def start_steps(self, seconds: int, timed_s: range = range(0)) -> None:
        self.generator.start_walking(
            seed=secrets.randbits(64),
            period_s=1 / STEPS_PER_S,
            steps=STEPS_PER_S * seconds,
            timed=range(STEPS_PER_S * timed_s.start + 1, STEPS_PER_S * timed_s.stop + 1),
            max_unconfirmed=self.players.catalog()["queued_commands"],
        )

    def measure_window(self, during: Callable[[], None], cool_down_s: float = COOL_DOWN_S) -> Window:
        """Readings wait for busy servers, so another thread takes them while the players go on."""
        with ThreadPoolExecutor(1) as reader:
            first = reader.submit(self.meter.read)
            during()
            last = reader.submit(self.meter.read)
            self.players.run_for(cool_down_s)
            self.players.run_until(last.done, SETTLE_LIMIT_S)
            return Window(first.result(), last.result())

    def measure_steps(
        self, warm_up_s: int, during: Callable[[], None] | None = None, more_s: int = 0
    ) -> Window:
        """The steps go on for `more_s` after the window has cooled down."""
        seconds = self.options.seconds
        self.progress(f"warming up for {warm_up_s} s, then measuring for {seconds} s")
        self.start_steps(warm_up_s + seconds + COOL_DOWN_S + more_s, range(warm_up_s, warm_up_s + seconds))
        self.players.run_for(warm_up_s)
        window = self.measure_window(during or (lambda: self.players.run_for(seconds)))
        self.record_cost(window)
        self.record_ticks(window)
        return window

    def step_through_window(
        self, warm_up_s: int = WARM_UP_S, during: Callable[[], None] | None = None
    ) -> Window:
        window = self.measure_steps(warm_up_s, during)
        self.finish_steps()
        self.results |= self.turn_latencies()
        return window

    def finish_steps(self) -> None:
        self.progress("checking commands and views")
        self.players.run_for(SETTLE_POLL_S)
        self.generator.stop_walking()

        def is_still() -> bool:
            stats = self.generator.stats()
            return stats["confirmed"] == stats["due"] and not stats["wrecked"]

        self.players.run_until(is_still, SETTLE_LIMIT_S)
        self.results |= validity.check_confirmed(self.generator)

    def record_cost(self, window: Window) -> None:
        first, last = window
        player_seconds = self.options.players * window.seconds
        cpu_us = window.cpu_us_per(player_seconds)
        payload = last.stats["bytes_received"] - first.stats["bytes_received"]
        packets = last.gateways.since(first.gateways)["tessera_gateway_packets_sent_total"]
        committed = last.shards.since(first.shards)["tessera_shard_commit_bytes_total"]
        self.results |= {
            **window.cpu_shares(),
            "cpu_us_per_player_s": sum(cpu_us.values()),
            "cpu_us_per_player_s_by_process": cpu_us,
            "payload_bytes_per_player_s": payload / player_seconds,
            "packets_per_player_s": packets / player_seconds,
            "commit_bytes_per_player_s": committed / player_seconds,
            "memory_mb": sum(last.memory_mb.values()),
            "memory_mb_by_process": last.memory_mb,
        }
        if self.options.shards > 1:
            self.results["zones_transferred"] = int(last.shards.since(first.shards)[TRANSFERS])
        if self.options.matches:
            turns = last.isles_turns - first.isles_turns
            self.results |= {"matches": self.options.matches, "isles_turns_per_s": turns / window.seconds}

    def turn_latencies(self) -> Results:
        """Of the steps that fell due in the window, once all have been confirmed."""
        turns_ms = np.frombuffer(self.generator.take_latencies_us(), np.int64) / 1000
        if not turns_ms.size:
            raise InvalidRun("no command fell due in the window")
        return {
            "turn_p50_ms": float(np.quantile(turns_ms, 0.5)),
            "turn_p99_ms": float(np.quantile(turns_ms, 0.99)),
        }

    def record_ticks(self, window: Window) -> None:
        shards = window.last.shards.since(window.first.shards)
        self.results |= {
            "tick_p99_ms": 1000 * shards.quantile("tessera_shard_tick_seconds", 0.99),
            "commit_p99_ms": 1000 * shards.quantile("tessera_shard_commit_seconds", 0.99),
            "late_tick_share": self.late_tick_share(window),
            "held_rate": held_rate(*window, self.tick_s, self.links),
            **tick_causes(shards),
        }

    def late_tick_share(self, window: Window) -> float:
        return late_tick_share(*window, self.tick_s, self.links)

    def check_world(self, walkers: Iterable[int] = ()) -> None:
        """Check the stored world against the players, and against the places that `walkers` walked to."""
        known = [player for player in range(self.players.count) if self.generator.place(player)[0]]
        for attempt in range(1, VIEW_ATTEMPTS + 1):
            self._let_frames_settle()
            with ThreadPoolExecutor(1) as reader:
                reading = reader.submit(read_stored, self.world.redis_url)
                captured = {player: [*received] for player, received in self.players.captured().items()}
                # The players must go on reading and sending keepalives, however long it takes.
                while not reading.done():
                    self.players.run_for(0.01)
                    time.sleep(SETTLE_POLL_S)
            saved = validity.check_stored(self.generator, known, reading.result())
            validity.check_places(
                self.generator, walkers, saved, self.results["world_size"], self.options.shards
            )
            try:
                self.results["views_checked"] = validity.check_views(self.generator, captured, saved)
                break
            except InvalidRun:
                if attempt == VIEW_ATTEMPTS:
                    raise
        self.results["disconnects"] = self.players.disconnects

    def _let_frames_settle(self) -> None:
        """Wait for what paced delivery holds back. Counted in ticks, which a slow world stretches."""
        ticks = math.ceil(PACE_MS / 1000 / self.tick_s) + 1
        settled = self.meter.read().gateways[TICKS] + ticks * self.links
        deadline = time.monotonic() + SETTLE_LIMIT_S
        while self.meter.read().gateways[TICKS] < settled:
            if time.monotonic() > deadline:
                raise InvalidRun("the world has stopped ticking")
            self.players.run_for(SETTLE_POLL_S)
        self.players.run_for(SETTLE_POLL_S)


@contextlib.contextmanager
def start_run(
    options: Options,
    world_settings: Mapping[str, object],
    progress: Progress,
    sampled: Iterable[int] | None = None,
) -> Iterator[BenchRun]:
    """Raises LoadError if the world cannot be started."""
    machine.ensure_capacity(options.players)
    cores = machine.choose_cores()
    settings = {
        **world_settings,
        "delivery": options.delivery,
        "shards": options.shards,
        "isles_shards": int(options.matches > 0),
        "unlimited_addresses": "127.0.0.0/8",
    }
    progress(f"starting a world of {world_settings['world_size']} by {world_settings['world_size']} tiles")
    started = time.monotonic()
    with (
        throwaway_world(
            settings, core=cores.servers, tls=options.transport in ("tls", "wss"), drains=False
        ) as world,
        machine.pinned_to(cores.generator),
        contextlib.closing(
            PlayerPool(world.host, world.port, options.players, options.transport, sampled, world.tls)
        ) as players,
    ):
        start_s = time.monotonic() - started
        run = BenchRun(options, world, players, progress)
        run.results = {
            "players": options.players,
            "delivery": options.delivery,
            "transport": options.transport,
            "shards": options.shards,
            "terrain": world_settings["terrain"],
            "world_size": world_settings["world_size"],
            "start_s": start_s,
            "pinned": run.meter.are_pinned(cores.servers),
            "file_system": machine.file_system_of(world.data),
        }
        if options.matches:
            progress(f"opening {options.matches} matches of Isles of Drought")
            open_matches(world, options.matches, options.match_turn_s)
        yield run
