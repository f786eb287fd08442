"""What `restore --overwrite` keeps of the world that it replaces."""

import asyncio
import json
import secrets
import time

import pytest

from clients.python_bot import LoginRefused, connect, errors, isles
from shard.admin import admin_log
from store.accounts import deletion, logins
from store.backup.backup_keys import PREFIX
from store.backup.carry_forward import Carried
from store.errors import Refused
from store.keys import WORLD_KEY
from tessera.admin import accounts, chat, door
from tessera.admin.backup import back_up
from tessera.admin.deletions import POLICIES
from tessera.admin.restore import describe_carried, restore
from tessera.settings import Settings
from tests.compatibility.recordings import all_recordings
from tests.support.greed.stored_world import StoredWorld
from tests.support.live_world import LiveWorld
from tests.support.redis_server import RedisServer
from tests.support.wait import eventually

pytestmark = pytest.mark.slow


class Accounts:
    """A world with no servers."""

    def __init__(self, server, folder):
        self._stored, self._folder = StoredWorld(server.url), folder
        self.connection, self.client = self._stored.connection, self._stored.client
        self.call, self.settings, self.tokens = self.connection.call, Settings(redis=server.url), {}
        # The stored world's mechs have the first numbers.
        self.client.hset(WORLD_KEY, "accounts", 10)

    def join(self, *names):
        for name in names:
            self.tokens[name] = secrets.token_hex()
            login = self.call(logins.log_in("greed", self.tokens[name], "holder", new_name=name))
        return login.account

    def log_in(self, name):
        """The reason for a refusal, or else "in"."""
        try:
            self.call(logins.log_in("greed", self.tokens[name], secrets.token_hex(), now_s=int(time.time())))
        except Refused as refusal:
            return refusal.reason
        return "in"

    def ban(self, name):
        accounts.ban(self.connection, name, None, "spam")

    def delete(self, name):
        account = self.call(logins.find(name))
        self.client.delete(PREFIX + b"game:greed:player:%d" % account)
        self.call(deletion.start([account], POLICIES))
        self.call(deletion.finish(POLICIES))

    def back_up(self):
        file = self._folder / secrets.token_hex(4)
        back_up(self.settings, file, overwrite=False)
        return file

    def restore(self, file, **options):
        return restore(self.settings, file, overwrite=True, **options)


@pytest.fixture
def here(redis_server, tmp_path):
    return Accounts(redis_server, tmp_path)


@pytest.fixture
def there(tmp_path):
    with RedisServer(tmp_path / "there") as server:
        yield Accounts(server, tmp_path)


async def test_players_meet_what_was_decided_since_the_backup(tmp_path):
    async def admin(*words):
        result = await asyncio.to_thread(world.call, "admin", *words)
        assert result.returncode == 0, result.stderr
        return result.stdout

    async def refusal(**credentials):
        with pytest.raises(LoginRefused) as caught:
            async with connect(world.url, **credentials):
                pass
        return caught.value.code

    names, tokens = ("Banned", "Pardoned", "Muted", "Unmuted", "Deleted", "Careful"), {}
    with LiveWorld(data=tmp_path / "data", isles_shards=1, grace_ms=100) as world:
        world.up()
        for name in names:
            async with connect(world.url, name=name) as bot:
                tokens[name] = bot.token
                if name == "Careful":
                    await bot.set_password("the first password")
        await admin("ban", "Pardoned")
        await admin("mute", "Unmuted")
        assert world.call("backup", tmp_path / "file").returncode == 0
        for words in ("ban Banned", "unban Pardoned", "mute Muted", "unmute Unmuted"):
            await admin(*words.split())
        await admin("delete", "Deleted", "--yes")
        async with connect(world.url, name="Careful", password="the first password") as careful:
            await careful.set_password("the second password", "the first password")
            await careful.revoke_tokens()
        async with connect(world.url, name="Late"):
            pass
        world.supervisor.stop()

        said = world.call("restore", tmp_path / "file", "--overwrite").stdout
        assert (
            "(bans: 1, unbans: 1, mutes: 1, unmutes: 1, deletions: 1, passwords: 1, "
            "revoked tokens: 1, new tokens: 1)"
        ) in said
        world.up()
        assert await refusal(token=tokens["Banned"]) == "banned"
        assert await refusal(token=tokens["Careful"]) == "bad_token"
        assert await refusal(name="Careful", password="the first password") == "wrong_password"
        assert await refusal(token=tokens["Deleted"]) in ("deleted", "bad_token")
        for credentials in ({"token": careful.token}, {"name": "Careful", "password": "the second password"}):
            async with connect(world.url, **credentials):
                pass
        for name in ("Pardoned", "Unmuted"):
            async with connect(world.url, token=tokens[name]) as bot:
                await bot.say("Hello")
        async with connect(world.url, token=tokens["Muted"]) as bot:
            with pytest.raises(errors.Refused, match="muted"):
                await bot.say("Hello")
        async with isles.connect(world.url, name="Newcomer"):
            (newcomer,) = json.loads(await admin("find", "Newcomer", "--json"))["accounts"]
        assert newcomer["account"] == len(names) + 2
        await eventually(lambda: "Deleted" not in world.call("admin", "find", "Delet").stdout, 30)
        assert world.call("audit").returncode == 0


