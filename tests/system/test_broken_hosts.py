"""A world on six hosts behind HAProxy, watched by ops and Prometheus, while each host and link is broken.

Players, the browser, ops and Prometheus are on a seventh.
"""

import asyncio
import contextlib
import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from clients.python_bot import connect
from loadtest.certificate import make_certificate
from store.client.durability import DURABLE_SETTINGS
from tests.support.browser import chromium
from tests.support.hosts import Hosts
from tests.support.live_world import LIMIT_S, ROOT, LiveWorld, RunningCommand, fetch
from tests.support.prometheus import Prometheus, program
from tests.support.redis_server import redis_program
from tests.support.wait import eventually, wait_until

pytestmark = pytest.mark.slow

GATEWAYS, SHARDS = ("gateway-a", "gateway-b"), ("shard-a", "shard-b")
HOSTS = ("redis", *SHARDS, *GATEWAYS, "edge")
PORTS = {"port": 7777, "link_port": 7779, "metrics_port": 7780}
# In the middle of a zone each, two by two.
PLACES = [(x, y + step) for x in (128, 896) for y in (128, 896) for step in (0, 2)]
# Long enough that a probe fails before a peer takes over, wherever in its interval the break falls.
LEASE_MS = 6000
# Several times what ops takes to notice.
STUCK_S = 15


class Players:
    """They play in a thread of their own, since Playwright holds this one's event loop."""

    def __init__(self, url, ssl, tokens):
        self._url, self._ssl, self._tokens = url, ssl, tokens
        self.confirmed_at = {}
        self.longest_wait_s = 0
        self._done = threading.Event()

    @contextlib.contextmanager
    def playing(self):
        with ThreadPoolExecutor() as pool:
            running = pool.submit(lambda: asyncio.run(self._play_all()))
            try:
                wait_until(lambda: running.done() or len(self.confirmed_at) == len(self._tokens), LIMIT_S)
                yield self
            finally:
                self._done.set()
            running.result()

    def waiting_s(self):
        waiting_s = time.monotonic() - min(self.confirmed_at.values())
        self.longest_wait_s = max(self.longest_wait_s, waiting_s)
        return waiting_s

    async def _play_all(self):
        async with contextlib.AsyncExitStack() as stack:
            tasks = []
            for name, token in self._tokens.items():
                login = {"token": token} if token else {"name": name}
                bot = await stack.enter_async_context(connect(self._url, ssl=self._ssl, **login))
                self._tokens[name] = bot.token
                tasks.append(asyncio.create_task(self._play(bot)))
            await eventually(self._done.is_set, 2 * LIMIT_S)
            for task in tasks:
                assert task.cancel(), task.exception()

    async def _play(self, bot):
        while True:
            await bot.wait()
            self.confirmed_at[bot.name] = time.monotonic()
            await asyncio.sleep(0.2)


