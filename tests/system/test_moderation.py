"""Accounts as players and operators meet them, in a real world with both games and TLS."""

import asyncio
import json
import ssl

import pytest

from clients.python_bot import AccountRefused, Disconnected, LoginRefused, connect, isles
from protocol.packing import map_frame
from protocol.session import AccountReply, AccountRequest, ClientFrame, Hello, ServerFrame
from tests.support.external_redis import make_certificates
from tests.support.live_world import LiveWorld, call_tessera
from tests.support.raw_client import raw_client
from tests.support.wait import eventually

pytestmark = pytest.mark.slow

PASSWORD = "correct horse"


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    authority, chain, key = vars(make_certificates(tmp_path_factory.mktemp("tls"))).values()
    data = tmp_path_factory.mktemp("moderated")
    with LiveWorld(data=data, world_size=256, isles_shards=1, tls_cert=chain, tls_key=key) as started:
        started.trust = ssl.create_default_context(cafile=authority)
        yield started.up()
        assert "Traceback" not in started.supervisor.output
        assert PASSWORD not in started.supervisor.output


@pytest.fixture
def admin(world):
    def run(*arguments, fails=False):
        done = call_tessera("admin", *arguments, "--data", world.data)
        assert bool(done.returncode) == fails, done.stderr
        return done.stderr if fails else done.stdout

    return run


async def refusal(url, **login):
    with pytest.raises(LoginRefused) as refused:
        async with connect(url, **login):
            pass
    return refused.value


async def test_a_password_works_in_both_games_and_revoking_ends_the_other_session(world):
    tls, wss = f"tls://127.0.0.1:{world.port}", f"wss://127.0.0.1:{world.port + 1}"
    with pytest.raises(ConnectionError, match="certificate verify failed"):
        async with connect(tls, name="Мария"):
            pass
    async with connect(tls, name="Мария", ssl=world.trust) as mech:
        with pytest.raises(AccountRefused, match="8 to 100"):
            await mech.set_password("short")
        assert mech.is_guest
        await asyncio.gather(mech.set_password("the first one"), mech.set_password(PASSWORD, "the first one"))
        assert not mech.is_guest

        async with isles.connect(wss, name="мария", password=PASSWORD, ssl=world.trust) as lord:
            await mech.wait()
            await lord.revoke_tokens()
            assert (await eventually(lambda: mech.ended)).code == "revoked"
            with pytest.raises(Disconnected, match="revoked"):
                await mech.revoke_tokens()
            await lord.host("Still here", next(iter(lord.view.catalog.races)).key)
    stored = b"".join(path.read_bytes() for path in world.data.rglob("*") if path.is_file())
    assert b"$argon2id$" in stored
    assert PASSWORD.encode() not in stored


async def test_account_frames_out_of_order_or_shape(world):
    async with raw_client(world.port) as client:
        await client.join(name="Hasty")
        await client.send(b"".join(AccountRequest(number, "revoke_tokens").encode() for number in (7, 8)))
        answers = [AccountReply.decode(await client.expect(ServerFrame.ACCOUNT)) for _ in range(2)]
        assert {each.number: each.code for each in answers} == {7: "done", 8: "rate_limited"}
        await client.send(map_frame(ClientFrame.ACCOUNT, number=9, action="set_password", password=7))
        assert "'password' must be" in (await client.last_error()).message
    for opening, explanation in [
        (
            Hello("greed", token="t").encode() + AccountRequest(1, "revoke_tokens").encode(),
            "wait for the WELCOME",
        ),
        (Hello("greed", token="t", password=PASSWORD).encode(), "goes with 'name'"),
        (Hello("greed", name="Tagged", tag="a:b").encode(), "from a to z"),
    ]:
        async with raw_client(world.port) as client:
            await client.send(opening)
            assert explanation in (await client.last_error()).message


async def test_find_shows_the_exact_name_first(world, admin):
    async with connect(world.url, name="Old Finch", tag="swarm"):
        pass
    async with connect(world.url, name="Finch"):
        found = json.loads(admin("find", "FINCH", "--json"))
        assert admin("find", "inc", "--most", "1").endswith("raise --most.\n")
        assert "; guest; greed: offline in zone 0,0; tagged swarm)" in admin("find", "old_f")
    facts = [(each["name"], each["online"], each["tag"]) for each in found["accounts"]]
    assert (facts, found["more"]) == ([("Finch", True, None), ("Old Finch", False, "swarm")], False)
    assert admin("find", "*") == "No name has '*' in it.\n"


async def test_a_kick_and_a_ban_end_the_sessions_of_both_games(world, admin):
    async with connect(world.url, name="Rude") as mech, isles.connect(world.url, token=mech.token) as lord:
        assert admin("kick", "rude", "--reason", "calm down") == "Rude is kicked\n"
        await eventually(lambda: mech.ended and lord.ended)
    assert {(each.code, str(each)) for each in (mech.ended, lord.ended)} == {
        ("kicked", "an operator has disconnected you: calm down")
    }

    async with connect(world.url, token=mech.token) as mech:
        assert admin("ban", "Rude", "7d", "--reason", "спам").startswith("Rude is banned until 2")
        assert (await eventually(lambda: mech.ended)).code == "banned"
    assert str(await refusal(world.url, token=mech.token)) == str(mech.ended)
    assert admin("ban", "Rude") == "Rude is banned until further notice\n"
    assert "banned until further notice" in admin("find", "Rude")

    assert [admin("unban", "Rude") for _ in range(2)] == ["Rude can log in again\n", "Rude was not banned\n"]
    async with connect(world.url, token=mech.token) as mech:
        await mech.wait()
    assert "ban name='Rude' seconds=604800 reason='спам'" in admin("log")


async def test_a_reset_password_is_the_only_way_back_in(world, admin):
    async with connect(world.url, name="Robbed") as thief:
        password = admin("reset-password", "Robbed").split()[-1]
        assert (await eventually(lambda: thief.ended)).code == "revoked"
    assert (await refusal(world.url, token=thief.token)).code == "bad_token"
    async with connect(world.url, name="Robbed", password=password) as owner:
        assert owner.me.id == thief.me.id
    assert password not in admin("log")


@pytest.mark.parametrize(
    ("arguments", "explanation"),
    [
        *(((verb, "Nobody"), "no player is called") for verb in ("kick", "ban", "unban", "reset-password")),
        (("ban", "Nobody", "soon"), "no duration"),
        (("kick", "Nobody", "--reason", "\x1b[2J"), "printable"),
        (("find", " "), "no part of a name"),
        (("find", "\udcff"), "no part of a name"),
    ],
)
def test_a_verb_that_makes_no_sense_gives_one_line(admin, arguments, explanation):
    (line,) = admin(*arguments, fails=True).splitlines()
    assert explanation in line
