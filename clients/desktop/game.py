"""One session: the state that the panels share, and the way that they act."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Coroutine
from enum import Enum, auto
from typing import Any, NamedTuple, TypeVarTuple

from clients.desktop.art import palette as p
from clients.desktop.bindings import shown
from clients.desktop.prediction import Prediction
from clients.desktop.preferences import Preferences
from clients.desktop.scene.actors import is_mine
from clients.desktop.scene.scene import Scene
from clients.desktop.ui.panel import Panel
from clients.python_bot import Bot, Disconnected, Entity, Kind, Outcome, Refused, Thing, View, notices
from clients.python_bot.actions import Actions
from clients.python_bot.navigation import DIRECTIONS, Place, steps

Command = Coroutine[Any, Any, Outcome | int]
Arguments = TypeVarTuple("Arguments")
_INSPECT_GAP_S = 0.3
_FRESH_S, _RETRY_S = 10, 1
_CHANNELS = {
    "local": ("", p.WHITE),
    "party": ("[party] ", p.MINT),
    "clan": ("[clan] ", p.SKY),
    "world": ("[world] ", p.SAND),
    "private": ("From ", p.VIOLET),
}


class Line(NamedTuple):
    text: str
    colour: p.Colour
    at: float


class Destination(NamedTuple):
    name: str
    place: Place
    is_goal: bool = False


class ExitReason(Enum):
    QUIT = auto()
    SWITCH = auto()
    SIGN_OUT = auto()


class Game:
    def __init__(
        self,
        view: View,
        actions: Actions[Command],
        preferences: Preferences,
        play: Callable[[str, float], None],
    ) -> None:
        self.view, self.actions, self.preferences, self.play = view, actions, preferences, play
        self.scene = Scene(view, play)
        self.prediction = Prediction(view)
        self.panels: list[Panel] = []
        """The last takes the input."""
        self.log: deque[Line] = deque(maxlen=200)
        self.log_clock_s = 0.0
        """The log's clock. It stops while a panel hides the log."""
        self.toast = Line("", p.WHITE, 0)
        self.speech: dict[str, Line] = {}
        self.invitations: list[str] = []
        self.clan_invitations: list[notices.ClanInvitation] = []
        self.cursor: Place | None = None
        self.mouse: tuple[float, float] | None = None
        """In screen pixels."""
        self.destination: Destination | None = None
        """Where the mech is travelling to."""
        self.interrupted: Destination | None = None
        """Where it was going when an enemy appeared."""
        self.followed_quest: str | None = None
        self.learned: set[str] = set()
        """What the player has done so far, for the hints."""
        self.now = self.turn_ended_at = 0.0
        self.account: Bot | None = None
        """None in a staged scene."""
        self.url = ""
        self.copy: Callable[[str], object] = lambda text: None
        """To the clipboard."""
        self.exit_reason: ExitReason | None = None
        self._clock_offset_s = 0.0
        self._stale_at: dict[Callable[[], Command], float] = {}
        self._commands_done = 0
        self._inspected = (0, 0)
        self._inspected_at = 0.0
        self._inspecting = False
        self._tasks: set[asyncio.Task[object]] = set()

    @property
    def task(self) -> notices.Task | None:
        """The quest step that the pointer follows."""
        tasks = self.view.quests.tasks
        return min(tasks, key=lambda t: (t.quest != self.followed_quest, not t.taken, t.level), default=None)

    @property
    def world_time_s(self) -> float:
        return time.time() + self._clock_offset_s

    @property
    def has_holdings(self) -> bool:
        """A server of release 0.1.0 lacks this key, and would disconnect a client for a later command."""
        return "alert_steps" in self.view.catalog

    @property
    def waiting_text(self) -> str:
        return "Asking the world..." if self.has_holdings else "This world's server is too old for that."

    def follow(self, quest: str) -> None:
        self.followed_quest, self.interrupted = quest, None

    def key(self, control: str) -> str:
        return next(map(shown, self.preferences.keymap.keys_for(control)), "(no key)")

    def entity_at(self, place: Place | None) -> Entity | None:
        here = [each for each in self.view.entities.values() if (each.x, each.y) == place]
        return min(here, key=lambda each: each.kind == Kind.LOOT, default=None)

    def allies(self) -> list[Entity]:
        """The player's deployed units that are in view."""
        view = self.view
        return [each for each in view.entities.values() if each.kind == Kind.ALLY and is_mine(view, each)]

    def carried(self) -> list[Thing]:
        return [*self.view.slots, *self.view.inventory]

    def steps_to(self, place: Place) -> int:
        return steps(place, self.prediction.place)

    def open(self, panel: Panel) -> None:
        self.panels.append(panel)

    def close(self, panel: Panel) -> None:
        """With whatever was opened from it."""
        if panel in self.panels:
            del self.panels[self.panels.index(panel) :]

    def log_line(self, text: str, colour: p.Colour = p.GOLD) -> None:
        self.log.append(Line(text, colour, self.log_clock_s))

    def show_error(self, text: str) -> None:
        self.toast = Line(f"{text[:1].upper()}{text[1:]}.", p.ORANGE, self.now)
        self.play("refused", 0.7)

    def show_success(self, text: str) -> None:
        self.toast = Line(text, p.MINT, self.now)
        self.log_line(text, p.MINT)

    def leave(self, exit_reason: ExitReason) -> None:
        self.exit_reason = exit_reason

    def send(self, action: Callable[[*Arguments], Command], *arguments: *Arguments, lesson: str = "") -> None:
        """Call one of the `actions`, and show the reason if it is refused."""
        try:
            self.start(self.play_out(action(*arguments), lesson))
        except ValueError as error:
            self.show_error(str(error))

    def keep_fresh(self, request: Callable[[], Command]) -> None:
        """Call it in each frame that shows the answer to one of the `actions`."""
        if self.has_holdings and self.now >= self._stale_at.get(request, 0):
            self._stale_at[request] = self.now + _FRESH_S
            self.start(self._refresh(request))

    def mark_stale(self, request: Callable[[], Command]) -> None:
        self._stale_at.pop(request, None)

    def travel_to(self, destination: Destination) -> None:
        self.panels.clear()
        self.destination, self.interrupted = destination, None

    @property
    def next_destination(self) -> Destination | None:
        """Where the travel key leads: on to the place that the player chose, or else to the goal."""
        if self.interrupted and not self.interrupted.is_goal:
            return self.interrupted
        return Destination("the goal", self.task.goal, is_goal=True) if self.task and self.task.goal else None

    def travel_on(self) -> None:
        if self.next_destination:
            self.travel_to(self.next_destination)
        else:
            self.show_error(f"you have no goal. Choose a place on the map: press {self.key('map')}")

    def take_turn(self, direction: int | None) -> None:
        if not self.prediction.has_room():
            return
        stepped = self.prediction.predict(direction, self.now)
        command = self.actions.wait() if direction is None else self.actions.move(DIRECTIONS[direction])
        self.start(self._take_turn(command))
        if stepped:
            self.play("step", 0.35)
        elif direction is not None and (actor := self.scene.actors.get(self.view.me.id)):
            actor.yaw = actor.facing = actor.face(
                actor.x + self.prediction.heading[0], actor.y + self.prediction.heading[1]
            )
            actor.lunge = 0.3

    def inspection(self, unit: int) -> notices.Inspection | None:
        """The latest about a unit. Asks again when it may be stale, but never ahead of the player's turns."""
        wanted = unit, self._commands_done
        idle = not self._inspecting and not self.prediction.unconfirmed
        if idle and wanted != self._inspected and self.now - self._inspected_at >= _INSPECT_GAP_S:
            self._inspected, self._inspected_at, self._inspecting = wanted, self.now, True
            self.start(self._inspect(unit))
        found = self.view.inspection
        return found if found and found.thing.id == unit else None

    def on_notice(self, notice: notices.Notice) -> None:
        match notice:
            case notices.Chat(channel, name, text, to, tag):
                label, colour = _CHANNELS.get(channel, _CHANNELS["private"])
                self.log_line(
                    f"To {to}: {text}" if to else f"{label}{name}{f' [{tag}]' * bool(tag)}: {text}", colour
                )
                if channel == "local":
                    self.speech = {who: line for who, line in self.speech.items() if self.now - line.at < 10}
                    self.speech[name] = Line(text, p.WHITE, self.now)
            case notices.Info(text):
                self.log_line(text)
            case notices.Invitation(name):
                self.invitations = [name, *(each for each in self.invitations[:4] if each != name)]
                self.log_line(f"{name} invites you to a party. Press {self.key('party')} to answer.", p.MINT)
            case notices.ClanInvitation(name, clan):
                others = (each for each in self.clan_invitations[:4] if each != notice)
                self.clan_invitations = [notice, *others]
                self.log_line(f"{name} invites you to {clan}. Press {self.key('clan')} to answer.", p.MINT)
            case notices.Remembered(values):
                # It also comes after a reconnection, when the player may have done more since.
                self.learned.update(values.get("hints", "").split())
                self.followed_quest = self.followed_quest or values.get("quest")
            case notices.Estate():
                self.mark_stale(self.actions.ask_map)
            case notices.Holding(now_s=now_s) | notices.WorldMap(now_s=now_s) | notices.Season(now_s=now_s):
                self._clock_offset_s = now_s - time.time()
            case notices.Trade(state="asked", name=name):
                self.log_line(f"{name} asks to trade. Press {self.key('party')} to answer.", p.MINT)
            case notices.Trade(state="done" | "cancelled" as state, name=name):
                self.log_line(f"The trade with {name} is {state}.")

    def start(self, work: Coroutine[Any, Any, object]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def play_out(
        self, command: Command, lesson: str = "", ended: Callable[[bool], object] | None = None
    ) -> None:
        """Show the reason if it is refused. `ended` is told whether it was done."""
        is_done = False
        try:
            outcome, is_done = await command, True
            self.learned.add(lesson or (outcome.name.lower() if isinstance(outcome, Outcome) else ""))
        except Refused as refusal:
            self.show_error(refusal.reason)
        except Disconnected as error:
            self.show_error(str(error))
        self._commands_done += 1
        if ended:
            ended(is_done)

    async def quietly(self, command: Command) -> bool:
        """For what the player did not ask for. True if it was done."""
        try:
            await command
        except (Refused, Disconnected):
            return False
        return True

    async def _refresh(self, request: Callable[[], Command]) -> None:
        if not await self.quietly(request()):
            self._stale_at[request] = self.now + _RETRY_S

    async def _take_turn(self, command: Command) -> None:
        await self.play_out(command)
        self.prediction.reconcile()
        self.turn_ended_at = self.now

    async def _inspect(self, unit: int) -> None:
        await self.quietly(self.actions.inspect(unit))  # It may have left the view meanwhile.
        self._inspecting = False
