"""A Node process that has the SDK loaded, as `sdk`, `greed` and `isles`."""

import json
import math
import shutil
import subprocess
from pathlib import Path

from tests.support.needs import missing

HERE = Path(__file__).parent


def program(name):
    return shutil.which(name) or missing(f"{name} is not on PATH")


class BigInt(int):
    """JavaScript's, in both directions."""


def _packed(value):
    if isinstance(value, BigInt):
        return {"$bigint": str(value)}
    if isinstance(value, bytes):
        return {"$bytes": value.hex()}
    if isinstance(value, dict):
        return {key: _packed(each) for key, each in value.items()}
    return [*map(_packed, value)] if isinstance(value, list | tuple) else value


def _unpacked(entries):
    if "$bigint" in entries:
        return BigInt(entries["$bigint"])
    if "$bytes" in entries:
        return bytes.fromhex(entries["$bytes"])
    return math.inf if "$endless" in entries else entries


class Node:
    def __init__(self):
        command = [program("node"), HERE / "driver.mjs"]
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def run(self, code, **given):
        """`code` is the body of an async function, whose arguments are `given`."""
        print(json.dumps({"code": code, "given": _packed(given)}), file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, "Node has exited"
        reply = json.loads(line, object_hook=_unpacked)
        assert "error" not in reply, reply["error"]
        return reply.get("result")


class Session:
    """One of the SDK's sessions, which is `session` to the code that it runs."""

    def __init__(self, node, game, **login):
        self._node = node
        node.run(
            """globalThis.session = sessionOf(game, login);
            globalThis.answers = [];
            globalThis.notices = [];
            globalThis.events = [];
            session.on("notice", (notice) => notices.push(notice));
            session.on("event", (event) => events.push(event));""",
            game=game,
            login=login or {"name": "Ada"},
        )

    def __getitem__(self, expression):
        return self._node.run(f"return {expression}")

    def receive(self, *frames):
        self._node.run("for (const byte of data) session.receive(Uint8Array.of(byte))", data=b"".join(frames))
        return self

    def call(self, method, *values):
        """How it ends is added to `answers`: the outcome, or the error's class with its code or outcome."""
        self._node.run(
            """Promise.resolve(session[method](...values)).then(
                (outcome) => answers.push(outcome ?? null),
                (error) => answers.push([error.name, error.code ?? error.outcome]));""",
            method=method,
            values=values,
        )
        return self

    def connect(self, is_private=True):
        """Returns what it sends first."""
        self._node.run("session.connectionMade({ isPrivate })", isPrivate=is_private)
        return self.sent()

    def sent(self):
        return self["session.dataToSend()"]

    @property
    def answers(self):
        return self["answers"]

    @property
    def ended(self):
        return self["session.ended && [session.ended.name, session.ended.code]"]
