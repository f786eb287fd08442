"""Tapes of what a session heard and sent, and what either SDK shows as one is played to it.

A tape is a list of steps. Each is the name of a method of `Replay`, which replay.mjs has too, and its values.
"""

from clients.python_bot import ClientCore, isles
from protocol.session import ClientFrame
from tests.compatibility.recordings import shown_by
from tests.compatibility.transcripts import frames_in


def asking(data):
    """The step for what a client sent. An SDK takes only answers to what it has asked."""
    return "ask", [
        "command" if kind == ClientFrame.COMMAND else "password" if b"set_password" in payload else "revoke"
        for kind, payload in frames_in(data)
        if kind in (ClientFrame.COMMAND, ClientFrame.ACCOUNT)
    ]


class Taped:
    def __init__(self, **login):
        super().__init__(**login)
        self.tape = []

    def receive(self, data, now):
        self.tape.append(("receive", data))
        return super().receive(data, now)

    def data_to_send(self, now):
        if data := super().data_to_send(now):
            self.tape.append(asking(data))
        return data

    def connection_lost(self):
        self.tape.append(("lose",))
        super().connection_lost()


class TapedGreed(Taped, ClientCore):
    pass


class TapedIsles(Taped, isles.IslesCore):
    pass


class Replay:
    def __init__(self, game):
        self.is_greed = game == "greed"
        self.core = (ClientCore if self.is_greed else isles.IslesCore)(name="Ada")

    def ask(self, asked):
        core = self.core
        for each in asked:
            if each == "command":
                core.wait() if self.is_greed else core.request(isles.Start())
            else:
                core.set_password("any") if each == "password" else core.revoke_tokens()
        core.data_to_send(0)

    def lose(self):
        self.core.connection_lost()

    def receive(self, data):
        core = self.core
        outcomes = [turn.outcome for turn in core.receive(data, 0) if turn.outcome is not None]
        shown = shown_by(core) | {"outcomes": outcomes}
        for news in (core.events, core.notices) if self.is_greed else (core.view.info,):
            news.clear()
        return shown


def assert_same(ours, theirs, path="shown"):
    """It names the first difference. pytest would take minutes to explain so large a comparison."""
    if ours == theirs:
        return
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        ours, theirs = dict(enumerate(ours)), dict(enumerate(theirs))
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        for key in ours:
            assert_same(ours[key], theirs[key], f"{path}.{key}")
    raise AssertionError(f"{path} is {ours!r:.500} in Python, and {theirs!r:.500} in JavaScript")
