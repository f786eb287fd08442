"""Each wrong pairing of scheme and port, as the SDK and the desktop client tell of it."""

import asyncio
import contextlib
import ssl

import pytest

from clients.desktop.errors import ClientError
from clients.desktop.login import Login
from clients.desktop.preferences import Profile
from clients.python_bot import connect, isles
from gateway.net.listener import NEEDS_TLS
from protocol.common.streams import Address
from tests.support.external_redis import make_certificates
from tests.support.live_world import LiveWorld

pytestmark = pytest.mark.slow

GAME, WEB = 0, 1
NO_TLS, GAME_PORT, WEB_PORT = "does not answer in TLS", "game's own port", "web port"
# Whether the world has TLS, the scheme, and the port.
CAUSES = {
    (False, "tcp", WEB): WEB_PORT,
    (False, "tls", GAME): NO_TLS,
    (False, "tls", WEB): NO_TLS,
    (False, "ws", GAME): GAME_PORT,
    (False, "wss", GAME): NO_TLS,
    (False, "wss", WEB): NO_TLS,
    (True, "tcp", WEB): WEB_PORT,
    (True, "tls", WEB): WEB_PORT,
    (True, "ws", GAME): GAME_PORT,
    (True, "wss", GAME): GAME_PORT,
}


@pytest.fixture(scope="module")
def tls_world(tmp_path_factory):
    authority, chain, key = vars(make_certificates(tmp_path_factory.mktemp("tls"))).values()
    with LiveWorld(
        data=tmp_path_factory.mktemp("world"), world_size=256, tls_cert=chain, tls_key=key
    ) as started:
        started.authority = authority
        yield started.up()


@pytest.mark.parametrize(("has_tls", "scheme", "port"), CAUSES)
async def test_a_wrong_pairing_names_its_likely_cause(world, tls_world, tmp_path, has_tls, scheme, port):
    url = f"{scheme}://127.0.0.1:{(tls_world if has_tls else world).port + port}"
    trust = ssl.create_default_context(cafile=tls_world.authority) if scheme in ("tls", "wss") else None
    cause = CAUSES[has_tls, scheme, port]
    for enter in (connect, isles.connect):
        with pytest.raises(ConnectionError, match=cause):
            # Shorter than the gateway's wait for a whole request.
            async with enter(url, name="Ada", ssl=trust, timeout=8):
                pass
    if scheme in ("tcp", "tls"):
        profile = Profile(tmp_path)
        profile.preferences.certificate = str(tls_world.authority)
        with pytest.raises(ClientError, match=cause):
            await Login(profile, url, "Ada").join(contextlib.AsyncExitStack(), "", 8)


@pytest.mark.parametrize(
    ("answer", "cause"), [(NEEDS_TLS.encode(), "needs TLS"), (b"", "closed the connection without a word")]
)
async def test_a_server_that_turns_a_plain_client_away_is_a_connection_error(answer, cause, monkeypatch):
    """A real world with TLS spares loopback."""
    monkeypatch.setattr("clients.python_bot.connection._HELLO_RETRY_S", 0)

    async def turn_away(reader, writer):
        await reader.read(1024)
        writer.write(answer)
        writer.close()

    async with await asyncio.start_server(turn_away, "127.0.0.1", 0) as server:
        with pytest.raises(ConnectionError, match=cause):
            async with connect(f"tcp://127.0.0.1:{server.sockets[0].getsockname()[1]}", name="Ada"):
                pass


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" LocalHost:8 ", ("tcp", "localhost", 8)),
        ("::1", ("tcp", "::1", 7777)),
        ("TLS://[::1]/", ("tls", "::1", 7777)),
        ("wss://a.test/ws", ("wss", "a.test", 443)),
        ("wss://a.test/my/isles", ("wss", "a.test", 443, "/my/isles")),
        ("wss://a.test/my/isles/#/m/abc", ("wss", "a.test", 443, "/my/isles")),
        ("ws://a.test:80/îles/ws", ("ws", "a.test", 80, "/%C3%AEles")),
        ("wss://a.test/ws/ws", ("wss", "a.test", 443, "/ws")),
    ],
)
def test_an_address_is_completed(typed, meant):
    assert Address.parse(typed) == Address(*meant) == Address.parse(Address(*meant).url)


@pytest.mark.parametrize(
    "typed",
    ["7777", "tcp://a:0", "tcp://a:x", "tcp://a/7778", "ws://a/b c", "tcp://me:hunter2@a", "a..b"],
)
def test_no_part_of_an_address_is_passed_over(typed):
    with pytest.raises(ValueError, match="looks like") as refusal:
        Address.parse(typed)
    assert "hunter2" not in str(refusal.value)
