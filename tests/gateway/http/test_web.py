"""The web port of a real world: its files, its Origin check, and both games over WebSocket."""

import asyncio
import gzip
import http.client
import re
import socket
from urllib.parse import urljoin

import picows
import pytest

from clients.python_bot import Outcome, Refused, connect, isles
from clients.web import site_files
from gateway.http.origins import is_allowed
from gateway.limits import MAX_REQUEST_BYTES
from protocol.limits import MAX_WEB_MESSAGE_BYTES
from protocol.session import Hello
from tests.support.bots import new_name
from tests.support.live_world import LiveWorld, error_line, run_tessera
from tests.support.wait import eventually

LISTED = "https://games.example"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "dGVzc2VyYSB0ZXNzZXJhIQ==",
}


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    with LiveWorld(
        data=tmp_path_factory.mktemp("web"), isles_shards=1, web_origins=f"{LISTED.upper()}/"
    ) as world:
        world.up()
        world.ws_url = f"ws://127.0.0.1:{world.port + 1}"
        yield world
        assert "Traceback" not in world.supervisor.output
        assert world.supervisor.output.count("\n") < 20


def get(world, path, **headers):
    connection = http.client.HTTPConnection("127.0.0.1", world.port + 1, timeout=30)
    try:
        connection.request("GET", path, headers=headers)
        response = connection.getresponse()
        return response.status, response.headers, b"" if response.status == 101 else response.read()
    finally:
        connection.close()


def test_the_page_comes_under_a_strict_policy_packed_and_cached(web):
    assert web.web_url.rstrip("/") in web.supervisor.output
    status, headers, page = get(web, "/?from=friend")
    assert (status, page[:15].lower()) == (200, b"<!doctype html>")
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert gzip.decompress(get(web, "/", **{"Accept-Encoding": "br, gzip"})[2]) == page
    assert get(web, "/", **{"If-None-Match": headers["ETag"]})[::2] == (304, b"")


@pytest.mark.parametrize("path", ["/notifier.js", "/app.webmanifest", "/icon.svg"])
def test_the_addresses_that_browsers_have_stored_are_served(web, path):
    assert get(web, path)[0] == 200


def test_the_front_page_offers_only_the_games_that_run(tmp_path):
    with LiveWorld(data=tmp_path, games="greed") as world:
        page = get(world.up(), "/")[2]
        statuses = [get(world, path)[0] for path in ("/greed", "/isles", "/isles/main.js")]
    assert (re.findall(rb'<a [^>]*href="(\w+)"', page), statuses) == ([b"greed"], [200, 404, 404])


def test_a_world_without_a_browser_game_says_so():
    assert b"no game that plays in a browser" in site_files([])["/index.html"]


@pytest.mark.parametrize("path", ["/greed/", "/GREED", "/Greed/"])
def test_a_page_is_found_as_people_type_it(web, path):
    status, headers, _ = get(web, path)
    assert (status, urljoin(f"http://host/world{path}", headers["Location"])) == (
        302,
        "http://host/world/greed",
    )


@pytest.mark.parametrize(
    "path",
    ["/nothing.js", "/../__init__.py", "/%2e%2e/package.json", "//index.html", "//", "/sdk/package.json"],
)
def test_no_other_file_is_served(web, path):
    assert get(web, path)[0] == 404


def test_only_the_worlds_own_page_and_listed_ones_may_connect(web):
    own = web.web_url.rstrip("/")
    origins = [own, LISTED, "https://elsewhere.example", "null", own + "0"]
    assert [get(web, "/ws", Origin=origin, **UPGRADE)[0] for origin in origins] == [101, 101, 403, 403, 403]


def test_a_name_that_points_at_loopback_does_not_reach_a_private_world():
    page, host = "http://rebound.example:7778", "rebound.example:7778"
    assert is_allowed(page, host, (), is_private=False)
    assert not is_allowed(page, host, (), is_private=True)
    assert is_allowed("http://[::1]:7778", "[::1]:7778", (), is_private=True)
    assert not is_allowed("http://[", host, (), is_private=False)


