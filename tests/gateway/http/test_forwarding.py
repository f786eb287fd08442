import random
from ipaddress import ip_address, ip_network

import pytest

from gateway.http.forwarding import find_sender
from gateway.http.request import read_request

PROXIES = [ip_network("10.0.0.0/24"), ip_network("fd00::/64")]


def sender_of(peer, *lines):
    return find_sender(read_request("GET", "/ws", "1.0", lines), ip_address(peer), 7778, PROXIES)


def forwarded(peer, *values):
    return sender_of(peer, *(("X-Forwarded-For", value) for value in values))


@pytest.mark.parametrize(
    ("values", "client"),
    [
        (["192.0.2.1"], "192.0.2.1"),
        (["192.0.2.1:5000"], "192.0.2.1"),
        (["::ffff:192.0.2.1"], "192.0.2.1"),
        (["2001:DB8::1"], "2001:db8::1"),
        (["[2001:db8::1]:5000"], "2001:db8::1"),
        (["127.0.0.1, 192.0.2.1,10.0.0.7 , [fd00::1]"], "192.0.2.1"),
        (["198.51.100.1", "192.0.2.1", "10.0.0.7"], "192.0.2.1"),
        (["10.0.0.8, 10.0.0.7"], "10.0.0.8"),
    ],
)
def test_the_client_is_the_last_address_that_is_no_declared_proxys(values, client):
    assert forwarded("10.0.0.1", *values) == (ip_address(client), False, True, None)


@pytest.mark.parametrize(
    "hop", ["", "unknown", "unix:", "1.2.3", "01.2.3.4", "fe80::1%eth0", "[::1", "1.2.3.4 x"]
)
def test_nothing_before_garbage_is_believed(hop):
    sender = forwarded("10.0.0.1", f"127.0.0.1, {hop}, 10.0.0.7")
    assert (str(sender.address), sender.is_proxy, sender.problem[0]) == ("10.0.0.7", True, "no_address")


def test_nothing_that_a_client_writes_changes_its_address():
    rng = random.Random(1)
    pieces = ["127.0.0.1", "10.0.0.7", "::1", "203.0.113.9", ",", ", ", '"', "[", "]", ":", ";", "\t", "\\"]
    for _ in range(500):
        written = "".join(rng.choices(pieces, k=rng.randrange(8)))
        senders = (
            forwarded("10.0.0.1", f"{written}, 192.0.2.1"),
            forwarded("10.0.0.1", written, "192.0.2.1"),
            forwarded("192.0.2.1", written),
        )
        assert {str(each.address) for each in senders} == {"192.0.2.1"}


@pytest.mark.parametrize(
    ("peer", "lines", "problem"),
    [
        ("192.0.2.1", [("Forwarded", "for=127.0.0.1")], "undeclared"),
        ("127.0.0.1", [("X-Real-IP", "192.0.2.1")], "undeclared"),
        ("127.0.0.1", [("Origin", "https://play.example")], "undeclared"),
        ("10.0.0.1", [("X-Real-IP", "192.0.2.1")], "no_address"),
        ("10.0.0.1", [("Origin", "https://play.example")], "no_address"),
        ("10.0.0.1", [], None),
        ("192.0.2.1", [("Origin", "https://play.example")], None),
        ("127.0.0.1", [("Origin", "http://localhost:3000")], None),
        ("127.0.0.1", [("Origin", "http://this-machine:7778")], None),
        ("127.0.0.1", [("Origin", "http://[")], None),
    ],
)
def test_a_proxy_that_names_no_client_is_noticed_and_a_direct_client_is_not(peer, lines, problem):
    sender = sender_of(peer, *lines)
    assert (str(sender.address), sender.problem and sender.problem[0]) == (peer, problem)
