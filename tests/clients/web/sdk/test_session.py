"""A session by itself, against bytes from the server's own codecs."""

import msgpack
import pytest

from protocol import greed, isles
from protocol.greed.notices import Remembered, encode_notice
from protocol.isles import Outcome
from protocol.isles.limits import MAX_CHAT_CHARACTERS, QUEUED_COMMANDS
from protocol.packing import Reader, frame, map_frame, varint
from protocol.session import AccountReply, AccountRequest, Error, Hello, ServerFrame
from protocol.view import Op
from tests.clients.web.sdk.frames import (
    OWN_MECH,
    WELCOME,
    catalog,
    joined,
    notice,
    result,
    snapshot,
    update,
    view,
)
from tests.clients.web.sdk.node import BigInt, Session
from tests.compatibility.transcripts import frames_in

DONE = Outcome.DONE


@pytest.fixture
def session(node):
    return Session(node, "isles").receive(WELCOME, catalog("isles"))


def say(session, *texts):
    for text in texts:
        session.call("request", {"do": "say", "text": text})


def said(session):
    """The number and text of each command that goes out now."""
    commands = []
    for _, payload in frames_in(session.sent()):
        reader = Reader(payload)
        number = reader.varint()
        assert reader.varint() == isles.REQUEST
        commands.append((number, isles.decode_request(reader.rest()).text))
    return commands


def passwords_sent(session):
    return [AccountRequest.decode(payload).password for _, payload in frames_in(session.sent())]


def hello_in(data):
    ((_, payload),) = frames_in(data)
    return Hello.decode(payload)


def test_commands_wait_for_a_snapshot_and_keep_within_the_window(session):
    *texts, last = map(str, range(QUEUED_COMMANDS + 1))
    say(session, *texts, last)
    assert said(session) == []
    assert said(session.receive(snapshot(300))) == list(enumerate(texts, 301))
    session.receive(result(301, Outcome.LATE))
    assert (session.answers, said(session)) == ([["Refused", Outcome.LATE]], [(301 + len(texts), last)])


def test_a_snapshot_settles_what_was_done_and_the_rest_is_sent_again(session):
    say(session.receive(snapshot(10)), "a", "b", "c", "😀" * MAX_CHAT_CHARACTERS)
    last = said(session)[-1]
    session.receive(snapshot(13, [68, 68, 68, 68, 68, 32, 65, 32]))
    assert (session.answers, said(session)) == ([DONE, ["Refused", 65], DONE], [last])


def test_a_command_that_passed_a_snapshot_is_settled_before_it_is_sent_again(session):
    say(session.receive(snapshot(10)), "a", "b")
    assert len(said(session)) == 2
    session.receive(snapshot(10), result(11, DONE), snapshot(12, [DONE] * 2))
    assert (session.answers, said(session)) == ([DONE, DONE], [])


def test_commands_are_dropped_after_a_rollback(session):
    say(session.receive(snapshot(10)), "lost")
    assert said(session) == [(11, "lost")]
    say(session.receive(snapshot(4)), "new")
    assert (session.answers, said(session)) == ([["OutcomeUnknown", "rolled_back"]], [(5, "new")])


def test_a_death_cancels_what_was_meant_for_that_place_and_has_not_gone_out(node):
    session = Session(node, "greed").receive(joined("greed"))
    session.call("wait").sent()
    session.call("move", "north").call("use", BigInt(2)).call("say", "ouch")
    session.receive(update(0, deaths=1))
    assert session.answers == [greed.Outcome.CANCELLED, ["Refused", greed.Outcome.DESTROYED]]
    assert [payload for _, payload in frames_in(session.sent())] == [bytes([2, greed.Verb.SAY]) + b"ouch"]


def test_account_requests_go_one_at_a_time_and_one_that_is_cut_off_is_repeated(session):
    session.receive(snapshot())
    for password in ("first", "€" * 400, "second"):
        session.call("setPassword", password)
    assert (passwords_sent(session), passwords_sent(session)) == (["first"], [])
    session.connect()
    assert passwords_sent(session.receive(snapshot())) == ["first"]
    assert passwords_sent(session.receive(AccountReply(1, "rate_limited").encode())) == ["second"]
    assert session.receive(AccountReply(3, "rate_limited").encode()).answers == [
        ["AccountRefused", "unfit_password"],
        ["OutcomeUnknown", "cut_off"],
        ["AccountRefused", "rate_limited"],
    ]


def test_a_sign_up_is_repeated_with_the_same_token_and_a_password_is_sent_only_until_the_welcome(node):
    session = Session(node, "greed", name="Ada", token=None, password="correct horse")
    first, second = hello_in(session.connect()), hello_in(session.connect())
    assert first == second
    assert (first.name, first.password) == ("Ada", "correct horse") and first.new_token
    assert hello_in(session.receive(WELCOME).connect(is_private=False)) == Hello("greed", token="k", login=1)


@pytest.mark.parametrize(
    ("opening", "code", "ended"),
    [
        (b"", "stopping", None),
        (b"", "full", ["LoginRefused", "full"]),
        (WELCOME, "full", None),
        (WELCOME, "kicked", ["Disconnected", "kicked"]),
        (WELCOME, "new", ["Disconnected", "new"]),
    ],
)
def test_only_some_errors_end_a_login(node, opening, code, ended):
    assert Session(node, "isles").receive(opening, Error(code, "Why").encode()).ended == ended


