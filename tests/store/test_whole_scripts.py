"""Every command of every writing script fails in turn, and nothing half done is confirmed or read."""

import itertools
from pathlib import Path
from random import Random

import pytest
import redis

from loadtest.verify.script_faults import failing_source
from store import limits
from store.accounts import (
    admin_actions,
    deletion,
    door,
    groups,
    logins,
    mailboxes,
    moderation,
    online,
    passwords,
)
from store.accounts.admin_actions import SaveReceipt
from store.accounts.bots import enrol_bot
from store.accounts.deletion import DeletionPolicy
from store.accounts.groups import Groups
from store.accounts.invitation_codes import InvitationCodes
from store.accounts.logins import ENTRY_ZONE, Quota
from store.accounts.mailboxes import SendToPlayer
from store.accounts.maps import AddToMap, ZoneMap
from store.accounts.moderation import AddReport
from store.accounts.rankings import SetScores
from store.backup.last_backup import record_backup
from store.client.replies import failure_in, handle_damage
from store.client.requests import lua_files, read_lua, script
from store.errors import Damaged, Unavailable
from store.keys import KEY_PREFIX, WORLD_KEY
from store.world import (
    claims,
    content,
    crashes,
    identity,
    listings,
    ownership,
    placement,
    presence,
    tick_input,
)
from store.world.checks.repair import Update, repair_keys
from store.world.commits import Changes, Checkpoint, Location, Message
from store.world.content import ContentVersion
from store.world.feeds import ToOwner, ToPeer
from store.world.listings import ListingChange
from store.world.ownership import Transfer
from store.world.quarantine import Quarantined
from store.world.seasons import read_season
from tests.support.scripted_store import GAME, ScriptedStore, commit_of

pytestmark = pytest.mark.slow

NOW_S = 2_000_000_000
ACTION = admin_actions.AdminAction("key", "arguments", "receipt", "waiter")
GROUPS = Groups(GAME, 8, 300_000)
CLANS = Groups(GAME, 8, 300_000, "clan", NOW_S)
CODES = InvitationCodes(GAME, 8, 3600, 1)
FIRST_SECTION = {"section": b"one", "starts_journal": True}
QUOTA = Quota("192.0.2.1", 100, 100)
OLD, NEW = ContentVersion({"a.toml": b"old"}), ContentVersion({"a.toml": b"new", "b.toml": b"more"})
POLICIES = [DeletionPolicy(GAME, True, b"log out", b"deleted", "room-")]


