"""The frame loop, from the join screen into a world and out again. It shares asyncio's loop with the SDK."""

import asyncio
import contextlib
import time
from pathlib import Path
from typing import Any

import pyglet

from clients.desktop.controls import Controls
from clients.desktop.errors import ClientError
from clients.desktop.game import ExitReason, Game
from clients.desktop.limits import MAX_FRAME_STEP_S
from clients.desktop.login import Login, explain_disconnect, full_url, guest_name, known_names
from clients.desktop.memory import Memory
from clients.desktop.preferences import Profile
from clients.desktop.render.canvas import Canvas
from clients.desktop.render.renderer import Renderer
from clients.desktop.screen import GameScreen
from clients.desktop.sound import Speaker
from clients.desktop.ui.join import JoinScreen
from clients.desktop.ui.panel import Panel
from clients.desktop.window import listen_to_gamepads, save_screenshot
from clients.python_bot import Bot

_FRAME_S = 1 / 60
# Time enough for the socket to be read and commands to be settled, however slow the frames.
_MIN_SLEEP_S = 0.002
_UNATTENDED_JOIN_S = 60
_WARM_UP_S = 0.8
_WARM_UP_FRAMES = 15
_GUEST_REMINDER = "Only this computer has the key to your mech. Add a password: {}, Account."


class App:
    def __init__(self, window: Any, profile: Profile, screenshot: Path | None = None) -> None:
        self.window, self.canvas = window, Canvas()
        self.screen: Panel = JoinScreen("", "")
        self.controls = Controls(window, self.canvas, profile.preferences, lambda: self.screen)
        self._profile, self._screenshot = profile, screenshot
        self._renderer, self._speaker = Renderer(), Speaker(profile.preferences)
        self._gamepads = listen_to_gamepads(self.controls)
        self._closing = False
        # Before Python 3.13, time.monotonic on Windows moves in steps as long as a frame.
        self._frame_began = time.perf_counter()
        window.push_handlers(self.controls)
        window.push_handlers(on_close=self._close)

    def _close(self) -> bool:
        self._closing = True
        return True

    async def run(self, form: JoinScreen) -> None:
        """A form that is already submitted came from the command line, which is where its failure goes."""
        # As in pyglet's own loop. Windows repeats a request to paint until it is handled, so with events
        # only queued, `step` would never return.
        self.window._enable_event_queue = False
        pyglet.app.platform_event_loop.start()
        while not self._closing:
            self.screen, asked = form, not form.submitted
            self.window.set_caption("GREED")
            async with contextlib.AsyncExitStack() as stack:
                try:
                    if joined := await self._join(form, stack):
                        invitation, form.invitation.text = form.invitation.text.strip(), ""
                        await self._play(*joined, invitation)
                except ClientError as error:
                    if self._screenshot or (self.screen is form and not asked):
                        raise
                    form.refuse(error, was_playing=self.screen is not form)

    async def _join(self, form: JoinScreen, stack: contextlib.AsyncExitStack) -> tuple[Login, Bot] | None:
        listed_for = None
        while not form.submitted:
            if self._closing:
                return None
            if listed_for != form.world.text:
                listed_for, form.known_names = form.world.text, known_names(self._profile, form.world.text)
            await self._frame()
        form.submitted, form.cancelled, form.message = False, False, ""
        if form.password.text and not form.name.text.strip():
            raise ClientError("a password needs its name")
        form.name.text = form.name.text.strip() or guest_name()
        login = Login(self._profile, full_url(form.world.text), form.name.text)
        # A player in the queue decides for themselves when to give up.
        timeout = _UNATTENDED_JOIN_S if self._screenshot else None
        task = asyncio.create_task(login.join(stack, form.password.text, timeout))
        form.busy = True
        while not task.done():
            if (self._closing or form.cancelled) and not task.cancelling():
                task.cancel()
            form.delay = login.delay
            await self._frame()
        form.busy = False
        if task.cancelled():
            return None
        bot = task.result()
        form.name.text, form.password.text = bot.me.name, ""
        return login, bot

    async def _play(self, login: Login, bot: Bot, invitation: str) -> None:
        game = Game(bot.view, bot, self._profile.preferences, self._speaker.play)
        game.account, game.url, game.copy = bot, login.url, self.window.set_clipboard_text
        screen = self.screen = GameScreen(game, self._renderer)
        memory = Memory(game)
        self.window.set_caption(f"GREED - {bot.me.name}")
        self.canvas.forget_pictures()
        entered_at = game.now = game.scene.effects.now = time.perf_counter()
        if bot.motd:
            screen.show_motd(bot.motd)
        if invitation:
            game.send(bot.accept_invitation, invitation)
        frames, is_reminder_due = 0, bot.is_guest and bot.can_send_password
        while not (self._closing or game.exit_reason):
            if bot.ended:
                raise explain_disconnect(bot.ended)
            while bot.events:
                screen.on_event(bot.events.popleft())
            while bot.notices:
                screen.on_notice(bot.notices.popleft())
            if is_reminder_due and (bot.me.xp or bot.me.level > 1 or game.carried()):
                is_reminder_due = False
                if bot.is_guest:
                    game.log_line(_GUEST_REMINDER.format(game.key("back")))
            screen.connection_problem, screen.closes_in_s = _connection_problem(bot), bot.closes_in_s
            memory.update()
            frames += 1
            settled = frames > _WARM_UP_FRAMES and time.perf_counter() - entered_at > _WARM_UP_S
            await self._frame(self._screenshot if settled else None)
            try:
                self._profile.save()
            except ClientError as error:
                game.show_error(str(error))
        self._closing |= game.exit_reason is ExitReason.QUIT
        if game.exit_reason is ExitReason.SIGN_OUT:
            screen.connection_problem = "Signing out..."
            task = asyncio.create_task(login.sign_out(bot))
            while not task.done():
                await self._frame()
            task.result()

    async def _frame(self, screenshot: Path | None = None) -> None:
        now = time.perf_counter()
        seconds, self._frame_began = min(now - self._frame_began, MAX_FRAME_STEP_S), now
        self.window.switch_to()
        pyglet.app.platform_event_loop.step(0)
        pyglet.clock.tick()
        self.window.dispatch_events()
        self.controls.update()
        width, height = (max(1, each) for each in self.window.get_framebuffer_size())
        if isinstance(self.screen, GameScreen):
            self.screen.update(now, seconds, (width, height))
        self.screen.render(self.canvas, (width, height))
        if screenshot:
            save_screenshot(self.window, screenshot)
            self._closing = True
        self.window.flip()
        await asyncio.sleep(max(_MIN_SLEEP_S, now + _FRAME_S - time.perf_counter()))


def _connection_problem(bot: Bot) -> str | None:
    if bot.pause is not None:
        return bot.pause or "The world is paused."
    return None if bot.connected else "Reconnecting... Everything that you saw is saved."
