"""The desktop client without its window, playing a simulated world on that world's clock."""

import asyncio

from clients.desktop.bindings import key  # Imported from there, it opens no window.
from clients.desktop.controls import Controls
from clients.desktop.game import Game
from clients.desktop.memory import Memory
from clients.desktop.preferences import Preferences
from clients.desktop.screen import GameScreen
from clients.python_bot import Outcome, Refused
from clients.python_bot.actions import Actions

FRAME_MS = 25


class SimulatedDesktop(Actions):
    def __init__(self, world, name="A"):
        self._world, self.player = world, world.players[name]
        self.view, self.clipboard = self.player.view, []
        self.game = Game(self.view, self, Preferences(), lambda *_: None)
        self.game.url, self.game.copy = "tcp://world.test:7777", self.clipboard.append
        self.screen = GameScreen(self.game, None)
        self._memory = Memory(self.game)
        self.controls = Controls(None, None, self.game.preferences, lambda: self.screen)

    async def _submit(self, verb, *arguments, text=b""):
        (turn,) = self.player.send(self.player.client._submit(verb, *arguments, text=text))
        while turn.outcome is None:
            await asyncio.sleep(0)
        if turn.outcome >= Outcome.QUEUE_FULL:
            raise Refused(turn.outcome)
        return turn.outcome

    @property
    def page(self):
        return getattr(self.screen.top, "page", self.screen.top)

    @property
    def panel(self):
        return self.page and type(self.page).__name__

    @property
    def log(self):
        return "\n".join(line.text for line in self.game.log)

    async def run(self, duration_ms=800):
        for _ in range(duration_ms // FRAME_MS):
            self._world.run(FRAME_MS)
            await asyncio.sleep(0)
            while self.player.client.notices:
                self.screen.on_notice(self.player.client.notices.popleft())
            self._memory.update()
            self.controls.update()
            self.screen.update(self._world.timeline.now_ms / 1000, FRAME_MS / 1000, (560, 340))

    async def until(self, condition):
        for _ in range(1000):
            if condition():
                return
            await self.run(FRAME_MS)
        raise AssertionError(f"still waiting, with {self.panel} open, after {self.game.toast.text!r}")

    def hold(self, name):
        self.controls.on_key_press(getattr(key, name), 0)

    def tap(self, name):
        self.hold(name)
        self.controls.on_key_release(getattr(key, name), 0)

    async def press(self, *names):
        """Each key, by pyglet's name, and then time for the server's answer."""
        for name in names:
            self.tap(name)
            await self.run(FRAME_MS)
            await self.until(lambda: not self.game._tasks)

    async def type(self, text):
        self.controls.on_text(text)
        await self.press("ENTER")

    async def choose(self, words):
        """The first row that has these words."""
        labels = [row.label for row in self.page.rows()]
        wanted = [index for index, label in enumerate(labels) if words in label]
        assert wanted, labels
        while self.page.index != wanted[0]:
            self.tap("DOWN")
        await self.press("ENTER")
