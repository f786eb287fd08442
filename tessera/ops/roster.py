"""The world's processes, by what Redis lists and what each says for itself."""

import asyncio
import time
from collections.abc import Iterable

from protocol.limits import SILENCE_TIMEOUT_MS
from store.world import presence
from store.world.presence import Process
from tessera.ops.observation import Server, State
from tessera.ops.reports import STATS_PATH, STATS_TIMEOUT_S, Failure, Stats, fetch
from tessera.ops.store_view import StoreView

HISTORY_S = 60
LATE_FOR_S = 5
# A client whose connection is closed is back within this. One whose gateway just vanishes waits far longer.
RECONNECT_S = 10

Ticks = list[tuple[float, float | None]]


class Roster:
    def __init__(self, tick_ms: int) -> None:
        self._tick_ms = tick_ms
        self.processes: list[Process] = []
        self.unlisted: list[Process] = []
        """Those that answer, though Redis has forgotten them, as it does one that is long cut off from it."""
        self.ticks: dict[str, Ticks] = {}
        """By server: when it was asked, and its mean tick since the time before."""
        self._results: dict[Process, Stats | Failure] = {}
        self._earlier: dict[Process, Stats] = {}
        self._dropped: dict[Process, tuple[int, float]] = {}

    def answering(self, role: str) -> dict[Process, Stats]:
        found = ((each, self._results.get(each)) for each in self.processes if each.role == role)
        return {process: stats for process, stats in found if isinstance(stats, Stats)}

    @property
    def dropped(self) -> dict[str, int]:
        now_s = time.monotonic()
        return {each.id: players for each, (players, until_s) in self._dropped.items() if now_s < until_s}

    @property
    def tags(self) -> dict[str, str]:
        """The id of each gateway that has ever answered, by its tag."""
        return {stats.tag: stats.id for stats in self._earlier.values() if stats.tag}

    @property
    def has_newcomers(self) -> bool:
        return len(self._results) < len(self.processes)

    async def ask(self) -> None:
        asked = self.processes
        answers = (fetch(Stats, each.id, each.metrics_url, STATS_PATH, STATS_TIMEOUT_S) for each in asked)
        self._results = dict(zip(asked, await asyncio.gather(*answers), strict=True))

    def update(self, view: StoreView, now_s: float) -> dict[str, Server]:
        """`view` must be newer than the answers, or a process that has left cleanly would seem dead."""
        listed = {_key(each): each for each in (*view.overview.vanished, *view.overview.processes)}
        self._note_drops(listed)
        answering = (*self.answering("shard"), *self.answering("gateway"))
        self.unlisted = [each for each in answering if _key(each) not in listed]
        known = (each for each in (*self.unlisted, *listed.values()) if each.role != presence.OPS)
        self.processes = sorted(known, key=lambda each: (each.game or "", len(each.id), each.id))
        servers = {_key(each): self._server(each, view, now_s) for each in self.processes}
        self.ticks = {key: self.ticks[key] for key in servers}
        self._results = {each: self._results[each] for each in self.processes if each in self._results}
        self._earlier = {each: self._earlier[each] for each in self.processes if each in self._earlier}
        return servers

    def _note_drops(self, listed: dict[str, Process]) -> None:
        for process, stats in self._earlier.items():
            result, successor = self._results.get(process), listed.get(_key(process))
            has_died = successor == process or bool(successor and successor.crashes_s)
            if isinstance(result, Stats):
                self._dropped.pop(process, None)
            elif process.role == "gateway" and stats.players and has_died:
                wait_s = RECONNECT_S if result == "refused" else SILENCE_TIMEOUT_MS / 1000
                self._dropped.setdefault(process, (stats.players, time.monotonic() + wait_s))
        for process, (_, until_s) in list(self._dropped.items()):
            if process not in self._earlier and until_s < time.monotonic():
                del self._dropped[process]

    def _server(self, process: Process, view: StoreView, now_s: float) -> Server:
        result, earlier = self._results.get(process), self._earlier.get(process)
        shards = (each for each in view.incarnations.values() if process.game and each.id == process.id)
        shard = next(shards, None)
        state = self._state_of(process, view, is_draining=bool(shard and shard.is_draining))
        tick_ms, players = None, shard.players if shard and state != "dead" else 0
        if isinstance(result, Stats):
            self._earlier[process], players = result, result.players
            tick_ms = result.mean_tick_ms(earlier) if earlier else None
        recent = [point for point in self.ticks.get(_key(process), []) if point[0] > now_s - HISTORY_S]
        ticks = self.ticks[_key(process)] = [*recent, (now_s, tick_ms)]
        is_late = self._is_late(ms for at_s, ms in ticks if at_s > now_s - LATE_FOR_S)
        role, name, pid, metrics_url = process.role, process.id, process.pid, process.metrics_url
        return Server(role, name, process.game, pid, state, players, process.release, metrics_url, is_late)

    def _state_of(self, process: Process, view: StoreView, *, is_draining: bool) -> State:
        result = self._results.get(process)
        if isinstance(result, Stats):
            return "paused" if result.is_paused else "draining" if is_draining else "running"
        # A port that never answered may only be out of this machine's reach.
        if process in view.overview.vanished or (result == "refused" and process in self._earlier):
            return "dead"
        return "running" if result is None else "silent"

    def _is_late(self, recent_ms: Iterable[float | None]) -> bool:
        """Whether most of the latest readings are over a tick. One slow moment does not count."""
        late = [(ms or 0) > self._tick_ms for ms in recent_ms]
        return len(late) > 2 and sum(late) > len(late) / 2


def _key(process: Process) -> str:
    return f"{process.role}:{process.id}"
