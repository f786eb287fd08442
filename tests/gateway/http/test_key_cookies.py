import json

import pytest

from gateway.http import key_cookies

TOKEN = "t" * 32


def read(cookie="", page="http://a.test", ends=("10.0.0.1", "10.0.0.2")):
    return json.loads(key_cookies.handle("GET", {"cookie": cookie, "tessera-page": page}, ends).body)


def test_a_key_is_read_back_among_the_odd_cookies_of_other_sites():
    reply = key_cookies.handle("PUT", {"tessera-key": f"{TOKEN}=O'Brien%20%C3%A9"}, ())
    ours = reply.headers["Set-Cookie"].partition(";")[0]
    assert read(f'a={{"b": "c d; {ours}; tessera-key-short=x; =')["keys"] == {TOKEN: "O'Brien é"}


@pytest.mark.parametrize("key", ["", TOKEN, "short=Ada", f"{TOKEN}=a; Domain=test", f"{TOKEN}={'a' * 301}"])
def test_nothing_but_a_key_becomes_a_cookie(key):
    reply = key_cookies.handle("PUT", {"tessera-key": key}, ())
    assert (reply.status, "Set-Cookie" in reply.headers) == (400, False)


def test_a_page_is_private_by_its_address_or_by_a_local_name_and_both_ends():
    private = ["192.168.1.9", "[fd00::1]", "nas", "nas.local", "a.home.arpa"]
    public = ["203.0.113.9", "[2001:db8::1]", "example.org", "10.0.0.1.example.org", "lan.example.org", ""]
    assert [host for host in private + public if read(page=f"http://{host}")["is_private"]] == private
    assert not read(page="http://nas.local", ends=("10.0.0.1", "203.0.113.9"))["is_private"]
