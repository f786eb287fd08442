"""The shipped HAProxy file, in front of two real gateways that each have their own way to Redis."""

import asyncio
import contextlib
import os
import signal
import ssl
from urllib.parse import urlsplit

import pytest

from clients.python_bot import Outcome, connect
from loadtest.verify.fault_proxy import FaultProxy
from protocol.session import Hello
from tests.support import proxies
from tests.support.bots import new_name
from tests.support.external_redis import make_certificates
from tests.support.live_world import LiveWorld, read_metrics
from tests.support.wait import eventually

pytestmark = pytest.mark.slow

# Longer than a silent connection gets before it is a tunnel, and than a gateway takes to be marked down.
IDLE_S = 12


async def logins(gateway):
    return (await asyncio.to_thread(read_metrics, gateway.metrics_url))["tessera_gateway_logins_total"]


async def test_a_gateway_without_redis_keeps_its_players_and_a_frozen_one_loses_them(world, tmp_path):
    certificates = make_certificates(tmp_path)
    context = ssl.create_default_context(cafile=certificates.authority)
    (redis,) = world.data.rglob("*.sock")
    async with contextlib.AsyncExitStack() as stack:
        ways = [await stack.enter_async_context(FaultProxy(redis)) for _ in "ab"]
        same_world = stack.enter_context(LiveWorld(data=world.data, proxies=proxies.HOST))
        gateways = a, b = [
            await asyncio.to_thread(same_world.start_gateway, redis=way.url("redis")) for way in ways
        ]
        ports = [(each.port, urlsplit(each.metrics_url).port) for each in gateways]
        balancer = stack.enter_context(proxies.haproxy(tmp_path, certificates, ports))
        urls = f"tls://{proxies.HOST}:{balancer.port}", f"wss://{proxies.HOST}:{balancer.web_port}"

        async def join_by_both_ports():
            return [
                await stack.enter_async_context(connect(url, name=new_name(), ssl=context))
                for url in urls * 2
            ]

        async def set_redis(name, path, state):
            way, known = ways["ab".index(name)], len(balancer.log.read_text())
            way.upstream = path
            way.cut()
            await eventually(lambda: f"ready/gateway-{name} is {state}" in balancer.log.read_text()[known:])

        players = await join_by_both_ports()
        assert (await logins(a), await logins(b)) == (2, 2)

        await set_redis("a", tmp_path / "nothing", "stopping")
        players += await join_by_both_ports()
        assert (await logins(a), await logins(b)) == (2, 6)

        await set_redis("b", tmp_path / "nothing", "stopping")
        reader, writer = await asyncio.open_connection(proxies.HOST, balancer.port, ssl=context)
        writer.write(Hello("greed", name=new_name()).encode())
        assert await reader.readuntil(b"paused until its store is back")
        writer.transport.abort()
        await asyncio.sleep(IDLE_S)
        assert [await each.wait() for each in players] == [Outcome.WAITED] * 8
        assert (await logins(a), await logins(b)) == (2, 6)

        await set_redis("a", redis, "UP")
        await set_redis("b", redis, "UP")
        os.kill(a.pid, signal.SIGSTOP)
        # Well before the players would give up by themselves.
        async with asyncio.timeout(30):
            assert [await each.wait() for each in players] == [Outcome.WAITED] * 8
        assert await logins(b) >= 8
        assert "proxy" not in (a.output + b.output).lower()