class Scene(ScriptedStore):
    """Ada is online in a group with Bob, who has a mailbox. Cyd is leaving, and Dee is invited."""

    def __init__(self, server):
        server.client().flushall()
        super().__init__(server)
        call = self.call
        call(content.open_content(GAME, OLD))
        self.fence = self.register("a", "east", "empty", ENTRY_ZONE)
        self.peer = self.register("b", "north")
        self.ada, self.bob, self.cyd, self.dee = (
            call(logins.log_in(GAME, name, name, new_name=name, tag="load", quota=QUOTA))
            for name in ("Ada", "Bob", "Cyd", "Dee")
        )
        for guest in ("Bob", "Cyd", "Dee"):
            call(GROUPS.invite(1, guest, b"come"))
        for account in (2, 3):
            call(GROUPS.join(account, "Ada", b"changed"))
        call(CLANS.found_clan(3, "Rust", "RST", 0, b"changed"))
        call(online.update_online(GAME, [2], NOW_S))
        self.code = call(CODES.make(1, NOW_S))
        changes = Changes(
            locations={1: Location("west"), 2: Location("west", b"Bob"), 3: Location("east", b"Cyd")},
            messages=[("west", Message(1, b"first"))],
            writes=[
                SendToPlayer(2, b"kept", True),
                SendToPlayer(3, b"kept", True),
                claims.SaveClaim(1, "west", 1, 5, 0, 100, 100, b"due", 0),
                claims.SaveClaim(3, "east", 3, 5, 0, 100, 100, b"due", 0),
                ListingChange("m", b"listing", [1, 3], [], True, False, 5),
            ],
        )
        dead = self.register("dead", "west")
        call(commit_of(dead, 1, keep_from=1, west=FIRST_SECTION))
        call(ownership.retire(dead))
        self.claim(self.fence, "west")
        call(commit_of(self.fence, 1, changes, 1, west=FIRST_SECTION, east=FIRST_SECTION))
        call(deletion.start([3], POLICIES))
        call(deletion.record_sweep(1, "gone", deletion.Expiry(0, 0)))
        call(crashes.record(GAME, "an old culprit", 1))

    def busy_commit(self):
        changes = Changes(
            messages=[("north", Message(1, b"Ada"))],
            locations={1: Location("north"), 4: Location("west", b"Dee"), 3: None},
            ledger={"credits.created": 5},
            writes=[
                SendToPlayer(1, b"xp", True),
                SendToPlayer(4, b"xp", True),
                SendToPlayer(99, b"returned", True),
                claims.SaveClaim(1, "west", 2, 5, 0, 100, 100, b"due", 10),
                claims.DropClaim(3, 10),
                AddToMap(1, "west", ZoneMap(b"1aa", b"village")),
                SetScores({1: 9}),
                AddReport(b"rude"),
                SaveReceipt("action", b"done"),
                ListingChange("m", None, [], [1], False, False),
                ListingChange("n", b"n", [2], [], True, True, 7),
            ],
            quarantined=[Quarantined("west", "a part", "it is corrupt", [b"?"])],
            to_peers=[ToPeer(self.peer.incarnation, b"ghosts")],
            to_owners=[ToOwner("north", b"subscribe")],
        )
        return commit_of(
            self.fence,
            2,
            changes,
            2,
            west={
                "section": b"two",
                "checkpoint": Checkpoint(b"h", {0: b"p", 1: b""}),
                "consumed": 1,
                "alarm_s": 9,
            },
            east={
                "checkpoint": Checkpoint(b"h", {}),
                "release": True,
                "new_owner": self.peer.incarnation,
                "alarm_s": 0,
            },
            empty={"release": True},
            **{ENTRY_ZONE: FIRST_SECTION},
        )

    def emptied(self):
        self.redis.flushall()
        return identity.create(Random(1).randbytes)

    def damaged(self, name, field):
        key = KEY_PREFIX + name
        self.redis.hset(key, field, "7")
        return handle_damage(Damaged("record", key.encode(), "it is damaged"))

    def expired_guests(self):
        self.call(logins.log_in(GAME, "Bob", "later", now_s=1))
        due = self.call(deletion.read_due_guests(NOW_S, POLICIES))
        return deletion.expire_guests([(each, False) for each in due], NOW_S, NOW_S, NOW_S, POLICIES)

    def with_open_action(self):
        self.call(admin_actions.post_once(GAME, 2, ACTION, b"gift", b"gift and go"))
        # It would lapse in the middle of a slow test.
        self.redis.pexpire(f"{KEY_PREFIX}waiter:key", limits.CLOSED_ACTION_MS)
        return self.call(admin_actions.post_once(GAME, 2, ACTION, b"gift", b"gift and go"))

    def ended_season(self):
        request = read_season(GAME, 200, 100, rows=1, past_seasons=1)
        self.call(request)
        return request

    def finished_deletion(self):
        self.call(deletion.finish(POLICIES))
        self.call(commit_of(self.fence, 2, Changes(locations={3: None})))
        return deletion.finish(POLICIES)