def test_another_worlds_accounts_are_not_mixed_in(here, there):
    here.join("Ada", "Bo", "Cy")
    here.ban("Ada")
    there.join("Ada")
    restored = here.restore(there.back_up())
    here.tokens = there.tokens
    assert (restored.replaced, restored.carried, here.log_in("Ada")) == ("other_world", Carried(), "in")
    assert here.join("Di") == 12


def test_going_back_too_far_and_then_less_far_deletes_nobody_and_keeps_every_ban(here):
    here.join("Ada")
    first = here.back_up()
    here.join("Bo", "Cy", "Di")
    second = here.back_up()
    here.ban("Bo")
    here.delete("Di")
    assert here.restore(first).carried == Carried()
    assert (here.log_in("Cy"), here.join("Ed")) == ("bad_token", 15)
    assert here.restore(second).carried == Carried(bans=1, deletions=1)
    assert [*map(here.log_in, ("Ada", "Bo", "Cy", "Di"))] == ["in", "banned", "in", "closed"]
    assert "ban" in [entry["verb"] for entry in admin_log.read(here.connection, 99)]
    assert here.join("Flo") == 16


def test_a_world_that_is_older_than_the_backup_undoes_nothing(here, there):
    here.join("Ada", "Bo")
    here.ban("Ada")
    there.restore(here.back_up())
    accounts.unban(here.connection, "Ada")
    here.ban("Bo")
    restored = there.restore(here.back_up())
    there.tokens = here.tokens
    assert (restored.replaced, there.log_in("Ada"), there.log_in("Bo")) == ("earlier", "in", "banned")


def test_of_a_world_that_went_another_way_only_bans_and_mutes_are_kept(here, there):
    here.join("Ada", "Bo")
    there.restore(here.back_up())
    there.tokens = dict(here.tokens)
    there.join("Cy")
    there.ban("Bo")
    here.join("Mallory")
    here.ban("Mallory")
    here.ban("Ada")
    restored = here.restore(there.back_up())
    here.tokens = there.tokens
    assert (restored.replaced, restored.carried) == ("diverged", Carried(bans=1))
    assert [*map(here.log_in, ("Ada", "Bo", "Cy"))] == ["banned", "banned", "in"]


def test_an_exact_restore_undoes_a_deletion_and_still_issues_no_number_again(here):
    here.join("Ada")
    file = here.back_up()
    here.delete("Ada")
    here.join("Bo")
    assert here.restore(file, exact=True).carried == Carried()
    assert (here.log_in("Ada"), here.join("Cy")) == ("in", 13)


def test_damage_is_not_carried_and_is_told_of(here):
    here.join("Ada", "Bo", "Cy", "Di")
    file = here.back_up()
    here.ban("Cy")
    here.client.hset(PREFIX + b"account:11", "ban_ends", 0)
    here.client.delete(PREFIX + b"account:12", PREFIX + b"tokens")
    restored = here.restore(file)
    assert restored.carried == Carried(bans=1, unreadable_accounts=2)
    assert "could not be read, and are as the backup has them: 2" in describe_carried(restored, False)
    assert [*map(here.log_in, ("Ada", "Bo", "Cy", "Di"))] == ["in", "in", "banned", "in"]

    here.client.delete(WORLD_KEY)
    assert "The old world could not be read" in describe_carried(here.restore(file), False)


def test_a_backup_of_format_1_is_known_by_what_it_shares_with_the_world(here):
    recording = all_recordings()[0]
    here.join("Ada")
    assert here.restore(recording.world).replaced == "other_world"
    here.tokens = recording.facts["tokens"]
    # As after release 0.1.0 had restored it, which changed the secret from which the id is made.
    here.client.hset(WORLD_KEY, "id", "0123456789abcdef")
    here.ban("Ada")
    chat.mute(here.connection, "Bo", None)
    restored = here.restore(recording.world)
    assert (restored.replaced, restored.carried) == ("later", Carried(bans=1, mutes=1))
    assert (here.log_in("Ada"), here.client.hget(WORLD_KEY, "id")) == ("banned", b"0123456789abcdef")


def test_a_restore_leaves_the_door_and_its_list_as_they_are(here):
    here.join("Ada", "Bob")
    door.set_passes(here.connection, ["Bob"], True)
    while_open = here.back_up()
    door.set_passes(here.connection, ["Bob"], False)
    door.set_passes(here.connection, ["Ada"], True)
    door.close(here.connection, 0, "Restoring")
    while_closed = here.back_up()
    here.restore(while_open)
    assert (here.log_in("Ada"), here.log_in("Bob")) == ("in", "door_closed")
    assert [*door.read_passes(here.connection).values()] == ["Ada"]
    door.reopen(here.connection)
    here.restore(while_closed)
    assert here.log_in("Bob") == "in"
    here.restore(while_closed, exact=True)
    assert here.log_in("Bob") == "door_closed"
