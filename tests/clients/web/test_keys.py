"""A browser never loses a guest by itself, and gives a password to no open network."""

import contextlib
import json
import re
import select
import socket
import socketserver
import threading
import time
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from protocol.session import Error
from tests.clients.web.player import Player
from tests.support.external_redis import make_certificates
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow


def as_release_0_1_0_left_it(url, name, token):
    stored = [{"name": "isles.name", "value": name}, {"name": "isles.token", "value": token}]
    return {"cookies": [], "origins": [{"origin": urljoin(url, "/").rstrip("/"), "localStorage": stored}]}


def is_playing_as(player, name):
    expect(player.button(f"Account of {name}")).to_be_visible()


def token_of(player):
    return player.page.evaluate("localStorage.getItem('isles.token')")


def has_cookie_for(player, token):
    return any(token in cookie["name"] for cookie in player.page.context.cookies())


def another_tab(player):
    tab = object.__new__(Player)
    tab.on_phone, tab.page = player.on_phone, player.page.context.new_page()
    tab.page.on("pageerror", lambda error: player.problems.append(error.stack))
    tab.page.goto(player.page.url)
    return tab


def test_a_stale_title_page_costs_no_guest_and_each_tab_keeps_its_own(visit):
    first = visit(on_phone=True)
    second = another_tab(first)
    second.sees("Play as a guest")
    first.log_in("Ann")
    second.log_in("Ben")
    first.page.reload()
    is_playing_as(first, "Ann")

    first.page.close()
    second.press("Account of Ben", "Switch player")
    second.fits_the_screen()
    second.press("Continue as Ann")
    is_playing_as(second, "Ann")


def test_a_key_that_the_world_refuses_for_a_while_is_kept(visit):
    player = visit().log_in("Cleo")
    refusal = Error("bad_token", "no account in this world has that token").encode()
    is_another_world = True
    player.page.route_web_socket(
        "**/ws",
        lambda line: (
            line.on_message(lambda _: line.send(refusal)) if is_another_world else line.connect_to_server()
        ),
    )
    player.page.reload()
    player.sees("Your name")
    is_another_world = False
    player.log_in("Dov").press("Account of Dov", "Switch player", "Try again as Cleo")
    is_playing_as(player, "Cleo")


def test_a_guest_of_release_0_1_0_outlasts_the_clearing_of_script_storage(visit, isles):
    token = token_of(visit().log_in("Émile"))
    player = visit(storage_state=as_release_0_1_0_left_it(isles.web_url, "Émile", token))
    is_playing_as(player, "Émile")
    wait_until(lambda: has_cookie_for(player, token), 10)
    (cookie,) = player.page.context.cookies()
    assert (cookie["httpOnly"], cookie["path"], cookie["sameSite"]) == (True, "/keys", "Strict")
    assert cookie["expires"] > time.time() + 365 * 86_400

    player.page.evaluate("localStorage.clear(), sessionStorage.clear()")
    player.page.reload()
    is_playing_as(player, "Émile")


def test_a_sign_up_whose_answer_is_lost_is_finished_even_after_a_reload(visit):
    player, swallowed = visit(), []
    is_deaf = True

    def carry(line):
        server = line.connect_to_server()
        if is_deaf:
            server.on_message(swallowed.append)

    player.page.route_web_socket("**/ws", carry)
    player.page.reload()
    player.fill({"Your name": "Fay"})
    player.press("Play")
    wait_until(lambda: player.page.evaluate("1") and swallowed)
    is_deaf = False
    player.page.reload()
    is_playing_as(player, "Fay")


def log_out(player, name, warning):
    player.press(f"Account of {name}", "Log out")
    player.sees(warning)
    player.touch(player.page.get_by_role("dialog", name="Log out?").get_by_role("button", name="Log out"))
    player.sees("Your name")


def tokens_of(isles, name):
    return json.loads(isles.call("admin", "find", name, "--json").stdout)["accounts"][0]["tokens"]


def test_logging_out_revokes_the_key_for_every_tab_and_device(visit, isles):
    first = visit().log_in("Ida")
    elsewhere = visit(storage_state=as_release_0_1_0_left_it(isles.web_url, "Ida", token_of(first)))
    is_playing_as(elsewhere, "Ida")
    second = another_tab(first)
    is_playing_as(second, "Ida")
    first.sees("You are playing in another tab")
    log_out(second, "Ida", re.compile("this name|the name Ida"))
    wait_until(lambda: tokens_of(isles, "Ida") == 0, 10)
    first.sees("no longer signed in")
    elsewhere.press("Play here instead")
    elsewhere.sees("does not know that guest's key")
    wait_until(lambda: not first.page.context.cookies())
    first.page.wait_for_function("() => !JSON.stringify(localStorage).includes('isles.key')")