CASES = [
    Scene.busy_commit,
    Scene.emptied,
    Scene.finished_deletion,
    lambda s: s.damaged(f"game:{GAME}:zone:west", "journals"),
    lambda s: s.damaged("account:1", "name"),
    lambda s: s.damaged(f"game:{GAME}:shard:1", "sequence"),
    lambda s: identity.check_server("second", Random(2).randbytes),
    lambda s: identity.open_game("other", b"{}"),
    lambda s: identity.barrier(),
    lambda s: repair_keys(
        ("DEL", f"{KEY_PREFIX}names"), updates=[Update("account", b"{tessera}:account:1", {"tag": b"x"})]
    ),
    lambda s: ownership.register(GAME, s.fence.epoch, "a", "here", "fresh", restarted=True),
    lambda s: ownership.heartbeat(s.fence, {"west": 2}, draining=True),
    lambda s: ownership.revoke(s.peer, s.fence.incarnation, 0),
    lambda s: ownership.retire(s.fence),
    lambda s: ownership.claim(s.fence, "south", 9),
    lambda s: ownership.plan_transfers(s.fence, [Transfer(zone, "1", "2") for zone in ("west", "east")]),
    lambda s: ownership.request_full_checkpoint(GAME, "west"),
    lambda s: crashes.record(GAME, "a culprit", NOW_S),
    lambda s: crashes.forget(GAME),
    lambda s: read_season(GAME, 100, 50, rows=1, past_seasons=1),
    Scene.ended_season,
    lambda s: enrol_bot("token", "Bot"),
    lambda s: claims.wake_claims(GAME, NOW_S),
    lambda s: ownership.replace_incarnation(s.peer, s.fence),
    lambda s: content.open_content("other", NEW),
    lambda s: content.replace_content(GAME, OLD, NEW, content.ReplacedContent(OLD, NOW_S)),
    lambda s: logins.log_in(GAME, "Eve", "Eve", new_name="Eve1", tag="load", quota=QUOTA),
    lambda s: logins.log_in(GAME, "Bob", "again", quota=QUOTA),
    lambda s: logins.locate(GAME, [logins.LocationQuery(s.bob, "Bob"), logins.LocationQuery(s.ada, "Ada")]),
    lambda s: mailboxes.post_to_player(GAME, "Bob", b"gift"),
    lambda s: passwords.change(s.ada, "", "hash"),
    lambda s: passwords.revoke_other_tokens(s.ada),
    lambda s: mailboxes.send_by_name(GAME, "Ada", b"psst"),
    lambda s: GROUPS.join(4, "Ada", b"changed"),
    lambda s: GROUPS.leave(1, b"changed"),
    lambda s: CLANS.found_clan(1, "Iron", "FE", 0, b"changed"),
    lambda s: groups.rename_clan(GAME, "Cyd", "Iron", "FE", b"changed"),
    lambda s: CODES.make(1, NOW_S),
    lambda s: CODES.accept(4, s.code, b"changed", b"guest"),
    lambda s: online.update_online(GAME, [1, 2], NOW_S),
    lambda s: online.list_online(GAME, 10),
    lambda s: online.exchange_statuses(GAME, {4: online.Exchange({4: b"here"}, [1])}, NOW_S, 10),
    lambda s: online.send_to_shards(GAME, b"hello", NOW_S, 60),
    lambda s: deletion.start([1, 2], POLICIES),
    lambda s: deletion.finish(POLICIES),
    lambda s: deletion.record_sweep(NOW_S, "shard-1", deletion.Expiry(90, 30), NOW_S - 1),
    Scene.expired_guests,
    lambda s: logins.sign_out("Ada", NOW_S),
    lambda s: listings.expire(POLICIES[0].game, POLICIES[0].listing_zone_prefix, NOW_S, b"expire"),
    lambda s: moderation.ban(1, moderation.Ban(None, "rude")),
    lambda s: moderation.reset_password(2, "hash"),
    lambda s: door.close(NOW_S, 60, "soon"),
    lambda s: door.set_pass(1, True),
    lambda s: record_backup(NOW_S),
    lambda s: door.invite("Eve1", "hash"),
    lambda s: moderation.log_action("{}", 10),
    lambda s: admin_actions.next_number(),
    lambda s: admin_actions.mute(2, NOW_S, {GAME: b"mute"}),
    lambda s: admin_actions.post_once(GAME, 2, ACTION, b"gift", b"gift and go"),
    lambda s: admin_actions.withdraw(GAME, 2, ACTION, s.with_open_action().owner, b"nothing", b"go"),
    lambda s: s.with_open_action() and admin_actions.close(ACTION),
    lambda s: admin_actions.broadcast(ACTION, {GAME: b"hear"}),
    lambda s: presence.announce(presence.Process("shard", "a", 1, None)),
    lambda s: placement.cordon([GAME], "a"),
    lambda s: placement.move_zone(GAME, "west", "b"),
]


