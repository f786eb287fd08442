"""Both SDKs hear the same sessions, and must show the same after each read."""

import contextlib
import random
from collections import defaultdict
from itertools import groupby, pairwise
from typing import get_args

import msgpack
import pytest

from protocol import isles
from protocol.greed import notices
from protocol.packing import frame
from protocol.session import Hello, ServerFrame
from protocol.view import Op
from store.client.connections import BlockingConnection
from tests.clients.web.sdk.frames import notice
from tests.clients.web.sdk.replay import Replay, asking, assert_same
from tests.clients.web.sdk.story import Story
from tests.compatibility.recordings import all_recordings
from tests.compatibility.transcripts import Transcript, frames_in

PLAY = """const [replay, shown] = [new Replay(game), []];
for (const [step, ...values] of tape) shown.push(frozen((await replay[step](...values)) ?? null));
return shown;"""


@pytest.fixture(scope="module")
def today(shared_redis):
    with contextlib.closing(BlockingConnection(shared_redis.url)) as connection:
        connection.client.flushall()
    story = Story(shared_redis.url)
    with contextlib.closing(story.stage.connection):
        return story.tell()


@pytest.fixture(scope="module")
def released():
    games, tapes = {}, defaultdict(list)
    for recording in all_recordings():
        for number, sender, data, _ in recording.steps:
            key = recording.folder.name, number
            games[key] = games.get(key) or Hello.decode(next(frames_in(data))[1]).game
            tapes[key].append(("receive", data) if sender == "server" else asking(data))
    return [(games[key], tape) for key, tape in tapes.items()]


def frames_of(tape):
    return [each for step, *values in tape if step == "receive" for each in frames_in(*values)]


def cut_anywhere(tape, rng):
    for step, steps in groupby(tape, key=lambda each: each[0]):
        if step != "receive":
            yield from steps
            continue
        data = b"".join(each[1] for each in steps)
        cuts = sorted({0, 1, len(data), *rng.choices(range(len(data)), k=1 + len(data) // 4000)})
        yield from (("receive", data[start:end]) for start, end in pairwise(cuts))


def test_todays_sessions_have_every_kind_of_notice_and_operation(today):
    heard = set()
    for game, tape in today:
        transcript = Transcript()
        transcript.game = game
        for each in frames_of(tape):
            transcript.hear_server(*each)
        heard |= transcript.kinds
    # A probe is not for players. Both kinds of step count as operation 0, and a vector has the long one.
    assert {
        *(f"server frame {kind}" for kind in ServerFrame if kind != ServerFrame.PROBE),
        *(f"operation {op}" for op in (0, *Op) if op != Op.LONG_STEP),
        *(f"greed notice {kind.type}" for kind in get_args(notices.Notice)),
        *(f"isles notice {kind.model_fields['type'].default}" for kind in get_args(isles.Notice)),
    } - heard == set()


@pytest.mark.parametrize("is_cut", [False, True], ids=["frame by frame", "cut anywhere"])
@pytest.mark.parametrize("source", ["released", "today"])
def test_both_sdks_show_the_same(node, request, source, is_cut):
    tapes = request.getfixturevalue(source)
    assert {game for game, _ in tapes} == {"greed", "isles"}
    for game, whole in tapes:
        tape = list(cut_anywhere(whole, random.Random(1))) if is_cut else whole
        replay = Replay(game)
        ours = [getattr(replay, step)(*values) for step, *values in tape]
        assert not (replay.core.ended and replay.core.ended.code == "malformed")
        assert_same(ours, node.run(PLAY, game=game, tape=tape))


def test_both_sdks_read_todays_catalogs_alike(node, today):
    for game, tape in today:
        payload = next(payload for kind, payload in frames_of(tape) if kind == ServerFrame.CATALOG)
        code = "const session = sessionOf(game); session.receive(data); return session.view.catalog;"
        theirs = node.run(code, game=game, data=frame(ServerFrame.CATALOG, payload))
        assert_same(msgpack.unpackb(payload), theirs)


STRANGE = [None, True, -1, 1.5, 2**64 - 1, "", "constructor", b"?", [], [None], {}, {"__proto__": {}}]


def bent(value, rng):
    """With one key or element, at any depth, gone or of another type."""
    if not (value and isinstance(value, dict | list)) or rng.random() < 0.15:
        return rng.choice(STRANGE)
    value = value.copy()
    key = rng.choice([*value] if isinstance(value, dict) else range(len(value)))
    if rng.random() < 0.2:
        del value[key]
    else:
        value[key] = bent(value[key], rng)
    return value


def damaged(kind, payload, rng):
    at = rng.randrange(len(payload) + 1)
    yield frame(kind, payload[:at])
    yield frame(kind, payload[:at] + rng.randbytes(2) + payload[at + 2 :])
    yield frame(rng.choice(list(ServerFrame)), payload)
    yield frame(kind, rng.randbytes(rng.randrange(40)))
    yield rng.randbytes(20)


def test_garbage_ends_a_session_as_malformed_or_is_taken_and_never_throws(node, today):
    rng, endings = random.Random(1), []
    for game, tape in today:
        transcript, frames = Transcript(), frames_of(tape)
        for each in frames:
            transcript.hear_server(*each)
        opening = frames[: 1 + [kind for kind, _ in frames].index(ServerFrame.SNAPSHOT)]
        cases = [each for sample in opening + rng.choices(frames, k=30) for each in damaged(*sample, rng)]
        for name, maps in transcript.maps.items():
            for packed in (msgpack.packb(bent(rng.choice(maps), rng)) for _ in range(12)):
                cases.append(notice(packed) if "notice" in name else frame(int(name.split()[-1]), packed))
        endings += node.run(
            """return cases.map((each) => {
                const session = sessionOf(game);
                session.receive(opening);
                session.receive(each);
                return session.ended?.code ?? null;
            });""",
            game=game,
            opening=b"".join(frame(*each) for each in opening),
            cases=cases,
        )
    assert endings.count("malformed") > len(endings) / 2
