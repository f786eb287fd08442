"""Today's code against what each release recorded. The tests share a world, and each has its own players.

They ask for nothing that a change of the rules or an added field would alter. Never record a release again.
"""

import asyncio
import contextlib
from collections import defaultdict

import pytest

from clients.python_bot import ClientCore, LoginRefused, connect, isles
from protocol.session import ClientFrame, Hello
from shard.games.greed.content.loader import SHIPPED_FOLDER
from store.client.connections import BlockingConnection
from store.local.server import LocalRedis
from tests.compatibility import surface
from tests.compatibility.recordings import all_recordings, belongings, land_digest, run_json, shown_by
from tests.compatibility.stored_kinds import kinds_in
from tests.compatibility.transcripts import Transcript, broken_shapes, frames_in, kinds_said
from tests.support.raw_client import raw_client
from tests.support.wait import eventually

NIKE = "Νίκη"
# It goes first, so that every other turret has a new position.
NEW_TURRET = """
[turrets.later]
name = "later"
class = "cannon"
strength = 1
min_range = 1
max_range = 1
shots = 1
price = 1
"""


@pytest.fixture(scope="module", params=all_recordings(), ids=lambda each: each.folder.name)
def recording(request):
    return request.param


@pytest.fixture(scope="module")
def facts(recording):
    return recording.facts


@pytest.fixture(scope="module")
def old(recording, tmp_path_factory):
    """The recorded world, under servers whose own content has moved on."""
    folder, content = tmp_path_factory.mktemp("old"), tmp_path_factory.mktemp("content")
    (content / "turrets.toml").write_text(NEW_TURRET + (SHIPPED_FOLDER / "turrets.toml").read_text("utf-8"))
    with recording.restored(folder, content=content) as world:
        world.first_audit = run_json("audit", "--data", world.data)
        yield world.up()
        assert run_json("audit", "--data", world.data)["problems"] == []
        assert "Traceback" not in world.supervisor.output
        assert "restarting" not in world.supervisor.output


def is_within(old, new):
    """Whether `new` is `old`, but for more keys."""
    if isinstance(old, dict):
        return isinstance(new, dict) and all(key in new and is_within(old[key], new[key]) for key in old)
    if isinstance(old, list):
        return isinstance(new, list) and len(old) == len(new) and all(map(is_within, old, new))
    return old == new


async def assert_is_as_it_was(bot, facts):
    with contextlib.suppress(AssertionError):
        await eventually(lambda: belongings(bot.view) == facts["mechs"][bot.name])
    assert belongings(bot.view) == facts["mechs"][bot.name]


# The stored world


def test_the_recording_holds_every_kind_of_record_and_message(recording, facts):
    assert {"key journal:*", "record 6", "bit 61", "greed message blow"} < set(facts["stored"])
    assert set(facts["stored"]) - kinds_in(recording) == set()
    assert {"greed verb 49", "isles request resign", "server frame 7"} < set(facts["said"])
    assert set(facts["said"]) - kinds_said(recording.steps) == set()


def test_it_is_sound_and_whole(old, facts):
    assert old.first_audit["problems"] == []
    assert old.first_audit["counts"].items() >= facts["counts"].items()


def test_what_was_quarantined_is_still_reported(recording, tmp_path):
    run_json("restore", recording.damaged_world, "--data", tmp_path)
    (problem,) = run_json("audit", "--data", tmp_path)["problems"]

    assert problem["kind"] == "set_aside"
    assert "8,7" in problem["text"] and "it is not msgpack" in problem["text"]


def test_unexplored_land_is_what_it_would_have_been(old, facts):
    with contextlib.closing(BlockingConnection(LocalRedis(old.data).url)) as connection:
        assert land_digest(connection) == facts["land"]


async def test_what_was_in_flight_arrives(old, facts):
    """Bo was crossing a border, Ada had a gift in the post, and Hal an order to teleport."""
    for name in ("Bo", "Ada", "Hal"):
        async with connect(old.url, token=facts["tokens"][name]) as bot:
            await assert_is_as_it_was(bot, facts)
            if name in facts["party"]:
                await eventually(lambda bot=bot: sorted(bot.view.party) == facts["party"])
            if name == "Ada":
                await eventually(lambda bot=bot: bot.view.ignores("Cy"))
                assert len(bot.view.quests.finished) == len(facts["quests"]) > 0
            await bot.wait()


async def test_newcomers_get_their_mechs(old, facts):
    for name in ("Fay", "Gus"):
        async with connect(old.url, token=facts["tokens"][name]) as bot:
            assert (bot.me.name, bot.is_guest) == (name, True)
            await bot.wait()


async def test_a_ban_holds_until_its_end_and_a_deletion_is_finished(old, facts):
    with pytest.raises(LoginRefused, match="banned until further notice: spam"):
        async with connect(old.url, token=facts["tokens"]["Cy"]):
            pass
    async with connect(old.url, token=facts["tokens"]["Di"]) as bot:
        await bot.wait()
    for name in ("Ed", "Flo"):
        await eventually(
            lambda name=name: not run_json("admin", "find", name, "--data", old.data)["accounts"]
        )