@pytest.fixture
def scene(shared_redis):
    return Scene(shared_redis)


def run(client, request, failing=0):
    _, _, *arguments = request.command(with_source=True)
    try:
        reply = client.eval(failing_source(request.name, failing), *arguments)
    except redis.ResponseError as error:
        return Unavailable(str(error))
    return failure_in(reply, "", 0) or reply


@pytest.mark.parametrize("case", CASES)
def test_a_script_is_whole_whichever_of_its_commands_fails(scene, case):
    request = case(scene)
    before, go_back = scene.contents(), scene.save()
    assert run(scene.redis, request)[0] == b"ok"
    after = scene.contents()
    assert after != before
    failed_writes = 0
    for number in itertools.count(1):
        go_back()
        if isinstance(failure := run(scene.redis, request, number), list):
            break
        assert "planted" in str(failure)
        if isinstance(failure, Damaged) and request.name != "create_world":
            failed_writes += 1
            for reader in (tick_input.poll(scene.peer, 0, []), logins.find("Ada"), request):
                if reader.name not in ("barrier", "handle_damage"):
                    reply = run(scene.redis, reader)
                    assert isinstance(reply, Damaged) or (reader.name, reply[0]) == (
                        "repair_keys",
                        b"changed",
                    )
            scene.call(identity.open_world())
            assert scene.contents() == after, failure
        else:
            scene.redis.hdel(WORLD_KEY, "unfinished")
            assert scene.contents() == before, failure
    assert failed_writes or request.name == "create_world"
    assert scene.contents() == after


@pytest.mark.parametrize("case", CASES)
def test_a_script_writes_nothing_if_the_user_is_denied_any_of_its_commands(scene, case):
    request = case(scene)
    before, go_back = scene.contents(), scene.save()
    scene.redis.config_resetstat()
    run(scene.redis, request)
    used = {name.removeprefix("cmdstat_") for name in scene.redis.info("commandstats")}
    for command in used - {"eval", "config|resetstat"}:
        go_back()
        scene.redis.execute_command("ACL", "SETUSER", "default", f"-{command}")
        try:
            assert isinstance(run(scene.redis, request), Unavailable), command
        finally:
            scene.redis.execute_command("ACL", "SETUSER", "default", "+@all")
        assert scene.contents() == before, command


def test_the_hundred_millionth_commit_is_numbered_in_digits(scene):
    scene.redis.hset(WORLD_KEY, "commits", 10**8 - 1)
    assert run(scene.redis, scene.busy_commit())[0] == b"ok"
    assert scene.redis.hget(f"{KEY_PREFIX}game:{GAME}:zone:east", "released") == b"100000000"


def test_every_writing_script_has_a_case_and_goes_through_the_transaction(shared_redis):
    sources = {name: read_lua(name) for name in lua_files() if not name.endswith("staging")}
    scripts = {name for name, source in sources.items() if source.startswith("#!lua")}
    # A snapshot's log is no part of the world, and a write to it that fails only spoils that snapshot.
    writing = {name for name in scripts if not script(name).is_read_only} - {"lease_snapshot"}
    assert {case(Scene(shared_redis)).name for case in CASES} == writing
    assert [name for name, source in sources.items() if "call(" in source] == ["transaction"]


def test_no_two_scripts_have_one_name():
    assert sorted(lua_files().values()) == sorted(Path(limits.__file__).parent.rglob("*.lua"))
