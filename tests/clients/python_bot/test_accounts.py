"""The SDK's sign-ups, passwords and tokens, against a real world and a line that gets cut."""

import asyncio
import json
from types import SimpleNamespace

import pytest

from clients import python_bot
from clients.python_bot import AccountRefused, LoginRefused, connect, connection, isles
from loadtest.verify.fault_proxy import FaultProxy
from protocol.common import streams
from tests.support.bots import new_name
from tests.support.wait import eventually

pytestmark = pytest.mark.slow

PASSWORD = "correct horse"


@pytest.fixture
async def proxy(world):
    async with FaultProxy(world.address) as proxy:
        yield proxy


def is_hello(request):
    return b"TSRA" in request


def tokens_of(world, name):
    return json.loads(world.call("admin", "find", name, "--json").stdout)["accounts"][0]["tokens"]


async def test_a_sign_up_or_a_login_whose_welcome_is_lost_is_repeated(world, proxy):
    name, trap = new_name(), proxy.swallow_reply(is_hello)
    async with connect(proxy.url("tcp"), name=name) as bot:
        assert trap.answered.is_set()
        await bot.set_password(PASSWORD)
    trap = proxy.swallow_reply(is_hello)
    async with connect(proxy.url("tcp"), name=name, password=PASSWORD) as again:
        assert (trap.answered.is_set(), again.me.id) == (True, bot.me.id)
    assert tokens_of(world, name) == 2


async def test_a_sign_up_that_was_given_up_is_finished_by_the_next_try_only(proxy, monkeypatch):
    monkeypatch.setattr(connection, "_HELLO_RETRY_S", 0)
    name = new_name()
    proxy.swallow_reply(is_hello)
    with pytest.raises(ConnectionError):
        async with connect(proxy.url("tcp"), name=name):
            pass
    async with connect(proxy.url("tcp"), name=name) as bot:
        assert bot.name == name
    with pytest.raises(LoginRefused, match="is taken"):
        async with connect(proxy.url("tcp"), name=name):
            pass


async def test_a_password_whose_answer_is_lost_is_set_all_the_same(proxy):
    async with connect(proxy.url("tcp"), name=new_name()) as bot:
        for new, old in (PASSWORD, None), ("battery staple", PASSWORD):
            trap = proxy.swallow_reply(lambda request: b"set_password" in request)
            await bot.set_password(new, old)
            assert trap.answered.is_set()
    async with connect(proxy.url("tcp"), name=bot.name, password="battery staple") as again:
        assert not again.is_guest


@pytest.mark.parametrize("scheme", ["tcp", "ws"])
async def test_no_password_goes_in_the_clear_to_a_public_address_whatever_its_name(
    world, scheme, monkeypatch
):
    name, url = new_name(), f"{scheme}://localhost:{world.port + (scheme == 'ws')}"
    async with connect(url, name=name) as bot:
        await bot.set_password(PASSWORD)
    written = []
    kind = asyncio.StreamWriter if scheme == "tcp" else streams._WebSocket
    write = kind.write
    monkeypatch.setattr(kind, "write", lambda self, data: written.append(data) or write(self, data))
    monkeypatch.setattr(
        kind, "get_extra_info", lambda _, key: {"peername": ("203.0.113.9", 1)}.get(key), False
    )

    for game in connect, isles.connect:
        with pytest.raises(LoginRefused, match="only over TLS"):
            async with game(url, name=name, password=PASSWORD):
                pass
    async with connect(url, token=bot.token) as bot:
        with pytest.raises(AccountRefused, match="only over TLS"):
            await bot.set_password("battery staple", PASSWORD)
        await bot.revoke_tokens()
    assert written and not any(b"horse" in data or b"staple" in data for data in written)


def test_a_connection_is_private_by_its_tls_or_its_peer():
    def is_private(host, tls=None):
        return streams.is_private(
            SimpleNamespace(get_extra_info={"peername": (host, 1), "ssl_object": tls}.get)
        )

    private = "127.8.0.1 ::1 10.1.2.3 172.31.0.1 192.168.0.9 169.254.0.9 fd00::1 fe80::1%eth0 ::ffff:10.0.0.1"
    public = "172.32.0.1 192.169.0.1 100.64.0.1 198.51.100.1 2001:db8::1 2002:a00:1:: ::ffff:203.0.113.1"
    assert [host for host in (private + " " + public).split() if is_private(host)] == private.split()
    assert all(is_private(host, tls=object()) for host in public.split())


async def refusal_of(world, **login):
    with pytest.raises(LoginRefused) as refused:
        async with connect(world.url, **login):
            pass
    return refused.value.code


async def test_signing_out_revokes_that_token_alone_though_the_answer_is_lost(world, proxy):
    async with connect(proxy.url("tcp"), name=new_name()) as bot:
        with pytest.raises(AccountRefused, match="would lose the name"):
            await bot.sign_out()
        await bot.set_password(PASSWORD)
    async with connect(proxy.url("tcp"), name=bot.name, password=PASSWORD) as leaving:
        trap = proxy.swallow_reply(is_hello)
        await leaving.sign_out()
        assert trap.answered.is_set() and leaving.ended
    assert await refusal_of(world, token=leaving.token) == "bad_token"

    async with connect(world.url, token=bot.token) as other:
        assert await python_bot.revoke_token(world.url, bot.token)
        assert (await eventually(lambda: other.ended)).code == "revoked"
    assert not await python_bot.revoke_token(world.url, bot.token)


async def test_a_banned_account_can_sign_out(world):
    async with connect(world.url, name=new_name()) as bot:
        pass
    world.call("admin", "ban", bot.name)
    assert await python_bot.revoke_token(world.url, bot.token)
    assert tokens_of(world, bot.name) == 0


async def test_a_new_token_opens_no_other_account(world):
    async with connect(world.url, name=new_name()) as ada, connect(world.url, name=new_name()) as bo:
        await bo.set_password(PASSWORD)
        for login in {"name": new_name()}, {"name": bo.name}, {"name": bo.name, "password": PASSWORD}:
            assert await refusal_of(world, new_token=ada.token, **login) == "bad_token"
        assert await refusal_of(world, name=ada.name, new_token=python_bot.make_token()) == "name_taken"
        await ada.wait()
