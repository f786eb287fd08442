"""What a real gateway tells its operator. The tests are the proxies, and name clients that do not exist."""

import contextlib
import re
import socket

import pytest
from prometheus_client import CollectorRegistry

from gateway.limits import DIAGNOSTIC_INTERVAL_S
from gateway.net.diagnostics import Diagnostics
from gateway.net.proxy_header import BINARY_START
from loadtest.websocket import masked, upgrade_request
from protocol.session import Hello
from tests.support.bots import new_name
from tests.support.external_redis import make_certificates
from tests.support.live_world import LIMIT_S, LiveWorld, read_metrics

BALANCER, WEB_PROXY, UNDECLARED = "127.0.0.2", "127.0.0.3", "127.0.0.4"
PER_ADDRESS = 2
TEXT_HEADER = b"PROXY TCP4 192.0.2.1 192.0.2.2 50000 7777\r\n"
BINARY_HEADER = BINARY_START + b"\x21\x11\0\x0c" + socket.inet_aton("192.0.2.1") * 3
HEALTH_CHECK = BINARY_START + b"\x20\0\0\0"


class Gateway:
    def __init__(self, running, stack):
        self.running, self._stack = running, stack

    def send(self, source, data, *, web=False):
        address = "127.0.0.1", self.running.port + web
        connection = self._stack.enter_context(socket.create_connection(address, LIMIT_S, (source, 0)))
        connection.sendall(data)
        return connection

    def join(self, source, *lines, path="/ws", host="a", before=b"", **hello):
        """Over a WebSocket, which stays open. Returns "welcome", an error's code, or an HTTP status."""
        head = upgrade_request("\r\n".join([host, *lines]), path)
        frame = Hello("greed", **hello or {"name": new_name()}).encode()
        connection, answer = self.send(source, before + head + masked(frame), web=True), b""
        while not (
            found := re.search(rb"(?<=HTTP/1.1 )4\d\d|full|rate_limited|wrong_password|guest", answer)
        ):
            more = connection.recv(4096)
            assert more, answer
            answer += more
        return found[0].decode().replace("guest", "welcome")

    def counts(self):
        samples = read_metrics(self.running.metrics_url)
        ours = re.compile(r"tessera_gateway_(?:address_refusals|proxy_problems|refused_sockets)_total:(.+)")
        return {found[1]: count for name, count in samples.items() if count and (found := ours.match(name))}

    def warnings(self):
        return re.findall(r"warning: (.*)", self.running.output)


@pytest.fixture
def start(world):
    with LiveWorld(data=world.data) as same_world, contextlib.ExitStack() as stack:

        def start(**settings):
            declared = {"proxies": f"{BALANCER}, {WEB_PROXY}", "web_proxies": WEB_PROXY}
            limits = {"connections_per_address": PER_ADDRESS}
            return Gateway(same_world.start_gateway(**declared | limits | settings), stack)

        yield start


def test_each_kind_is_logged_once_a_minute_and_counted_always(caplog):
    registry, now_s = CollectorRegistry(), 0
    diagnostics = Diagnostics(registry, lambda: now_s)
    for now_s in (0, 1, DIAGNOSTIC_INTERVAL_S - 1, DIAGNOSTIC_INTERVAL_S):
        diagnostics.limit_reached("signups", f"192.0.2.{now_s}")
    diagnostics.limit_reached("logins", "192.0.2.1")
    assert ["(2 more" in each for each in caplog.messages] == [False, True, False]
    assert registry.get_sample_value("tessera_gateway_address_refusals_total", {"limit": "signups"}) == 4


@pytest.mark.slow
def test_clients_of_a_web_proxy_are_limited_apart_even_on_one_connection(start):
    gateway = start()
    page = b"GET /keys/ HTTP/1.1\r\nHost: a\r\nX-Forwarded-For: 192.0.2.99\r\n\r\n"
    for network in ("192.0.2.10:", "192.0.2.11:", "2001:db8::"):
        chains = [f"X-Forwarded-For: 127.0.0.1, {network}{each}" for each in range(PER_ADDRESS + 1)]
        assert [gateway.join(WEB_PROXY, each, before=page) for each in chains] == [
            "welcome",
            "welcome",
            "full",
        ]
    assert gateway.counts() == {"connections": 3}
    (line,) = gateway.warnings()
    assert re.search("192.0.2.10, .*connections_per_address.*web_proxies.*unlimited_addresses", line)