class Site(contextlib.ExitStack):
    def __init__(self, hosts, folder):
        super().__init__()
        self.hosts, self._folder = hosts, folder
        self.url = f"tls://{hosts.address['edge']}:7777"
        self.running = {}
        self._tokens = dict.fromkeys(f"Player {number}" for number in range(len(PLACES)))

    def open(self):
        address = self.hosts.address
        self._certificate = make_certificate(self._folder, address["edge"])
        flags = DURABLE_SETTINGS | {"bind": address["redis"], "protected-mode": "no", "dir": self._folder}
        words = [word for name, value in flags.items() for word in (f"--{name}", value)]
        self.start("redis", words, [redis_program()]).wait_for_output("Ready to accept")
        url = f"redis://{address['redis']}"
        self.world = LiveWorld(
            redis=url, world_size=1024, tick_ms=100, lease_ms=LEASE_MS, games="greed"
        ).init()
        for name in (*SHARDS, *GATEWAYS):
            own = dict.fromkeys(("host", "link_host", "metrics_host"), address[name])
            self.start_server(name, **own, proxies=address["edge"], unlimited_addresses=address["outside"])
        self._start_balancer()
        variables = {"SSL_CERT_FILE": str(self._certificate.chain)}
        ops = self.start("outside", ["ops"], public_urls=self.url, variables=variables)
        self.ops_url = ops.wait_for_output(r"the ops page is at (\S+)\n")[1]
        self.prometheus = self.enter_context(
            contextlib.closing(Prometheus(self._folder, ops_url=self.ops_url))
        )
        self.page = self.enter_context(chromium()).new_page()
        self.page.goto(self.ops_url)
        self.wait_until_green()
        with self.players():
            for name, place in zip(self._tokens, PLACES, strict=True):
                self.world.teleport(name, *place)

    def start(self, host, /, arguments, program=None, variables=(), **settings):
        with self.hosts.inside(host):
            if program:
                running = RunningCommand(arguments, {}, variables, program)
            else:
                running = RunningCommand(arguments, self.world.settings | settings, variables)
        self.running[host] = self.enter_context(contextlib.closing(running))
        return running

    def start_server(self, host, /, **settings):
        arguments = [host.partition("-")[0], "--id", host]
        self.start(host, arguments, **PORTS, **settings).wait_for_output("started release")

    def _start_balancer(self):
        both = self._folder / "both.pem"
        both.write_text(self._certificate.chain.read_text() + self._certificate.key.read_text())
        text = (ROOT / "deploy/haproxy/haproxy.cfg").read_text().replace("/etc/tessera/both.pem", str(both))
        config = self._folder / "haproxy.cfg"
        config.write_text(re.sub(r"(gateway-\w):", lambda found: f"{self.hosts.address[found[1]]}:", text))
        self.start("edge", ["-db", "-f", config], [program("haproxy")])

    def players(self, tokens=None):
        return Players(self.url, self._certificate.client_context(), tokens or self._tokens).playing()

    def state(self):
        with fetch(f"{self.ops_url}state") as response:
            return json.load(response)

    def shown(self):
        """The page's colour, and the problems that it lists."""
        script = "[document.querySelector('#health').className, document.querySelector('header').innerText]"
        self.page.wait_for_timeout(100)
        return self.page.evaluate(script)

    def wait_until_green(self):
        wait_until(lambda: self.shown()[0] == "good", LIMIT_S)

    def wait_until_even(self):
        """Every server has players, and no zone is about to move."""

        def is_even():
            players = {each["id"]: each["players"] for each in self.state()["servers"]}
            return all(players.values()) and players[SHARDS[0]] == players[SHARDS[1]] == len(PLACES) / 2

        wait_until(is_even, LIMIT_S)

    def is_firing(self, alert):
        return bool(self.prometheus.query(f'ALERTS{{alertstate="firing", {alert}}}'))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with (
        Hosts([*HOSTS, "outside"]) as hosts,
        hosts.inside("outside"),
        Site(hosts, tmp_path_factory.mktemp("site")) as site,
    ):
        site.open()
        yield site
        assert [name for name, each in site.running.items() if "Traceback" in each.output] == []
        assert site.world.run("audit").returncode == 0


