"""The SDK against the test vectors of docs/protocol.md."""

import msgpack
import pytest

from protocol.greed import EventKind, Kind, Outcome
from protocol.packing import varint
from protocol.view import Op
from tests.clients.web.sdk.frames import catalog, joined, result, snapshot, view
from tests.clients.web.sdk.node import BigInt, Session
from tests.compatibility.transcripts import frames_in
from tests.protocol.test_vectors import BIG, VECTORS

HELD = "[...session.view.inventory].map(({ id, item, cargo }) => [id, item, cargo.map(({ id }) => id)])"


def hello(node, vectors):
    """The SDK adds a `new_token`, and the rest is the same."""
    ((kind, sent),) = frames_in(Session(node, "greed").connect())
    ((expected_kind, expected),) = frames_in(vectors["hello"])
    entries = msgpack.unpackb(sent[5:])
    del entries["new_token"]
    assert (kind, sent[:5] + msgpack.packb(entries)) == (expected_kind, expected)


def resuming(node, vectors):
    session = Session(node, "greed").receive(vectors["welcome"])
    shown = session["['account', 'name', 'token', 'isGuest', 'serverRelease'].map((key) => session[key])"]
    assert shown == [1, "Ada", "k", True, ""]
    assert session.connect() == vectors["resume"]


def playing(node, vectors):
    session = Session(node, "greed").receive(catalog("greed"), vectors["snapshot"])
    me = {"id": 300, "x": 5, "y": 7, "name": "Ada", "kind": Kind.MECH, "hp": 120}
    assert session["session.view.me"].items() >= me.items()
    assert session["[session.view.tile(15, 15).height, session.view.tile(16, 15)]"] == [0, None]
    assert session["session.view.tile(0, 0).key === session.view.catalog.tiles[0].key"]

    assert session.call("wait").sent() == vectors["wait"]
    assert session.receive(vectors["waited"]).call("move", "east").sent() == vectors["move"]
    assert session.receive(vectors["moved"]).answers == [Outcome.WAITED, Outcome.MOVED]
    assert session["greed.placeOf(session.view.me)"] == [6, 7]
    assert session.call("deploy", BigInt(300), 6, 7).sent() == vectors["deploy"]
    assert session.call("say", "hi").sent() == vectors["say"]

    assert session.call("target", BigInt(BIG)).sent() == vectors["big_target"]


def a_busy_view(node, vectors):
    others = b"".join(bytes([Op.ENTER, handle, handle, 10, 10, 0]) for handle in (100, 2, 3))
    session = Session(node, "greed").receive(joined("greed"), view(others), vectors["busy"])
    entities = session["[...session.view.entities.values()].map(({ id, x, y, hp }) => [id, x, y, hp])"]
    assert entities == [[1, 5, 7, 0], [100, 9, 10, 0], [2, 8, 11, 9]]
    events = session["events.map(({ kind, source, target, amount }) => [kind, source.id, target.id, amount])"]
    assert events == [[EventKind.HIT, 1, 2, 5]]


def holding(node, count):
    edit = bytes([0, 0, count]) + b"".join(bytes([number + 1, 0, 0]) for number in range(count))
    return Session(node, "greed").receive(joined("greed"), view(bytes([Op.HOLD]) + varint(len(edit)) + edit))


def the_hold(node, vectors):
    session = holding(node, 3).receive(vectors["found"])
    item = session["session.view.catalog.items[0].key"]
    assert session[HELD] == [[2, None, []], [3, None, []], [9, item, []]]
    assert session["notices"] == [{"type": "info", "text": "Hi"}]

    session = holding(node, 6).receive(vectors["edits"])
    assert session[HELD] == [[1, None, []], [7, item, []], [4, None, []], [5, None, []], [8, None, [9]]]
    assert session["session.view.inventory[4].kind"] == Kind.UNIT


def the_catalog(node, vectors):
    ((_, payload),) = frames_in(vectors["catalog"])
    session = Session(node, "greed").receive(vectors["catalog"])
    assert session["session.view.catalog"] == msgpack.unpackb(payload)


def big_ids(node, vectors):
    session = Session(node, "greed").receive(joined("greed"), vectors["big_enter"], vectors["big_notice"])
    mech = session["session.view.entities.get(session.view.dialogue.speaker)"]
    assert mech.items() >= {"id": BIG, "x": 5, "y": 7, "kind": Kind.MECH, "rival": BIG + 2}.items()


def big_outcomes(node, vectors):
    """A view of GREED needs a mech, and this has none. A session of no game takes it."""
    outcomes = node.run(
        """const session = new sdk.Session("greed", { name: "Ada" });
        session.receive(opening);
        const outcomes = Array.from({ length: 8 }, () => session.submit(2, []));
        session.dataToSend();
        session.receive(vector);
        session.close();
        return Promise.all(outcomes);""",
        opening=vectors["catalog"] + snapshot(),
        vector=vectors["big_snapshot"],
    )
    assert outcomes == [Outcome.DONE] * 7 + [Outcome.WAITED]


def a_ping(node, vectors):
    session = Session(node, "greed").receive(catalog("greed"), snapshot(2))
    assert session.call("inspect", BigInt(0)).sent() == vectors["ping"]
    assert session.receive(vectors["pong"]).answers == [["Refused", Outcome.NO_SUCH_THING]]


def revoking(node, vectors):
    session = Session(node, "greed").receive(joined("greed"))
    assert session.call("revokeTokens").sent() == vectors["revoke"]
    assert session.receive(vectors["revoke_done"]).answers == [None]


def pausing_and_leaving(node, vectors):
    """connection.test.mjs has the keepalive that the SDK sends."""
    session = Session(node, "greed").receive(joined("greed"), vectors["paused"], vectors["keepalive"])
    assert session["session.pause"] == "Wait"
    session.call("wait").sent()
    assert session.receive(result(1, Outcome.WAITED)).call("quit").sent() == vectors["bye"]
    assert session.answers == [Outcome.WAITED]
    assert session.receive(vectors["bye"]).answers == [Outcome.WAITED, None]
    assert session.ended == ["Disconnected", "closed"]


def another_version(node, vectors):
    """The SDK speaks only version 1, so it can but write the bytes of a later hello."""
    written = node.run("""
        const { frame, packMap, varint } = await import("../../../../clients/web/sdk/bytes.js");
        return Uint8Array.from(frame(1, [...Buffer.from("TSRA"), ...varint(2), ...packMap({})]));""")
    assert written == vectors["future_hello"]
    session = Session(node, "greed").receive(vectors["bad_version"])
    assert session.ended == ["LoginRefused", "bad_version"]
    assert session["session.ended.message"] == "this server speaks protocol version 1, not 2"


SCENES = {
    hello: "hello",
    resuming: "welcome resume",
    playing: "snapshot wait waited move moved deploy say big_target",
    a_busy_view: "busy",
    the_hold: "found edits",
    the_catalog: "catalog",
    big_ids: "big_enter big_notice",
    big_outcomes: "catalog big_snapshot",
    a_ping: "ping pong",
    revoking: "revoke revoke_done",
    pausing_and_leaving: "paused keepalive bye",
    another_version: "future_hello bad_version",
}


class Watched(dict):
    """Each vector is added as it is looked up."""

    def __missing__(self, name):
        return self.setdefault(name, VECTORS[name])


@pytest.mark.parametrize("scene", SCENES)
def test_the_sdk_passes(node, scene):
    vectors = Watched()
    scene(node, vectors)
    assert set(vectors) == set(SCENES[scene].split())


def test_no_vector_is_left_out():
    assert {name for names in SCENES.values() for name in names.split()} == set(VECTORS)