async def test_one_account_plays_both_games_at_once_over_websocket(web):
    async with (
        connect(web.ws_url, name=new_name()) as pilot,
        isles.connect(web.ws_url, token=pilot.token) as lord,
    ):
        race = lord.view.catalog.races[0].key
        match_id = await lord.host("Two games", race, isles.Settings(seats=3, size="small", turn_limit=5))
        async with isles.connect(web.url, name=new_name()) as friend:
            await friend.open(match_id)
            await friend.sit(race)
            await lord.start()
            await friend.until(lambda view: view.plan)
            status = await asyncio.to_thread(web.status)
            with pytest.raises(Refused, match="has started"):
                await friend.start()
            await friend.resign()
        while lord.view.match.state == "playing":
            turn = lord.view.match.turn
            await lord.order(next(offer.order for offer in lord.view.plan.offers if not offer.obstacle))
            await lord.ready()
            await lord.until(lambda view, turn=turn: view.match.turn > turn or view.match.state == "over")
            assert await pilot.wait() == Outcome.WAITED
        assert lord.view.match.seats[0].name == pilot.me.name
        assert lord.view.board.ending.standings
    assert status["players"] == 3
    assert [(each["id"], each["game"]) for each in status["processes"] if each["role"] == "shard"] == [
        ("shard-1", "greed"),
        ("isles-1", "isles"),
    ]
    assert "matches: 1" in (await asyncio.to_thread(web.run, "audit")).stdout


class Listener(picows.WSListener):
    def __init__(self):
        self.received = bytearray()
        self.close_code = None

    def on_ws_frame(self, transport, frame):
        if frame.msg_type == picows.WSMsgType.CLOSE:
            self.close_code = frame.get_close_code()
            transport.disconnect()
        elif frame.msg_type == picows.WSMsgType.BINARY:
            self.received += frame.get_payload_as_bytes()


@pytest.mark.parametrize(
    ("kind", "messages", "code", "error"),
    [
        (picows.WSMsgType.TEXT, [b"hello"], picows.WSCloseCode.UNSUPPORTED_DATA, b""),
        (picows.WSMsgType.BINARY, [b"\x01\x09"], picows.WSCloseCode.OK, b"unknown_frame"),
        (
            picows.WSMsgType.BINARY,
            [bytes([byte]) for byte in Hello("greed", token="nobody's").encode()],
            picows.WSCloseCode.OK,
            b"bad_token",
        ),
    ],
)
async def test_a_bad_message_closes_that_socket_with_a_reason(web, kind, messages, code, error):
    transport, listener = await picows.ws_connect(Listener, f"{web.ws_url}/ws", use_aiofastnet=False)
    for message in messages:
        transport.send(kind, message)
    await transport.wait_disconnected()
    assert listener.close_code == code
    assert error in listener.received


@pytest.mark.parametrize(
    ("kind", "messages"),
    [(picows.WSMsgType.BINARY, [bytes(MAX_WEB_MESSAGE_BYTES + 1)]), (picows.WSMsgType.PING, [b""] * 400)],
)
async def test_a_flood_closes_a_socket_that_would_otherwise_stay_open(web, kind, messages):
    """Closing on unread input resets the connection, so the reason may not arrive."""
    transport, listener = await picows.ws_connect(Listener, f"{web.ws_url}/ws", use_aiofastnet=False)
    transport.send(picows.WSMsgType.BINARY, Hello("greed", name=new_name()).encode())
    await eventually(lambda: b"token" in listener.received)
    for message in messages:
        transport.send(kind, message)
    await transport.wait_disconnected()
    assert b"timed_out" not in listener.received
    assert b"malformed" not in listener.received


def test_a_busy_web_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        line = error_line(run_tessera("up", "--data", tmp_path, "--port", port - 1))
    assert "is in use" in line


@pytest.mark.parametrize(
    ("request_bytes", "status"),
    [
        (b"\x16\x03\x01 no\r\n\r\n", b"400"),
        (b"GET / HTTP/1.1\r\nHost: a\r\nCookie: " + b"c" * MAX_REQUEST_BYTES, b"431"),
        (b"POST / HTTP/1.1\r\nHost: a\r\n\r\n", b"405"),
        (b"GET / HTTP/1.1\r\nHost: a\r\nContent-Length: 9999999\r\n\r\nbody", b"400"),
        (b"GET /ws HTTP/1.1\r\nHost: a\r\n\r\n", b"400"),
        (b"HEAD / HTTP/1.0\r\n\r\n", b"200"),
        (b"HEAD / HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\nab", b"400"),
    ],
    ids=range(7),
)
def test_an_odd_request_is_answered_and_its_connection_closed(web, request_bytes, status):
    with socket.create_connection(("127.0.0.1", web.port + 1), timeout=30) as connection:
        connection.sendall(request_bytes)
        assert connection.makefile("rb").read().split()[1] == status