def test_the_end_fails_what_is_pending_and_all_that_follows(session):
    say(session.receive(snapshot()), "pending")
    session.call("revokeTokens").receive(Error("kicked", "Why").encode())
    say(session, "late")
    assert session.answers == [["OutcomeUnknown", "kicked"]] * 2 + [["Disconnected", "kicked"]]
    assert session.connect() == b""


@pytest.mark.parametrize("game", ["greed", "isles"])
def test_what_a_newer_server_adds_is_skipped(node, game):
    numbers = [0, 127, 70_000, 2**40, 2**64 - 1, -1, -70_000, 1.5]
    session = Session(node, game).receive(
        joined(game),
        frame(99, b"?"),
        view(bytes([Op.UPDATE, 0]) + varint(1 << 63) + varint(2**64 - 1)),
        *(notice(msgpack.packb({"type": kind, "numbers": numbers})) for kind in ("new", "constructor")),
        notice(msgpack.packb({"type": "info", "text": "é" * 300, "numbers": numbers, "__proto__": {}})),
    )
    assert session.ended is None
    assert session["notices.map((each) => each.notice ?? each)"] == [{"type": "info", "text": "é" * 300}]


def test_a_player_may_remember_any_key(node):
    values = {"__proto__": "a", "constructor": "b", "nine_long": "c"}
    session = Session(node, "greed").receive(joined("greed"), notice(encode_notice(Remembered(values))))
    assert session["session.view.remembered"] == values


def test_a_buffer_may_be_used_again_once_it_has_been_received(node):
    assert node.run(
        """const [session, buffer] = [sessionOf("greed"), Buffer.alloc(1)];
        for (const byte of data) session.receive(buffer.fill(byte));
        return session.isAttached;""",
        data=joined("greed"),
    )


def test_the_rest_of_a_read_is_dropped_if_a_listener_replaces_the_connection(node):
    assert not node.run(
        """const session = sessionOf("greed");
        session.on("welcome", () => session.connectionLost());
        session.receive(data);
        return session.isAttached;""",
        data=joined("greed"),
    )


def changed_catalog(game, **changes):
    ((kind, payload),) = frames_in(catalog(game))
    return frame(kind, msgpack.packb(msgpack.unpackb(payload) | changes))


def map_notice(**entries):
    return notice(msgpack.packb(entries))


BROKEN = {
    "an empty frame": b"\0",
    "an oversized frame": varint(2**20 + 1),
    "an endless length": b"\x80" * 10,
    "an unknown operation": view(b"\x99"),
    "a result out of turn": result(1, DONE),
    "an answer out of turn": AccountReply(1, "done").encode(),
    "a welcome without a token": map_frame(ServerFrame.WELCOME, account=1, name="Ada", login=1),
    "a status in words": map_frame(ServerFrame.STATUS, paused="yes"),
    "an error without a code": map_frame(ServerFrame.ERROR, message="Why"),
    "an empty catalog": map_frame(ServerFrame.CATALOG),
    "a list for a notice": notice(msgpack.packb([])),
    "a notice without a type": map_notice(text="Hi"),
    "a type that is a list": map_notice(type=["info"], text="Hi"),
    "a notice without its keys": map_notice(type="chat"),
    "a number for text": map_notice(type="info", text=1),
    "a key that is inherited": map_notice(type="info", __proto__={"text": "Hi"}),
    "endless nesting": notice(b"\x81\xa1a" + b"\x91" * 20_000 + b"\0"),
}
BROKEN_IN_GREED = {
    "no mech": snapshot(operations=b""),
    "an unknown handle": view(bytes([4])),
    "an unknown row": update(0, base=9999),
    "a fraction for an id": map_notice(type="voice", unit=1.5, name="", text="", phase=1),
    "half a place": map_notice(type="estate", places=[[1]]),
    "cargo inside nothing": view(bytes([Op.HOLD, 6, 0, 0, 1, 1, 1, 0])),
    "an edit past the end": view(bytes([Op.HOLD, 3, 0, 1, 0])),
    "nil for a row": changed_catalog("greed", tiles=[None]),
}


@pytest.mark.parametrize(
    ("game", "fault"),
    [*(("isles", fault) for fault in BROKEN), *(("greed", fault) for fault in BROKEN | BROKEN_IN_GREED)],
)
def test_a_broken_frame_ends_the_session_once_those_before_it_are_applied(node, game, fault):
    assert node.run(
        """const session = sessionOf(game);
        let updates = 0;
        session.on("update", () => updates++);
        session.receive(data);
        return [updates, session.ended?.code];""",
        game=game,
        data=joined(game) + (BROKEN | BROKEN_IN_GREED)[fault],
    ) == [1, "malformed"]


@pytest.mark.parametrize("early", [snapshot(), view(OWN_MECH)], ids=["snapshot", "view"])
def test_a_view_before_the_catalog_ends_the_session(node, early):
    assert Session(node, "greed").receive(WELCOME, early).ended == ["Disconnected", "malformed"]