def test_a_guest_with_a_match_is_warned_and_a_log_out_without_a_connection_is_finished_later(visit, isles):
    player = visit().log_in("Jo")
    player.host("Mine")
    player.page.go_back()
    player.press("Set a password", "Cancel")
    player.page.context.set_offline(True)
    log_out(player, "Jo", "the name Jo and 1 match for good")
    player.sees("Logging out as soon as")
    context = player.page.context
    player.page.close()
    assert tokens_of(isles, "Jo") == 1

    player.problems[:] = [each for each in player.problems if "ERR_INTERNET_DISCONNECTED" not in each]
    context.set_offline(False)
    player.page = context.new_page()
    player.page.goto(f"{isles.web_url}isles")
    wait_until(lambda: tokens_of(isles, "Jo") == 0)
    player.sees("Your name")
    expect(player.button("Continue as Jo")).to_have_count(0)


class Balancer(socketserver.ThreadingTCPServer):
    """Passes each connection on to `port`, as one from `client`."""

    daemon_threads = True
    client, port = "203.0.113.5", None
    connections = ()

    def cut(self):
        for near in self.connections:
            with contextlib.suppress(OSError):
                near.shutdown(socket.SHUT_RDWR)

    def finish_request(self, near, _):
        self.connections += (near,)
        with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", self.port)) as far:
            far.sendall(f"PROXY TCP4 {self.client} 127.0.0.1 50000 7778\r\n".encode())
            while data := (source := select.select([near, far], [], [])[0][0]).recv(1 << 16):
                (far if source is near else near).sendall(data)


@pytest.fixture(scope="module")
def balancer(isles):
    with Balancer(("127.0.0.1", 0), None) as balancer:
        threading.Thread(target=balancer.serve_forever, daemon=True).start()
        port = balancer.server_address[1]
        origins = f"http://isles.test:{port}, https://isles.test:{port}, http://isles.lan:{port}"
        balancer.settings = {"proxies": "127.0.0.1", "web_origins": origins}
        balancer.port = balancer.plain_port = isles.start_gateway(**balancer.settings).port + 1
        yield balancer
        balancer.shutdown()


@pytest.mark.parametrize(
    ("host", "client", "is_allowed"),
    [("isles.test", "10.0.0.5", False), ("isles.lan", "203.0.113.5", False), ("isles.lan", "10.0.0.5", True)],
)
def test_a_password_is_taken_only_where_it_stays_private(visit, balancer, host, client, is_allowed):
    balancer.client, balancer.port = client, balancer.plain_port
    player = visit(f"http://{host}:{balancer.server_address[1]}/isles", on_phone=True)
    player.press("I have played before")
    expect(player.page.get_by_label("Password", exact=True)).to_be_enabled(enabled=is_allowed, timeout=5000)
    player.press("Start anew", "Play as a guest")
    player.touch(player.page.get_by_role("button", name="Account of"))
    player.sees("You are a guest")
    expect(player.button("Add a password")).to_have_count(int(is_allowed))


def test_guests_follow_their_world_from_http_to_https(visit, isles, balancer, tmp_path):
    balancer.client, balancer.port = "203.0.113.5", balancer.plain_port
    url = f"http://isles.test:{balancer.server_address[1]}/isles"
    recent = visit(url, ignore_https_errors=True).log_in("Gus")
    wait_until(lambda: has_cookie_for(recent, token_of(recent)), 10)
    token = token_of(visit().log_in("Hal"))

    _, chain, key = vars(make_certificates(tmp_path)).values()
    balancer.port = isles.start_gateway(**balancer.settings, tls_cert=chain, tls_key=key).port + 1
    balancer.cut()
    secure_url = url.replace("http:", "https:")
    recent.page.goto(secure_url)
    is_playing_as(recent, "Gus")
    old = visit(url, ignore_https_errors=True, storage_state=as_release_0_1_0_left_it(url, "Hal", token))
    is_playing_as(old, "Hal")
    assert old.page.url.startswith(secure_url)
    wait_until(lambda: all(cookie["secure"] and cookie["httpOnly"] for cookie in old.page.context.cookies()))
    for player in recent, old:
        player.page.close()
        player.problems[:] = [
            each for each in player.problems if urljoin(secure_url, "/") not in each and "400" not in each
        ]
