"""Turns what changed between two observations of a world into events for the ops page."""

import collections
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from tessera.ops.health import Problem, counted
from tessera.ops.observation import Observation, State

Tone = Literal["good", "plain", "bad"]


class Event(NamedTuple):
    tone: Tone
    text: str


_STATE_EVENTS: dict[State, Event] = {
    "running": Event("good", "is running again"),
    "paused": Event("bad", "is paused, waiting for Redis"),
    "draining": Event("plain", "is draining"),
    "silent": Event("bad", "does not answer"),
    "dead": Event("bad", "is dead"),
}


class EventDetector:
    def __init__(self) -> None:
        self._last: Observation | None = None
        self._owners: dict[str, str] = {}
        """The last owner of each zone, also while it has none."""
        self._problems: dict[str, str] = {}

    def update(self, observation: Observation, problems: Sequence[Problem] = ()) -> list[Event]:
        last, self._last = self._last, observation
        if last is None:
            events = [Event("plain", "Began to watch")]
        else:
            events = [
                *_redis_events(last, observation),
                *_server_events(last, observation),
                *self._zone_events(last, observation),
            ]
        owners = {name: zone.owner or self._owners.get(name) for name, zone in observation.zones.items()}
        self._owners = {name: owner for name, owner in owners.items() if owner}
        return [*events, *self._problem_events(problems)]

    def _problem_events(self, problems: Sequence[Problem]) -> Iterator[Event]:
        before, self._problems = (
            self._problems,
            {each.subject: each.text for each in problems if each.subject},
        )
        yield from (Event("bad", text) for subject, text in self._problems.items() if subject not in before)
        yield from (
            Event("good", f"The end of {subject}") for subject in before if subject not in self._problems
        )

    def _zone_events(self, last: Observation, observation: Observation) -> Iterator[Event]:
        """Zones open and close all day as players walk, which is no event."""
        moves: collections.Counter[tuple[str, str, bool]] = collections.Counter()
        for name, zone in observation.zones.items():
            if zone.owner and zone.is_served and (former := self._owners.get(name)):
                was_served = last.zones[name].is_served
                if former != zone.owner or not was_served:
                    moves[former, zone.owner, was_served] += 1
        for (former, owner, was_served), count in sorted(moves.items()):
            zones = counted(count, "zone")
            if was_served:
                yield Event("plain", f"{zones} moved from {former} to {owner}")
            else:
                yield Event("good", f"{owner} recovered {zones}" + f" of {former}" * (former != owner))


def _redis_events(last: Observation, observation: Observation) -> Iterator[Event]:
    if observation.store_error and not last.store_error:
        yield Event("bad", observation.store_error)
    elif last.store_error and not observation.store_error:
        yield Event("good", "Redis answers again")


def _server_events(last: Observation, observation: Observation) -> Iterator[Event]:
    for key, server in observation.servers.items():
        before = last.servers.get(key)
        if before is None:
            yield Event("good", f"{server.id} joined")
        elif before.pid != server.pid:
            yield Event("good", f"{server.id} restarted")
        elif before.state != server.state:
            tone, text = _STATE_EVENTS[server.state]
            yield Event(tone, f"{server.id} {text}")
    for key, server in last.servers.items():
        if key not in observation.servers and server.state != "dead":
            yield Event("plain", f"{server.id} left")
