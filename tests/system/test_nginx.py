"""The shipped nginx file in front of a real world, for the SDK and for Chromium."""

import asyncio
import re
import ssl

import pytest
from playwright.sync_api import expect

from clients.python_bot import Outcome, connect
from loadtest.websocket import masked, upgrade_request
from protocol.session import Hello
from tests.clients.web.player import PATIENCE_MS, Player
from tests.support import proxies
from tests.support.bots import new_name
from tests.support.browser import chromium
from tests.support.external_redis import make_certificates
from tests.support.live_world import ROOT, LiveWorld
from tests.support.proxies import HOST, SUB_PATH
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

# A proxy in front of nginx, as which a test can name clients that are not on loopback.
OUTER_PROXY = "127.0.0.3"
PER_ADDRESS = 2


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    return make_certificates(tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="module")
def context(certificates):
    return ssl.create_default_context(cafile=certificates.authority)


@pytest.fixture(scope="module")
def behind(tmp_path_factory):
    """With the settings that the file asks for."""
    settings = dict(
        re.findall(r'^#     (\w+) = "(.*)"', (ROOT / "deploy/nginx/nginx.conf").read_text(), re.M)
    )
    settings["web_proxies"] += f", {OUTER_PROXY}"
    data = tmp_path_factory.mktemp("behind")
    with LiveWorld(data=data, isles_shards=1, connections_per_address=PER_ADDRESS, **settings) as world:
        yield world.up()
        assert "Traceback" not in world.supervisor.output


@pytest.fixture(scope="module")
def nginx(behind, certificates, tmp_path_factory):
    with proxies.nginx(tmp_path_factory.mktemp("nginx"), certificates, behind.port) as running:
        yield running


async def test_the_sdk_plays_on_both_ports_and_under_the_sub_path(nginx, context):
    sub = f"wss://{HOST}:{nginx.sub_port}{SUB_PATH}"
    for url in (f"tls://{HOST}:{nginx.port}", f"wss://{HOST}:{nginx.root_port}", sub, f"{sub}/", f"{sub}/ws"):
        async with connect(url, name=new_name(), ssl=context) as bot:
            assert await bot.wait() == Outcome.WAITED


async def test_a_player_has_its_own_address_and_cannot_take_another(nginx, context):
    writers = []

    async def is_welcome(source, named):
        reader, writer = await asyncio.open_connection(
            HOST, nginx.sub_port, ssl=context, local_addr=(source, 0)
        )
        writers.append(writer)
        writer.write(upgrade_request(f"a\r\nX-Forwarded-For: {named}", f"{SUB_PATH}/ws"))
        answer = await reader.readuntil(b"\r\n\r\n")
        writer.write(masked(Hello("greed", name=new_name()).encode()))
        while not re.search(b"token|from this address", answer):
            more = await reader.read(4096)
            assert more, answer
            answer += more
        return b"token" in answer

    assert [await is_welcome(OUTER_PROXY, "::1, 192.0.2.1") for _ in range(3)] == [True, True, False]
    assert await is_welcome(OUTER_PROXY, "192.0.2.2")
    assert await is_welcome("127.0.0.9", "192.0.2.1")
    for writer in writers:
        writer.transport.abort()


@pytest.mark.parametrize(
    ("mistake", "cure"),
    [
        ({"tessera_web/;": "tessera_web;"}, "end both location and proxy_pass with a slash"),
        ({"proxy_set_header Upgrade $http_upgrade;": ""}, "proxy_set_header Upgrade"),
    ],
    ids=["sub-path", "upgrade"],
)
async def test_a_common_mistake_is_logged_with_its_cure(
    behind, certificates, context, tmp_path, mistake, cure
):
    with (
        proxies.nginx(tmp_path, certificates, behind.port, mistake) as wrong,
        pytest.raises(OSError, match="no Tessera WebSocket"),
    ):
        async with connect(f"wss://{HOST}:{wrong.sub_port}{SUB_PATH}", name=new_name(), ssl=context):
            pass
    behind.supervisor.wait_for_output(cure)


def test_browsers_play_at_the_root_and_under_the_sub_path(nginx):
    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        for port, path in ((nginx.root_port, ""), (nginx.sub_port, SUB_PATH)):
            site, name = f"https://isles.test:{port}{path}", new_name()
            host = Player(browser, f"{site}/isles", ignore_https_errors=True).log_in(name)
            link = host.host("Behind nginx")
            assert re.fullmatch(rf"{site}/isles#/m/[a-z2-7]{{16}}", link)
            friend = Player(browser, link, ignore_https_errors=True)
            friend.log_in(new_name()).press("Join this match", "Fallen")

            (cookie,) = wait_until(host.page.context.cookies)
            assert (cookie["path"], cookie["secure"], cookie["httpOnly"]) == (f"{path}/keys", True, True)
            stored = host.page.evaluate("Object.keys(localStorage)")
            assert stored and all(key.startswith(f"{path}/" if path else "isles.") for key in stored)
            assert host.problems + friend.problems == []

            # Without its last slash, and with only the cookie to remember the player by.
            host.page.evaluate("localStorage.clear(); sessionStorage.clear()")
            host.page.goto(site)
            host.sees(name)
            assert host.page.url.startswith(f"{site}/")
