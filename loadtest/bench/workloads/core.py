"""`core`: `play` on the Cython core alone, on a clock of its own and as fast as it will go."""

import time

from core_ext.engine.engine import CHUNK_SIDE
from loadtest import machine
from loadtest.bench import validity
from loadtest.bench.generator.loop import LoadGenerator
from loadtest.bench.options import STEPS_PER_S, Options, Progress, Results
from loadtest.bench.player_pool import SAMPLES, spread
from loadtest.bench.workloads import populated_world
from loadtest.bench.workloads.play import WARM_UP_S, fighting_results
from loadtest.bench.workloads.populated_world import SEED, TICK_MS, PopulatedWorld, WholeWorld
from loadtest.errors import InvalidRun
from loadtest.stored import EntityIndex
from protocol.packing import frame
from protocol.session import ServerFrame
from shard.games.greed.content.catalog import encode_catalog
from shard.games.greed.limits import DEFAULT_WORLD_SIZE
from shard.grid.recovery import read_header
from shard.grid.zone_ids import index_of

LINK = 0
TICKS_PER_S = 1000 // TICK_MS
# Long enough for a last stand, the commands that waited behind it, and paced frames.
SETTLE_S = 15
START_UNIX_S = 1_800_000_000


class _CoreDriver:
    """The core and the generator, with the least that a shard must do between them."""

    def __init__(self, populated: PopulatedWorld, strict: bool) -> None:
        self.world = WholeWorld()
        self.core = self.world.core
        self.generator = LoadGenerator(len(populated.mechs))
        self.sampled = spread(SAMPLES, len(populated.mechs))
        self.core_s = 0.0
        self.record_bytes = 0
        self._strict = strict
        self._ticks = 0
        self._frames = b""
        self._wrecks: list[int] = []
        self.core.set_time(START_UNIX_S)
        populated_world.enable_fighting(self.generator, self.world.content)
        for zone in self.world.zones:
            saved = populated.checkpoints.get(zone)
            self.core.open_zone(index_of(zone), read_header(saved.head)[0] if saved else 0, 0)
            for part, records in saved.parts.items() if saved else ():
                self.core.replay(index_of(zone), records, 1 << part)
        for player, mech in enumerate(populated.mechs):
            self.generator.adopt_in_memory(player, player in self.sampled)
            self._spawn(player + 1, mech.x, mech.y, mech.record)

    def run(self, seconds: int) -> None:
        for _ in range(seconds * TICKS_PER_S):
            self._tick()

    def _tick(self) -> None:
        core = self.core
        commands = self.generator.exchange(self._frames, TICK_MS / 1000)
        self._ticks += 1
        started_s = time.thread_time()
        core.set_time(START_UNIX_S + self._ticks // TICKS_PER_S)
        detached = core.receive(LINK, commands)
        # What the core calls for, such as XP and dialogue, is Python's work and goes undone.
        while core.play():
            pass
        journals, _ = core.step()
        self._frames = core.take_frames(LINK)
        self.core_s += time.thread_time() - started_s
        if detached or self.generator.take_session_events():
            raise InvalidRun("the core and a player disagree about the protocol")
        self.record_bytes += sum(len(records) for *_, records in journals)
        for chunk in core.take_chunk_requests():
            self.world.generate_around(*chunk)
        self._respawn()

    def _respawn(self) -> None:
        wrecks, self._wrecks = self._wrecks, self.core.take_wrecked()
        for account in wrecks:
            if self.core.is_in_last_stand(account):
                self._wrecks.append(account)
            elif place := self.core.position_of(account):
                self.core.repair(account)
                self._spawn(
                    account, *self.world.land.nearest_village(*place), self.core.extract_player(account)
                )

    def _spawn(self, account: int, x: int, y: int, record: bytes) -> None:
        self.world.generate_around(x // CHUNK_SIDE, y // CHUNK_SIDE)
        if self.core.insert_entity(x, y, record) is None:
            raise InvalidRun(f"a mech found no room near {x}, {y}")
        self.core.finish_spawn(account)
        self.core.attach(account, LINK, account, self._ticks + 1, self._strict)

    def actions(self) -> int:
        return self.generator.stats()["confirmed"] + self.core.count_unit_moves()


def run_core(options: Options, progress: Progress) -> Results:
    progress(f"generating the land around {options.players:,} players")
    driver = _CoreDriver(populated_world.populate(options.players), options.delivery == "strict")
    content, generator = driver.world.content, driver.generator
    progress(f"playing {WARM_UP_S} s of game time to warm up, then measuring {options.seconds} s")
    driver.run(1)
    generator.start_walking(
        seed=SEED,
        period_s=1 / STEPS_PER_S,
        steps=STEPS_PER_S * (WARM_UP_S + options.seconds),
        timed=range(0),
        max_unconfirmed=content.rules.queued_commands,
    )
    with machine.pinned_to(machine.choose_cores().servers):
        driver.run(WARM_UP_S)
        driver.core_s = driver.record_bytes = 0
        first, earlier_actions = generator.stats(), driver.actions()
        driver.run(options.seconds)
    actions, player_seconds = driver.actions() - earlier_actions, options.players * options.seconds
    results = {
        "players": options.players,
        "delivery": options.delivery,
        "seconds": options.seconds,
        "unit_actions_per_s": actions / driver.core_s,
        "unit_actions": actions,
        "cpu_us_per_player_s": 1e6 * driver.core_s / player_seconds,
        "record_bytes_per_player_s": driver.record_bytes / player_seconds,
        **fighting_results(first, generator.stats()),
    }

    progress("checking commands and views")
    driver.run(SETTLE_S)
    results |= validity.check_confirmed(generator)
    entities = driver.core.entities()
    validity.check_saved_steps(generator, range(options.players), entities)
    saved = EntityIndex(entities.values())
    catalog = frame(ServerFrame.CATALOG, encode_catalog(content, DEFAULT_WORLD_SIZE, TICK_MS))
    captured = {player: [catalog + generator.take_captured(player)] for player in driver.sampled}
    return results | {"views_checked": validity.check_views(generator, captured, saved)}