def breaks():
    """What is cut, whether it must hold a player up, the page's words, the alert, and who logs what."""
    for gateway in GATEWAYS:
        for shard in SHARDS:
            alert = f'alertname="TesseraShardUnreachable", gateway="{gateway}", shard="{shard}"'
            words = rf"cannot reach {shard} at 10\.77\.0\.\d:7779"
            yield (gateway, shard), False, f"{gateway} {words}", alert, gateway, words
        alert = f'alertname="TesseraGatewayCutOff", id="{gateway}"'
        yield (gateway, "redis"), False, f"{gateway} is paused", alert, gateway, "Redis does not answer"
        words = f"no longer leads to {gateway}"
        alert = f'alertname="TesseraAddressUnreachable", gateway="{gateway}"'
        yield (gateway, "edge"), True, words, alert, "outside", words
        alert, words = (
            f'alertname="TesseraGatewayUnreachable", gateway="{gateway}"',
            f"{gateway} does not answer",
        )
        yield (gateway,), True, words, alert, "outside", words
    words = r"Players cannot connect to tls://10\.77\.0\.6:7777"
    alert = 'alertname="TesseraAddressUnreachable", url="tls://10.77.0.6:7777", gateway=""'
    yield ("edge",), True, words, alert, "outside", words
    words = "Redis does not answer|Redis is not available"
    yield ("redis",), True, words, 'alertname="TesseraRedisDown"', "outside", words
    for shard in SHARDS:
        alert = f'alertname="TesseraWorldPaused", id="{shard}"'
        yield (shard, "redis"), True, f"{shard} is paused", alert, shard, "the world is paused"
    for shard, peer in (SHARDS, SHARDS[::-1]):
        alert = f'alertname="TesseraProcessDown", id="{shard}"'
        yield (
            (shard,),
            True,
            f"(reach|cut off from) {shard}",
            alert,
            peer,
            rf"revoked {shard}.*zones? \(.*\d,\d",
        )


BREAKS = {" to ".join(each[0]): each for each in breaks()}


@pytest.mark.timeout(4 * LIMIT_S)
@pytest.mark.parametrize("name", BREAKS)
def test_a_break_turns_the_page_red_and_is_named_by_an_alert_and_the_log(site, name):
    cut, holds_up, words, alert, logger, line = BREAKS[name]
    site.wait_until_green()
    wait_until(lambda: not site.is_firing(alert), LIMIT_S)
    with site.players() as players:
        site.wait_until_even()
        logged, missing = (
            len(site.running[logger].output),
            {"page", "alert", "log"} | ({"wait"} if holds_up else set()),
        )

        def has_all():
            is_stuck = players.waiting_s() > STUCK_S
            tone, text = site.shown()
            assert tone == "bad" or not is_stuck, text
            seen = {
                "page": tone == "bad" and re.search(words, text),
                "alert": site.is_firing(alert),
                "log": re.search(line, site.running[logger].output[logged:]),
                "wait": players.longest_wait_s > 2,
            }
            missing.difference_update(key for key, found in seen.items() if found)
            return not missing

        with site.hosts.cut(*cut):
            try:
                wait_until(has_all, LIMIT_S)
            finally:
                print("missing:", missing, "shown:", site.shown())
        mended_at = time.monotonic()
        wait_until(lambda: min(players.confirmed_at.values()) > mended_at, LIMIT_S)


def test_a_gateway_without_redis_gets_no_newcomers_and_keeps_its_players(site):
    site.wait_until_green()
    logged, tokens = len(site.running["edge"].output), dict.fromkeys(f"Newcomer {n}" for n in range(2))
    with site.players() as players:
        site.wait_until_even()
        with site.hosts.cut("gateway-a", "redis"):
            wait_until(lambda: "players/gateway-a is stopping" in site.running["edge"].output[logged:])
            drained_at = time.monotonic()
            wait_until(lambda: min(players.confirmed_at.values()) > drained_at)
            assert {each["id"]: each for each in site.state()["servers"]}["gateway-a"]["players"] > 0
            # Last, since their zones may move others', and a gateway without Redis cannot follow a move.
            with site.players(tokens) as newcomers:
                assert newcomers.confirmed_at.keys() == tokens.keys()


def test_a_shard_whose_link_host_was_left_out_is_named_before_any_player_meets_it(site):
    site.wait_until_green()
    assert site.running["shard-b"].stop() == 0
    site.start_server("shard-b", metrics_host=site.hosts.address["shard-b"])

    words = "cannot reach shard-b at 127.0.0.1:7779: Connection refused. If it is on another machine, give"
    wait_until(lambda: site.shown()[0] == "bad" and f"gateway-a, gateway-b {words}" in site.shown()[1])
    assert words in site.running["gateway-a"].output
    wait_until(lambda: site.is_firing('alertname="TesseraShardUnreachable", shard="shard-b"'))
