"""docs/protocol.md against the codec and a real server."""

import re
from dataclasses import MISSING, fields, is_dataclass, replace
from typing import get_args, get_type_hints

import msgpack
import pytest

from protocol import greed, limits
from protocol.greed import FIELDS, EventKind, Kind, Outcome, Verb, notices
from protocol.greed.notices import Dialogue, Info, encode_notice
from protocol.packing import FrameSplitter, Reader, frame
from protocol.session import (
    TRANSIENT_ERRORS,
    AccountReply,
    AccountRequest,
    ClientFrame,
    Countdown,
    Error,
    ErrorCode,
    Hello,
    ProbeReply,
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
from shard.games.greed.content import load_content
from shard.games.greed.content.catalog import SHOWN, encode_catalog
from shard.games.greed.content.schema.encounters import Shop
from tests.support.live_world import ROOT
from tests.support.raw_client import raw_client
from tests.support.typescript import keys_of, types_in, written

DOC = (ROOT / "docs" / "protocol.md").read_text("utf-8")
TYPES = types_in(DOC)
BIG = 2**53 + 1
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
        "big_target": command(5, Verb.TARGET, BIG),
        "ping": command(3, Verb.INSPECT, 0),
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
        "pong": [Result(3, Outcome.NO_SUCH_THING)],
        "big_enter": [Enter(1, BIG, 5, 7, {1: Kind.MECH, 37: BIG + 2})],
        "big_notice": [Notice(encode_notice(Dialogue(BIG, "", "", [], [], [])))],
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
    assert VECTORS.keys() == {*encoded, *views, "snapshot", "big_snapshot", "edits", "catalog"}
    assert {name: VECTORS[name] for name in encoded} == encoded
    for name, operations in views.items():
        assert list(read_operations(Reader(payload_of(name, ServerFrame.VIEW)))) == operations
    snapshot = Reader(payload_of("snapshot", ServerFrame.SNAPSHOT))
    assert read_snapshot_header(snapshot) == (1, 0, 0)
    assert list(read_operations(snapshot)) == [
        Terrain(0, 0, bytes(256), bytes(256)),
        Enter(0, 300, 5, 7, {0: "Ada", 1: Kind.MECH, 6: 120}),
    ]


def test_the_vector_of_a_full_window_of_outcomes():
    header = read_snapshot_header(Reader(payload_of("big_snapshot", ServerFrame.SNAPSHOT)))
    assert header[:2] == (2, 8)
    assert [header.outcome_of(number) for number in range(1, 9)] == [Outcome.DONE] * 7 + [Outcome.WAITED]


def test_the_vector_of_several_edits():
    (edits,) = read_operations(Reader(payload_of("edits", ServerFrame.VIEW)))
    item = {1: Kind.ITEM, 21: 1}
    assert edits.applied_to([InventoryEntry(number, 0, {}) for number in range(1, 7)]) == [
        (1, 0, {}),
        (7, 0, item),
        (4, 0, {}),
        (5, 0, {}),
        (8, 0, {1: Kind.UNIT}),
        (9, 1, item),
    ]


async def test_a_real_server_answers_as_the_vectors_say(world):
    async with raw_client(world.port) as client:
        await client.send(VECTORS["hello"])
        welcome = Welcome.decode(await client.expect(ServerFrame.WELCOME))
        assert replace(welcome, account=1, token="k", release="").encode() == VECTORS["welcome"]
        catalog = msgpack.unpackb(await client.expect(ServerFrame.CATALOG))
        assert catalog.keys() == {key.rstrip("?") for key in TYPES["Catalog"]}
        await client.next_snapshot()
        world.teleport("Ada", 5, 7)
        await client.next_snapshot()
        (me,) = (each for each in client.snapshot if isinstance(each, Enter))
        assert (me.handle, me.x, me.y, me.values[0], me.values[1]) == (0, 5, 7, "Ada", Kind.MECH)

        await client.send(VECTORS["keepalive"])
        for request, answer in (("wait", "waited"), ("move", "moved"), ("ping", "pong")):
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


def test_the_tables_are_complete():
    rows = [
        *(f"| {kind.value} | `{kind.name}` |" for kind in (*ClientFrame, *ServerFrame, *Verb, *Outcome)),
        *(f"\n| `{key.name}` |" for key in (*fields(Hello), *fields(AccountRequest))),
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


def keys_sent(kind):
    """Of a dataclass whose defaults are left out."""
    keys, hints = {}, get_type_hints(kind)
    for field in fields(kind):
        text = written(hints[field.name])
        if field.name == "type" or field.default is field.default_factory is MISSING:
            keys[field.name] = text
        else:
            keys[f"{field.name}?"] = text.removesuffix(" | null")
    return keys


def test_the_types_of_the_notices_are_the_real_ones():
    kinds = [kind for kind in vars(notices).values() if isinstance(kind, type) and is_dataclass(kind)]
    # The page gives the two kinds of chat one type.
    kinds.remove(notices.ChannelChat)
    assert keys_sent(notices.ChannelChat) == keys_sent(notices.Chat) | {"type": '"channel_chat"'}
    assert {kind.__name__: TYPES.get(kind.__name__) for kind in kinds} == {
        kind.__name__: keys_sent(kind) for kind in kinds
    }
    assert [kind for kind in get_args(notices.Notice) if f"\n| `{kind.type}` |" not in DOC] == []


@pytest.mark.parametrize(
    "least",
    [
        Welcome(1, "Ada", 1, "k"),
        Status(False),
        Error("full", ""),
        AccountReply(1, "done"),
        ProbeReply(""),
        Countdown(""),
    ],
)
def test_the_types_of_the_session_s_maps_are_the_real_ones(least):
    ((_, payload),) = FrameSplitter(limits.MAX_SERVER_FRAME_BYTES).feed(least.encode())
    hints = {"version": int} | get_type_hints(type(least))
    always = {key: written(hints[key]) for key in msgpack.unpackb(payload)}
    optional = {key: text for key, text in keys_sent(type(least)).items() if key.rstrip("?") not in always}
    assert TYPES[type(least).__name__] == always | optional


def type_of(value):
    if isinstance(value, dict):
        return f"Record<string, {type_of(next(iter(value.values())))}>"
    return f"{type_of(value[0])}[]" if isinstance(value, list) else written(type(value))


def types_of(values):
    return {key: type_of(value) for key, value in values.items()}


def test_the_types_of_the_catalog_are_the_real_ones():
    content = load_content()
    catalog = msgpack.unpackb(encode_catalog(content, 256, 100))
    least = msgpack.unpackb(encode_catalog(content.model_copy(update={"holdings": None}), 256, 100))
    expected = {key if key in least else f"{key}?": text for key, text in types_of(catalog).items()}
    expected |= {"game": f'"{catalog["game"]}"', "bosses": "Record<string, Boss>"}
    for table in SHOWN:
        model = type(next(iter(getattr(content, table).values())))
        known = keys_of(model) | {"key": "string", "rare": "Rare | null", "sells": keys_of(Shop)["sells"]}
        rows = catalog[table]
        assert TYPES[model.__name__] == {
            key if all(key in row for row in rows) else f"{key}?": known[key] for key in set().union(*rows)
        }
        expected[table] = f"{model.__name__}[]"
    assert TYPES["Catalog"] == expected

    boss = next(iter(catalog["bosses"].values()))
    assert TYPES["Boss"] == types_of(boss) | {"phases": "Phase[]"}
    assert TYPES["Phase"] == types_of(boss["phases"][0])
    for table in ("bases", "turrets"):
        assert TYPES["Rare"] == types_of(next(row["rare"] for row in catalog[table] if row["rare"]))

    vector = msgpack.unpackb(payload_of("catalog", ServerFrame.CATALOG))
    assert list(vector) == list(least)
    assert (vector["enemies"], vector["matrix"]) == ([{"key": "rat", "name": "Rat"}], {"gun": {"air": -50}})
