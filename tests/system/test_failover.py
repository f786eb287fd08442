"""Players go on playing while the processes of `tessera up` die, freeze, join and leave."""

import asyncio
import contextlib
import os
import signal
import subprocess
from itertools import product

import psutil
import pytest

from clients.python_bot import Disconnected, connect
from loadtest.bench.metrics import Metrics
from loadtest.stored import read_stored
from loadtest.world import TESSERA, environment_of, throwaway_world
from protocol.greed import NAME
from shard.games.greed.content import load_content
from shard.games.greed.worldgen.generator import make_land
from shard.games.greed.worldgen.world_plan import WorldPlan
from shard.grid.messages import Teleport
from shard.grid.zone_ids import zone_at
from store.accounts import mailboxes
from store.client.connections import BlockingConnection
from store.world import presence
from tests.support.wait import eventually

pytestmark = pytest.mark.slow

SHARDS = 3
PLAN = WorldPlan(seed=1, size=1024)
PATIENCE_S = 60
CROWD = 300


class Operator:
    """Looks at a world through its Redis, which is far quicker than running `tessera status`."""

    def __init__(self, world):
        self.world = world
        self.connection = BlockingConnection(world.redis_url)

    def overview(self):
        return self.connection.call(presence.overview(NAME))

    def processes(self, role):
        return {process.id: process for process in self.overview().processes if process.role == role}

    def owner_of(self, bot):
        return self.overview().owners.get(zone_at(bot.me.x, bot.me.y))

    async def shard_of(self, bot):
        owner = await eventually(lambda: self.owner_of(bot))
        return self.processes("shard")[owner]

    def gateway_of(self, bot):
        port = socket_of(bot).getsockname()[1]
        (gateway,) = (
            gateway
            for gateway in self.processes("gateway").values()
            for connection in psutil.Process(gateway.pid).net_connections()
            if connection.raddr and (connection.laddr.port, connection.raddr.port) == (self.world.port, port)
        )
        return gateway

    async def restart_of(self, process):
        await eventually(
            lambda: self.processes(process.role).get(process.id, process).pid != process.pid, PATIENCE_S
        )

    async def teleport(self, bot, x, y):
        order = Teleport(x=x, y=y, receipt=os.urandom(8).hex())
        self.connection.call(mailboxes.post_to_player(NAME, bot.me.name, order.encode()))
        await eventually(lambda: max(abs(bot.me.x - x), abs(bot.me.y - y)) < 32)


@pytest.fixture(scope="module")
def operator():
    settings = {"shards": SHARDS, "gateways": 2, "seed": PLAN.seed, "world_size": PLAN.size}
    with throwaway_world(settings) as world, contextlib.closing((operator := Operator(world)).connection):
        yield operator


@pytest.fixture(autouse=True)
def world_stays_sound(operator):
    yield
    assert read_stored(operator.world.redis_url).problems == []
    assert "Traceback" not in operator.world.log()


@pytest.fixture
async def join(operator):
    async with contextlib.AsyncExitStack() as bots:
        yield lambda: bots.enter_async_context(connect(operator.world.url, name=f"Bot {os.urandom(4).hex()}"))


@pytest.fixture
async def villagers(operator, join):
    """One bot in each of six villages, where nothing harms them."""
    land = make_land(PLAN.terrain, PLAN.seed, PLAN.size, load_content())
    bots = await asyncio.gather(*(join() for _ in range(6)))
    middles = product((128, 384, 640), (128, 384))
    await asyncio.gather(
        *(operator.teleport(bot, *land.nearest_village(*at)) for bot, at in zip(bots, middles, strict=True))
    )
    await play(bots)
    return bots


def socket_of(bot):
    return bot._writer.get_extra_info("socket")


def connections_of(bots):
    """The SDK hides a reconnection by design, so only its own stream can tell of one."""
    return [bot._writer for bot in bots]


def mechs_of(bots):
    return [(bot.me.id, bot.me.x, bot.me.y, bot.me.hp, bot.me.credits) for bot in bots]


async def play(bots):
    await asyncio.wait_for(asyncio.gather(*(bot.wait() for bot in bots)), PATIENCE_S)


@contextlib.contextmanager
def frozen(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)


async def come_to_a_stand(operator, bot):
    """Enemies act only on the time that turns give them. Wait for ticks enough to spend the last of it."""
    url = (await operator.shard_of(bot)).metrics_url

    def ticks():
        return Metrics.scrape([url])["tessera_shard_tick_seconds_count"]

    enough = ticks() + 10
    await eventually(lambda: ticks() >= enough)


def incarnations_of(shard):
    return Metrics.scrape([shard.metrics_url])["tessera_shard_incarnations_total"]


async def test_players_of_a_killed_shard_stay_connected_are_told_to_wait_and_play_again(operator, villagers):
    before = connections_of(villagers), mechs_of(villagers)
    while True:
        shard = await operator.shard_of(villagers[0])
        # Frozen, it cannot hand the zone over between this look and its death.
        with frozen(shard.pid):
            if operator.owner_of(villagers[0]) == shard.id:
                os.kill(shard.pid, signal.SIGKILL)
                break
    assert "paused" in await eventually(lambda: villagers[0].pause)
    await play(villagers)
    assert (connections_of(villagers), mechs_of(villagers)) == before
    assert villagers[0].pause is None
    await operator.restart_of(shard)


