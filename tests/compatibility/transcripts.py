"""Reads both directions of a connection, for what has to stay the same when the rules change."""

from collections import defaultdict

import msgpack

from protocol.limits import MAX_SERVER_FRAME_BYTES
from protocol.packing import FrameSplitter, Reader
from protocol.session import ClientFrame, Hello, ServerFrame
from protocol.view import Notice, Op, Result, read_operations, read_snapshot_header


def frames_in(data):
    return FrameSplitter(MAX_SERVER_FRAME_BYTES).feed(data)


class _Spy(Reader):
    def next_operation(self):
        """A step of either length counts as 0."""
        first = self._data[self._at] if self else 0
        return first if Op.ENTER <= first < Op.LONG_STEP else 0


class Transcript:
    def __init__(self):
        self.game = None
        self.kinds = set()
        """Every type of message that has passed."""
        self.answers = set()
        """Those that a client may wait for."""
        self.last_done = 0
        self.outcomes = {}
        self.maps = defaultdict(list)
        """By the type of their frame or notice."""

    def has_caught_up_with(self, other):
        return self.answers >= other.answers and self.last_done >= other.last_done

    def hear_client(self, data):
        for kind, payload in frames_in(data):
            self.kinds.add(f"client frame {kind}")
            if kind == ClientFrame.HELLO:
                self.game = Hello.decode(payload).game
            elif kind == ClientFrame.COMMAND:
                reader = Reader(payload)
                _, verb = reader.varint(), reader.varint()
                what = (
                    f"request {msgpack.unpackb(reader.rest())['do']}"
                    if self.game == "isles"
                    else f"verb {verb}"
                )
                self.kinds.add(f"{self.game} {what}")

    def hear_server(self, kind, payload):
        self.kinds.add(f"server frame {kind}")
        if kind in (ServerFrame.VIEW, ServerFrame.SNAPSHOT):
            self._hear_operations(kind, _Spy(payload))
        elif kind in (ServerFrame.WELCOME, ServerFrame.CATALOG, ServerFrame.ERROR, ServerFrame.ACCOUNT):
            entries = msgpack.unpackb(payload)
            self.maps[f"{self.game} frame {kind}"].append(entries)
            self.answers.add((kind, entries.get("number"), entries.get("code")))
        elif kind == ServerFrame.BYE:
            self.answers.add(kind)

    def _hear_operations(self, kind, reader):
        if kind == ServerFrame.SNAPSHOT:
            self.answers.add(kind)
            self.last_done = read_snapshot_header(reader).last_command
        first = reader.next_operation()
        for operation in read_operations(reader):
            self.kinds.add(f"operation {first}")
            first = reader.next_operation()
            if isinstance(operation, Result):
                self.last_done, self.outcomes[operation.number] = operation.number, operation.outcome
            elif isinstance(operation, Notice):
                entries = msgpack.unpackb(operation.payload)
                name = f"{self.game} notice {entries['type']}"
                self.maps[name].append(entries)
                self.kinds.add(name)
                self.answers.add(name)


def kinds_said(steps):
    transcripts = defaultdict(Transcript)
    for step in steps:
        if step.sender == "client":
            transcripts[step.connection].hear_client(step.data)
        else:
            transcripts[step.connection].hear_server(*next(frames_in(step.data)))
    return {kind for transcript in transcripts.values() for kind in transcript.kinds}


def broken_shapes(path, old, new):
    """How the values in `new` would fail a client that knows those in `old`. More keys do no harm."""
    old, new = ([each for each in values if each is not None] for values in (old, new))
    if not (old and new):
        return
    if strange := {*map(type, new)} - {*map(type, old)}:
        yield f"{path} has become {strange}"
    elif isinstance(old[0], list):
        yield from broken_shapes(
            f"{path}[]", *([item for each in lists for item in each] for lists in (old, new))
        )
    elif isinstance(old[0], dict):
        for key in {key for each in old for key in each}:
            if all(key in each for each in old) and not any(key in each for each in new):
                yield f"{path}.{key} has gone"
            yield from broken_shapes(
                f"{path}.{key}", *([each.get(key) for each in maps] for maps in (old, new))
            )