async def test_the_running_match_goes_on(old, facts):
    async with (
        isles.connect(old.url, token=facts["tokens"]["Ada"]) as ada,
        isles.connect(old.url, name=NIKE.upper(), password=facts["password"]) as nike,
    ):
        # Its deadline passed long ago, which costs one turn.
        turn = facts["turn"] + 1
        for bot in (ada, nike):
            await bot.until(lambda view: view.board and view.board.turn == turn)
            assert bot.view.match.id == facts["matches"]["running"]
            assert [(line.name, line.text) for line in bot.view.chat] == [("Ada", "Good luck.")]
        await ada.order(next(offer.order for offer in ada.view.plan.offers if not offer.obstacle))
        await asyncio.gather(ada.ready(), nike.ready())
        await ada.until(lambda view: view.board.turn == turn + 1)


async def test_the_other_matches_are_as_they_were_left(old, facts):
    matches = facts["matches"]
    async with isles.connect(old.url, token=facts["tokens"]["Bo"]) as bo:
        await bo.until(lambda view: view.lobby and view.board)
        assert [(card.id, card.result) for card in bo.view.lobby.mine] == [(matches["finished"], "lost")]
        assert (bo.view.match.state, bo.view.board.ending.winner) == ("over", 1)
        await bo.open(matches["waiting"])
        await bo.until(lambda view: [seat.name for seat in view.match.seats] == ["Di", None, None])
    async with isles.connect(old.url, token=facts["tokens"]["Kim"]) as kim:
        assert (kim.view.match.title, kim.view.match.state) == ("Kim's match", "waiting")
    async with isles.connect(old.url, token=facts["tokens"]["Hal"]) as hal:
        await hal.until(lambda view: view.match is None and view.message)


# The protocol


async def test_the_server_answers_the_recorded_client_as_it_did(old, recording):
    """The client sends its next bytes once it has had the answers that it had then."""
    then, now, sockets = defaultdict(Transcript), defaultdict(Transcript), {}
    async with contextlib.AsyncExitStack() as held:
        for number, sender, data, _ in recording.steps:
            if number not in sockets:
                sockets[number] = await held.enter_async_context(raw_client(old.port))
            if sender == "client":
                then[number].hear_client(data)
                now[number].hear_client(data)
                await sockets[number].send(data)
                continue
            then[number].hear_server(*next(frames_in(data)))
            while not now[number].has_caught_up_with(then[number]):
                frame = await sockets[number].read()
                assert frame, (
                    f"connection {number} ended without {then[number].answers - now[number].answers}"
                )
                now[number].hear_server(*frame)

    def maps(transcripts, name):
        return [entries for each in transcripts.values() for entries in each.maps[name]]

    names = {name for each in then.values() for name in each.maps}
    assert [fault for name in names for fault in broken_shapes(name, maps(then, name), maps(now, name))] == []
    # An operation has no length, so a client cannot skip a new one.
    operations = {kind for each in now.values() for kind in each.kinds if kind.startswith("operation")}
    assert operations <= set(recording.facts["said"])
    outcomes = {
        outcome for each in now.values() if each.game == "isles" for outcome in each.outcomes.values()
    }
    assert isles.Outcome.DONE in outcomes and isles.Outcome.MALFORMED not in outcomes


def test_the_sdk_reads_the_recorded_server_as_it_did(recording):
    cores = {}
    for number, sender, data, shown in recording.steps:
        if sender == "server":
            cores[number].receive(data, 0)
            today = shown_by(cores[number])
            assert [key for key in shown if not is_within(shown[key], today[key])] == []
        elif number in cores:
            _ask_likewise(cores[number], data)
        else:
            hello = Hello.decode(next(frames_in(data))[1])
            kind = ClientCore if hello.game == "greed" else isles.IslesCore
            cores[number] = kind(name=hello.name, token=hello.token, password=hello.password)


def _ask_likewise(core, data):
    """The SDK takes only answers to what it has asked."""
    for kind, payload in frames_in(data):
        if kind == ClientFrame.COMMAND:
            core.wait() if isinstance(core, ClientCore) else core.request(isles.Start())
        elif kind == ClientFrame.ACCOUNT:
            core.set_password("any") if b"set_password" in payload else core.revoke_tokens()
    core.data_to_send(0)


# These two go last, as they reload the world's content.


async def test_it_keeps_its_content_until_it_is_reloaded_with_todays(old, facts):
    async with connect(old.url, name=NIKE, password=facts["password"]) as bot:
        await assert_is_as_it_was(bot, facts)
        assert bot.view.catalog["turrets"][0]["key"] != "later"
        # The recorded world has a rules.toml of its own.
        reload = "admin", "reload", old.settings["content"], "--shipped", "--data", old.data
        await asyncio.to_thread(run_json, *reload)
        await eventually(lambda: bot.view.catalog["turrets"][0]["key"] == "later")
        await bot.wait()
        await assert_is_as_it_was(bot, facts)


def test_no_route_metric_or_json_key_has_gone(old, tmp_path):
    listed = {group: facts for group, facts in surface.read().items() if group.startswith("served.")}

    assert "served.metrics.shard" in listed
    assert list(surface.breaches(listed, surface.of_a_world(old, tmp_path))) == []
