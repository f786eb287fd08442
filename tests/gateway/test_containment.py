"""A bug that one client meets ends that client's connection, and nothing else."""

import contextlib
import socket
import sys

import pytest

from gateway import session
from gateway.auth.flows import AuthFlow
from gateway.links import ShardLink
from store.accounts import logins
from tests.support.live_world import LIMIT_S, LiveWorld, fetch
from tests.support.login_world import PASSWORD
from tests.support.planted_bugs import plant

BUGGY_GATEWAY = """
from gateway.http.web import HttpConnection
from tessera import cli

def data_received(self, data, original=HttpConnection.data_received):
    return {}["bug"] if b"/boom" in data else original(self, data)

HttpConnection.data_received = data_received
cli.main()
"""


@pytest.mark.parametrize(
    ("owner", "name"),
    [
        (session, "accept_name"),
        (logins, "log_in"),
        (logins, "Login"),
        (logins, "locate"),
        (ShardLink, "attach"),
    ],
)
def test_a_login_that_raises_is_refused_while_others_play(login_world, monkeypatch, caplog, owner, name):
    world = login_world()
    bystander = world.enter(name="Ada")
    with monkeypatch.context() as patch:
        plant(patch, owner, name, after=True)
        assert world.refusal(name="Bob").code == "server_fault"
    assert "a planted bug" in caplog.text
    assert world.is_playing(bystander) and world.is_playing(world.enter(name="Cyd"))


def test_a_change_of_password_that_raises_is_refused_and_its_player_plays_on(login_world, monkeypatch):
    world = login_world()
    player = world.enter(name="Ada")
    plant(monkeypatch, AuthFlow, "_hash")
    assert world.change(player, "set_password", PASSWORD).code == "server_fault"
    assert world.is_playing(player)


def test_a_web_request_that_raises_ends_only_its_connection(redis_server):
    with LiveWorld(redis=redis_server.url) as world:
        world.call("init")
        gateway = world.start_gateway(program=(sys.executable, "-c", BUGGY_GATEWAY))
        with socket.create_connection(("127.0.0.1", gateway.port + 1), LIMIT_S) as client:
            client.sendall(b"GET /boom HTTP/1.1\r\n\r\n")
            with contextlib.suppress(ConnectionResetError):
                assert client.recv(100) == b""
        gateway.wait_for_output("KeyError")
        assert fetch(world.web_url).status == 200
        gateway.check_alive()
