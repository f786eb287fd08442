"""Reads the mechs and triggers on this shard's own land."""

from dataclasses import dataclass
from typing import NamedTuple

from core_ext.greed.script_api import USE_RADIUS, ScriptApi
from protocol.greed import Outcome
from shard.games.greed.rules.services.refusal import Refusal


class EntitySnapshot(NamedTuple):
    id: int
    x: int
    y: int
    account: int
    name: str
    trigger: str | None
    level: int
    xp: int
    credits: int
    party: int
    goal: int
    stamp: int
    is_safe: bool


@dataclass
class Entities:
    _api: ScriptApi

    def get(self, entity_id: int) -> EntitySnapshot | None:
        found = self._api.look(entity_id)
        return EntitySnapshot(*found) if found else None

    def mech(self, account: int) -> EntitySnapshot | None:
        return self.get(self._api.mech_id(account))

    def trigger_near(self, mech: EntitySnapshot, trigger_id: int) -> EntitySnapshot:
        trigger = self.get(trigger_id)
        if trigger is None or trigger.trigger is None:
            raise Refusal(Outcome.NO_SUCH_THING)
        if abs(trigger.x - mech.x) + abs(trigger.y - mech.y) > USE_RADIUS:
            raise Refusal(Outcome.TOO_FAR)
        return trigger