@pytest.mark.slow
def test_a_gateway_with_tls_says_that_a_proxy_speaks_plainly(start, tmp_path):
    _, chain, key = vars(make_certificates(tmp_path)).values()
    gateway = start(tls_cert=chain, tls_key=key)
    assert b"needs TLS" in gateway.send(BALANCER, TEXT_HEADER + Hello("greed", name="A").encode()).recv(4096)
    assert gateway.counts() == {"no_tls": 1}
    assert "take tls_cert out" in gateway.warnings()[0]


@pytest.mark.slow
def test_a_proxy_on_this_machine_that_names_nobody_is_limited_and_logged(start):
    gateway = start()
    for source, line in ((UNDECLARED, "X-Forwarded-For: 192.0.2.{}"), (WEB_PROXY, "X-Real-IP: 192.0.2.{}")):
        assert [gateway.join(source, line.format(each)) for each in range(3)] == [
            "welcome",
            "welcome",
            "full",
        ]
    assert gateway.counts() == {"undeclared": 3, "no_address": 3, "connections": 2}
    undeclared, _, no_address = gateway.warnings()
    assert re.match(f"{UNDECLARED} .*not declared.*web_proxies", undeclared)
    assert re.match(f"{WEB_PROXY} .*proxy_set_header X-Forwarded-For", no_address)
    assert "from this machine" not in gateway.running.output
    assert [gateway.join("127.0.0.1") for _ in range(4)] == ["welcome"] * 4
    assert gateway.running.output.count("spare 3 connections from this machine") == 1


@pytest.mark.slow
def test_refused_sign_ups_and_logins_are_logged_and_counted_by_their_limit(start):
    gateway = start(connections_per_address=64, signups_per_address_hour=2, logins_per_address_minute=3)
    answers = [gateway.join(WEB_PROXY, "X-Forwarded-For: 192.0.2.30") for _ in range(4)]
    answers.append(gateway.join(WEB_PROXY, "X-Forwarded-For: 192.0.2.30", name="Ada", password="a" * 8))
    assert answers == ["welcome"] * 2 + ["rate_limited"] * 3
    assert gateway.counts() == {"signups": 1, "logins": 2}
    signups, logins = gateway.warnings()
    assert re.search("192.0.2.30, .*signups_per_address_hour.*balancer", signups)
    assert "logins_per_address_minute" in logins
    for lines in (0, 0, 1, 1):
        assert gateway.join("127.0.0.1") == "welcome"
        assert gateway.running.output.count("spare many sign-ups from this machine") == lines


@pytest.mark.slow
def test_an_undeclared_proxy_header_is_noticed_and_probes_are_not(start):
    gateway = start()
    for web in (False, True):
        for source in (BALANCER, WEB_PROXY, UNDECLARED):
            for data in (b"", HEALTH_CHECK):
                gateway.send(source, data, web=web).close()
    assert gateway.join(WEB_PROXY) == gateway.join("127.0.0.1") == "welcome"
    assert (gateway.counts(), gateway.warnings()) == ({}, [])
    for web in (False, True):
        for header in (TEXT_HEADER, BINARY_HEADER):
            refused = gateway.send(UNDECLARED, header + upgrade_request("a"), web=web)
            assert re.search(b"unknown_frame|400", refused.recv(4096))
    assert gateway.counts() == {"undeclared": 4}
    (line,) = gateway.warnings()
    assert re.match(f"{UNDECLARED} .*sent a PROXY header.*list it in proxies", line)


@pytest.mark.slow
def test_only_the_proxys_own_page_opens_a_socket_and_refusals_are_logged(start):
    gateway = start(proxies="", connections_per_address=64)

    def join(origin, host, *lines, source=WEB_PROXY, **options):
        forwarding = "X-Forwarded-For: 192.0.2.20", "X-Forwarded-Proto: https"
        return gateway.join(source, f"Origin: {origin}", *forwarding, *lines, host=host, **options)

    assert join("https://a.test", "a.test") == join("https://a.test", "a.test:443") == "welcome"
    assert join("https://a.test:8443", "upstream", "X-Forwarded-Host: a.test:8443") == "welcome"
    assert join("https://a.test:8443", "a.test") == "403"
    assert join("http://a.test", "a.test") == join("https://b.test", "a.test") == "403"
    assert join("https://a.test", "a.test", path="/sub/ws") == "404"
    assert gateway.counts() == {"origin": 3, "path": 1}
    origin, path = gateway.warnings()
    assert re.search(r"'https://a.test:8443'.*'a.test' \(403\).*Host \$http_host", origin)
    assert re.search(r"'/sub/ws' is not found.*sub-path", path)
    # The world listens on loopback, so a name that points there must still not get in.
    assert join("https://a.test", "a.test", source=UNDECLARED) == "403"
    assert gateway.join(WEB_PROXY, "Origin: http://a.test", host="a.test") == "403"
