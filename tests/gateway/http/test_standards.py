"""The web, metrics and ops ports of a real world, against RFC 9110, 9112 and 6455."""

import http.client
import io
import socket
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

import pytest

from gateway.limits import MAX_REQUEST_BYTES
from loadtest.websocket import upgrade_request

UPGRADE = upgrade_request("localhost").decode()


def request(start, *lines):
    return "\r\n".join([start, "Host: localhost", *lines, "", ""])


def exchange(port, text):
    """The first answer's status and headers, and all that follows them."""
    with socket.create_connection(("127.0.0.1", port), timeout=30) as connection:
        connection.sendall(text.encode())
        connection.shutdown(socket.SHUT_WR)
        answer = io.BytesIO(connection.makefile("rb").read())
    status, headers = int(answer.readline().split()[1]), http.client.parse_headers(answer)
    assert parsedate_to_datetime(headers["Date"]).tzname() == "UTC"
    return status, headers, answer.read()


@pytest.fixture(scope="module")
def web(world):
    return world.port + 1


@pytest.fixture(scope="module", params=["web", "metrics", "ops"])
def page(request, world):
    """A port, and a path that it serves."""
    urls = {"web": world.web_url, "ops": world.ops_url, "metrics": world.process("gateway")["metrics_url"]}
    return urlsplit(urls[request.param])


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (request("GET http://localhost@@ HTTP/1.1"), 200),
        (request("GET HTTP://LOCALHOST:1@@?a=b HTTP/1.1"), 200),
        ("GET http://localhost@@ HTTP/1.1\r\nHost: elsewhere.test\r\n\r\n", 200),
        ("GET @@ HTTP/1.0\r\n\r\n", 200),
        (request("GET /nothing HTTP/1.1"), 404),
        (request("GET http://me@localhost@@ HTTP/1.1"), 400),
        (request("GET nothing HTTP/1.1"), 400),
        (request("GET * HTTP/1.1"), 400),
        ("GET @@ HTTP/1.1\r\n\r\n", 400),
        ("GET @@ HTTP/1.1\r\nHost: local host\r\n\r\n", 400),
        (request("GET @@ HTTP/1.1", "Host: localhost"), 400),
        (request("GET @@ HTTP/1.1", "Content-Length: 0", "Transfer-Encoding: chunked"), 400),
        (request("BREW @@ HTTP/1.1"), 501),
    ],
)
def test_every_port_reads_a_request_alike(page, text, status):
    assert exchange(page.port, text.replace("@@", page.path or "/"))[0] == status


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE", "PATCH", "OPTIONS", "TRACE"])
def test_a_wrong_method_is_told_the_right_ones(page, method):
    status, headers, _ = exchange(page.port, request(f"{method} {page.path or '/'} HTTP/1.1"))
    assert (status, headers["Allow"]) == (405, "GET, HEAD")


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        (request("POST /keys/ HTTP/1.1"), "GET, HEAD, PUT, DELETE"),
        (UPGRADE.replace("GET", "HEAD"), "GET"),
        (request("POST / HTTP/1.1", "Content-Length: 4", "Expect: 100-continue"), "GET, HEAD"),
        (request("POST / HTTP/1.1", "Content-Length: 3000000") + "a" * 3_000_000, "GET, HEAD"),
    ],
    ids=range(4),
)
def test_allow_is_that_of_the_resource_and_survives_a_body(web, text, allowed):
    status, headers, _ = exchange(web, text)
    assert (status, headers["Allow"]) == (405, allowed)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (request("GET http://localhost HTTP/1.1"), 200),
        (request("GET /%69ndex.html HTTP/1.1"), 200),
        (request("GET /common%2Fstate.js HTTP/1.1"), 404),
        ("\r\n" + request("GET / HTTP/1.1"), 200),
        (request("GET / HTTP/2.0"), 505),
        (request(f"GET /{'a' * MAX_REQUEST_BYTES} HTTP/1.1"), 414),
        (f"GET /{'a' * MAX_REQUEST_BYTES}", 414),
        (request("GET / HTTP/1.1", f"Cookie: {'a' * MAX_REQUEST_BYTES}"), 431),
        (request("GET / HTTP/1.1", 'If-Match: "other"'), 412),
        (request("GET / HTTP/1.1", "If-Match: *"), 200),
    ],
    ids=range(10),
)
def test_the_web_port_answers_with_the_status_that_fits(web, text, status):
    assert exchange(web, text)[0] == status


def test_head_has_the_length_of_get_and_no_body_even_between_empty_lines(web):
    for path in ("/", "/keys/", "/nothing"):
        text = request(f"HEAD {path} HTTP/1.1") + "\r\n" + request(f"GET {path} HTTP/1.1")
        status, headers, rest = exchange(web, text)
        assert rest.startswith(f"HTTP/1.1 {status}".encode())
        assert len(rest.partition(b"\r\n\r\n")[2]) == int(headers["Content-Length"]) > 0


def test_gzip_is_used_only_where_it_is_wanted(web):
    wanted = ["gzip", "GZip ; Q=0.5", "br, *", "x-gzip", "gzip\r\nAccept-Encoding: br", "*;q=0, gzip"]
    unwanted = ["", "gzip;q=0", "gzip; q=0.000, *", "*;q=0", "notgzip", "gzip;q=0.1, identity", "gzip;q=x"]
    found = {
        each: exchange(web, request("GET / HTTP/1.1", f"Accept-Encoding: {each}"))[1]["Content-Encoding"]
        for each in wanted + unwanted
    }
    assert found == dict.fromkeys(wanted, "gzip") | dict.fromkeys(unwanted)


def test_if_none_match_is_a_list_and_is_compared_weakly(web):
    tag = exchange(web, request("GET / HTTP/1.1"))[1]["ETag"]
    values = [f'"a", {tag}', tag.removeprefix("W/"), "*", '"a"']
    answers = [exchange(web, request("GET / HTTP/1.1", f"If-None-Match: {each}")) for each in values]
    assert [(status, headers["ETag"]) for status, headers, _ in answers] == [(304, tag)] * 3 + [(200, tag)]


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [
        ("Connection: Upgrade", "Connection: keep-alive, upgrade", 101),
        ("Connection: Upgrade", "Connection: Upgrade\r\nConnection: keep-alive", 101),
        ("Upgrade: websocket", "Upgrade: h2c, WebSocket", 101),
        ("/ws", "http://localhost/ws?a", 101),
        ("HTTP/1.1", "HTTP/1.0", 400),
        ("Connection: Upgrade", "Connection: keep-alive", 400),
        ("Upgrade: websocket", "Upgrade: h2c", 400),
        ("dGhlIHNhbXBsZSBub25jZQ==", "a2V5", 400),
        ("==", "==\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==", 400),
    ],
)
def test_only_a_whole_handshake_is_upgraded(web, old, new, status):
    found, headers, _ = exchange(web, UPGRADE.replace(old, new))
    accept = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=" if status == 101 else None
    assert (found, headers["Sec-WebSocket-Accept"]) == (status, accept)


@pytest.mark.parametrize("version", ["8", "14", ""])
def test_a_wrong_version_is_told_the_right_one(web, version):
    status, headers, _ = exchange(web, UPGRADE.replace(": 13", f": {version}"))
    assert (status, headers["Sec-WebSocket-Version"], headers["Upgrade"]) == (426, "13", "websocket")
