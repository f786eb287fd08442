import asyncio
import contextlib
import http.client
import socket
import threading

import pytest
from prometheus_client import CollectorRegistry

from tessera.limits import MAX_HTTP_CONNECTIONS
from tessera.ops import http as served
from tessera.ops.http import HttpServer, Probes, ok
from tests.support.wait import wait_until


@contextlib.contextmanager
def serving(answer):
    listening = socket.create_server(("127.0.0.1", 0))
    with contextlib.closing(HttpServer(listening, answer)):
        yield listening.getsockname()


def ask(address, path="/", method="GET", **headers):
    with contextlib.closing(http.client.HTTPConnection(*address, timeout=30)) as connection:
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        return response.status, response.read().decode()


@pytest.fixture(scope="module")
def echo():
    with serving(lambda path, _: ok("text/plain", path.encode())) as address:
        yield address


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9000", 200),
        ("LOCALHOST", 200),
        ("[::1]:80", 200),
        ("rebound.example", 403),
        ("127.0.0.1.example:80", 403),
        ("", 403),
        ("[::1", 400),
    ],
)
def test_a_loopback_port_answers_to_loopback_names_alone(echo, host, status):
    assert ask(echo, Host=host)[0] == status


def test_it_only_reads(echo):
    assert ask(echo, "/page?query") == (200, "/page")
    assert ask(echo, method="HEAD") == (200, "")
    assert {ask(echo, method=method)[0] for method in ("POST", "PUT", "DELETE")} == {405}


def test_a_failing_page_is_logged_and_the_next_is_served(caplog):
    with serving(lambda path, _: ok("text/plain", b"%d" % int(path[1:]))) as address:
        assert ask(address, "/one")[0] == 500
        assert ask(address, "/1") == (200, "1")
    assert "ValueError" in caplog.text


def test_connections_past_the_limit_are_closed_until_there_is_room():
    def is_served():
        with contextlib.suppress(ConnectionError):
            return ask(address)[0] == 200

    entered, leave = threading.Semaphore(0), threading.Event()

    def answer(path, _):
        if path == "/slow":
            entered.release()
            leave.wait()
        return ok("text/plain", b"")

    with serving(answer) as address, contextlib.ExitStack() as held:
        held.callback(leave.set)
        for _ in range(MAX_HTTP_CONNECTIONS):
            held.enter_context(socket.create_connection(address)).sendall(b"GET /slow HTTP/1.0\r\n\r\n")
            assert entered.acquire(timeout=30)
        assert not is_served()
        leave.set()
        wait_until(is_served)


async def test_liveness_is_the_event_loop_turning_and_readiness_is_more(monkeypatch):
    reasons = ["starting"]
    with serving(Probes(CollectorRegistry(), lambda: reasons[-1]).handle) as address:
        assert await asyncio.to_thread(ask, address, "/livez") == (200, "ok\n")
        assert await asyncio.to_thread(ask, address, "/readyz") == (503, "starting\n")
        reasons.append(None)
        assert await asyncio.to_thread(ask, address, "/readyz") == (200, "ok\n")

        monkeypatch.setattr(served, "LOOP_TIMEOUT_S", 0.01)
        # Asking from the loop's own thread holds it up.
        assert ask(address, "/livez") == ask(address, "/readyz") == (503, "the event loop is stuck\n")
        assert ask(address, "/metrics")[0] == 200