async def test_peers_take_over_from_a_shard_that_nobody_restarts(operator, villagers):
    before = connections_of(villagers), mechs_of(villagers)
    shard = await operator.shard_of(villagers[0])
    with frozen(psutil.Process(shard.pid).ppid()):
        os.kill(shard.pid, signal.SIGKILL)
        await eventually(lambda: operator.owner_of(villagers[0]) not in (None, shard.id))
        await play(villagers)
    assert (connections_of(villagers), mechs_of(villagers)) == before
    await operator.restart_of(shard)


async def test_the_sdk_resumes_after_its_gateway_dies(operator, join):
    bot = await join()
    connections, mechs = connections_of([bot]), mechs_of([bot])
    gateway = operator.gateway_of(bot)
    turns = asyncio.gather(*(bot.wait() for _ in range(8)))
    await eventually(lambda: bot._core.last_confirmed)
    os.kill(gateway.pid, signal.SIGKILL)
    await asyncio.wait_for(turns, PATIENCE_S)
    await operator.restart_of(gateway)
    await play([bot])
    assert connections_of([bot]) != connections
    assert mechs_of([bot]) == mechs
    assert read_stored(operator.world.redis_url).entities[bot.me.id]["last_command"] == 9


async def test_a_shard_frozen_past_its_lease_is_replaced_and_rejoins_when_it_wakes(operator, villagers, join):
    before = connections_of(villagers), mechs_of(villagers)
    shard = await operator.shard_of(villagers[0])
    incarnations = incarnations_of(shard)
    with frozen(shard.pid):
        await eventually(lambda: operator.owner_of(villagers[0]) not in (None, shard.id))
        await play(villagers)
    await eventually(lambda: incarnations_of(shard) > incarnations)
    # The villages may be resting from a move for half a minute, but new land goes to the idlest shard.
    await operator.teleport(await join(), 896, 896)
    await eventually(lambda: shard.id in operator.overview().owners.values(), PATIENCE_S)
    await play(villagers)
    assert (connections_of(villagers), mechs_of(villagers)) == before


async def test_a_shard_started_by_hand_takes_its_share(operator, villagers):
    connections = connections_of(villagers)
    command = [*TESSERA, "shard", "--id", "extra", "--data", operator.world.data]
    with subprocess.Popen(command, env=environment_of({})) as extra:
        try:
            await eventually(lambda: "extra" in map(operator.owner_of, villagers), PATIENCE_S)
            await play(villagers)
            assert set(map(operator.owner_of, villagers)) - {"extra"}
        finally:
            extra.terminate()
    assert extra.returncode == 0
    await play(villagers)
    assert connections_of(villagers) == connections


async def test_a_rolling_restart_disconnects_nobody(operator, villagers):
    before = connections_of(villagers), mechs_of(villagers)
    logged = len(operator.world.log())

    async def roll():
        for number in range(1, SHARDS + 1):
            shard = operator.processes("shard")[f"shard-{number}"]
            os.kill(shard.pid, signal.SIGTERM)
            await operator.restart_of(shard)

    rolling = asyncio.create_task(roll())
    while not rolling.done():
        await play(villagers)
    await rolling
    await play(villagers)
    assert (connections_of(villagers), mechs_of(villagers)) == before
    assert operator.world.log()[logged:].count("exited with status 0") == SHARDS


async def test_a_second_login_through_another_gateway_in_mid_fight_finds_the_same_mech(operator, join):
    first = await join()
    land = make_land(PLAN.terrain, PLAN.seed, PLAN.size, load_content())
    enemy = next(
        unit
        for chunk in product(range(8, 24), repeat=2)
        for unit in land.chunk(*chunk).units
        if unit.enemy == "bandit_scout"
    )
    await operator.teleport(first, enemy.x, enemy.y)
    async with asyncio.timeout(PATIENCE_S):
        while first.me.hp == first.me.max_hp:
            await first.wait()
    await come_to_a_stand(operator, first)
    gateway = operator.gateway_of(first)
    async with contextlib.AsyncExitStack() as held:
        with frozen(gateway.pid):
            second = await held.enter_async_context(connect(operator.world.url, token=first.token))
        assert operator.gateway_of(second) != gateway
        with pytest.raises(Disconnected) as ended:
            await play([first])
        assert ended.value.code == "replaced"
        assert mechs_of([second]) == mechs_of([first])
        stored = read_stored(operator.world.redis_url).entities.values()
        (mech,) = (each for each in stored if each["name"] == second.me.name)
        assert mech["hp"] == second.me.hp < second.me.max_hp
        await play([second])


async def test_a_crowd_that_reconnects_at_once_all_gets_back_in(operator):
    everyone_in, gateways_back = asyncio.Barrier(CROWD + 1), asyncio.Event()

    async def visit(number):
        async with connect(operator.world.url, name=f"Crowd {number}") as bot:
            await bot.wait()
            connections, mechs = connections_of([bot]), mechs_of([bot])
            await everyone_in.wait()
            await gateways_back.wait()
            await play([bot])
            assert connections_of([bot]) != connections
            assert mechs_of([bot]) == mechs

    async with asyncio.TaskGroup() as crowd:
        for number in range(CROWD):
            crowd.create_task(visit(number))
        await everyone_in.wait()
        gateways = operator.processes("gateway").values()
        for gateway in gateways:
            os.kill(gateway.pid, signal.SIGKILL)
        for gateway in gateways:
            await operator.restart_of(gateway)
        gateways_back.set()
