"""docs/protocol.md against the codec and a real server."""

import re
from dataclasses import fields, is_dataclass, replace
from typing import get_args

import msgpack

from protocol import greed, limits
from protocol.greed import FIELDS, EventKind, Kind, Outcome, Verb, notices
from protocol.greed.notices import Info, encode_notice
from protocol.packing import FrameSplitter, Reader, frame
from protocol.session import (
    TRANSIENT_ERRORS,
    AccountReply,
    AccountRequest,
    ClientFrame,
    Error,
    ErrorCode,
    Hello,
    ServerFrame,
    Status,
    Welcome,
    command,
)
from protocol.view import (
    Audience,
    Direction,
    Enter,
    Event,
    InventoryEdits,
    InventoryEntry,
    Leave,
    Move,
    Notice,
    Op,
    Result,
    Terrain,
    Update,
    read_operations,
    read_snapshot_header,
)
from tests.support.live_world import ROOT
from tests.support.raw_client import raw_client

DOC = (ROOT / "docs" / "protocol.md").read_text("utf-8")
VECTORS = {
    name: bytes.fromhex(text)
    for name, text in re.findall(r"^\| `(\w+)` \|.*\| `([0-9a-f ]+)` \|$", DOC, re.MULTILINE)
}


def payload_of(name, kind):
    ((found, payload),) = FrameSplitter(limits.MAX_SERVER_FRAME_BYTES).feed(VECTORS[name])
    assert (found, frame(found, payload)) == (kind, VECTORS[name])
    return payload


def test_the_codec_agrees_with_every_vector():
    encoded = {
        "hello": Hello("greed", name="Ada").encode(),
        "welcome": Welcome(1, "Ada", 1, "k").encode(),
        "resume": Hello("greed", token="k", login=1).encode(),
        "wait": command(1, Verb.WAIT),
        "move": command(2, Verb.MOVE, Direction.EAST),
        "deploy": command(3, Verb.DEPLOY, 300, 6, 7),
        "say": command(4, Verb.SAY, text=b"hi"),
        "revoke": AccountRequest(1, "revoke_tokens").encode(),
        "revoke_done": AccountReply(1, "done").encode(),
        "paused": Status(True, "Wait").encode(),
        "keepalive": frame(ClientFrame.KEEPALIVE),
        "bye": frame(ClientFrame.BYE),
        "future_hello": frame(ClientFrame.HELLO, b"TSRA\x02" + msgpack.packb({})),
        "bad_version": Error("bad_version", "this server speaks protocol version 1, not 2").encode(),
    }
    views = {
        "waited": [Result(1, Outcome.WAITED)],
        "moved": [Move(0, 1, 0), Result(2, Outcome.MOVED)],
        "found": [
            InventoryEdits([(1, 2, [InventoryEntry(9, 0, {1: Kind.ITEM, 21: 1})])]),
            Notice(encode_notice(Info("Hi"))),
        ],
        "busy": [
            Move(100, -1, 0),
            Move(2, -2, 1),
            Update(2, {6: 9}),
            Leave(3),
            Event(EventKind.HIT, 0, 2, 5),
        ],
    }
    assert VECTORS.keys() == {*encoded, *views, "snapshot"}
    assert {name: VECTORS[name] for name in encoded} == encoded
    for name, operations in views.items():
        assert list(read_operations(Reader(payload_of(name, ServerFrame.VIEW)))) == operations
    snapshot = Reader(payload_of("snapshot", ServerFrame.SNAPSHOT))
    assert read_snapshot_header(snapshot) == (1, 0, 0)
    assert list(read_operations(snapshot)) == [
        Terrain(0, 0, bytes(256), bytes(256)),
        Enter(0, 300, 5, 7, {0: "Ada", 1: Kind.MECH, 6: 120}),
    ]


async def test_a_real_server_answers_as_the_vectors_say(world):
    async with raw_client(world.port) as client:
        await client.send(VECTORS["hello"])
        welcome = Welcome.decode(await client.expect(ServerFrame.WELCOME))
        assert replace(welcome, account=1, token="k", release="").encode() == VECTORS["welcome"]
        catalog = msgpack.unpackb(await client.expect(ServerFrame.CATALOG))
        await client.next_snapshot()
        world.teleport("Ada", 5, 7)
        await client.next_snapshot()
        (me,) = (each for each in client.snapshot if isinstance(each, Enter))
        assert (me.handle, me.x, me.y, me.values[0], me.values[1]) == (0, 5, 7, "Ada", Kind.MECH)

        await client.send(VECTORS["keepalive"])
        for request, answer in (("wait", "waited"), ("move", "moved")):
            await client.send(VECTORS[request])
            # Terrain that was still loading may come first, in this frame or in one of its own.
            while (view := await client.expect(ServerFrame.VIEW))[-3] != Op.RESULT:
                assert view[0] == Op.TERRAIN
            assert view.endswith(payload_of(answer, ServerFrame.VIEW))
        await client.send(VECTORS["revoke"])
        assert await client.expect(ServerFrame.ACCOUNT) == payload_of("revoke_done", ServerFrame.ACCOUNT)
        await client.send(VECTORS["bye"])
        assert frame(*(await client.read_to_end())[-1]) == VECTORS["bye"]

    async with raw_client(world.port) as client:
        await client.send(VECTORS["future_hello"])
        assert [frame(*each) for each in await client.read_to_end()] == [VECTORS["bad_version"]]

    rows = [table[0] for table in catalog.values() if isinstance(table, list) and isinstance(table[0], dict)]
    assert [key for entries in (catalog, *rows) for key in entries if f"`{key}`" not in DOC] == []


def test_the_tables_are_complete():
    rows = [
        *(f"| {kind.value} | `{kind.name}` |" for kind in (*ClientFrame, *ServerFrame, *Verb, *Outcome)),
        *(f"| `{op.value:x}` | `{op.name}` |" for op in Op if op != Op.LONG_STEP),
        *(f"| {field.number} | `{field.name}` |" for field in FIELDS if field.audience != Audience.NOBODY),
    ]
    assert [row for row in rows if row not in DOC] == []
    errors = dict(re.findall(r"^\| `(\w+)` \|.*\| (yes|no) \|$", DOC, re.MULTILINE))
    assert errors == {code: "yes" if code in TRANSIENT_ERRORS else "no" for code in ErrorCode}


def test_the_limits_are_the_real_ones():
    stated = {
        name: int(value) for name, value in re.findall(r"^\| `([A-Z_]+)` \| (\d+) \|", DOC, re.MULTILINE)
    }
    assert len(stated) > 10
    assert stated == {name: (vars(limits) | vars(greed.limits))[name] for name in stated}


def test_every_key_of_every_notice_is_documented():
    kinds = [kind for kind in vars(notices).values() if isinstance(kind, type) and is_dataclass(kind)]
    words = {field.name for kind in kinds for field in fields(kind)} | {
        kind.type for kind in get_args(notices.Notice)
    }
    assert [word for word in words if f"`{word}`" not in DOC] == []
