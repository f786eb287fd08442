"""Reads the mechs and triggers on this shard's own land."""

from dataclasses import dataclass

from core_ext.greed.results import EntitySnapshot
from core_ext.greed.script_api import ScriptApi
from protocol.greed import USE_STEPS, Outcome
from shard.games.greed.rules.services.refusal import Refusal


@dataclass
class Entities:
    _api: ScriptApi

    def get(self, entity_id: int) -> EntitySnapshot | None:
        return self._api.snapshot(entity_id)

    def mech(self, account: int) -> EntitySnapshot | None:
        return self.get(self._api.mech_id(account))

    def trigger_near(self, mech: EntitySnapshot, trigger_id: int) -> EntitySnapshot:
        trigger = self.get(trigger_id)
        if trigger is None or trigger.trigger is None:
            raise Refusal(Outcome.NO_SUCH_THING)
        if abs(trigger.x - mech.x) + abs(trigger.y - mech.y) > USE_STEPS:
            raise Refusal(Outcome.TOO_FAR)
        return trigger
