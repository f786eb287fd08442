"""What happens when a mech bumps into a trigger."""

from dataclasses import dataclass
from typing import assert_never

from core_ext.greed.results import EntitySnapshot
from shard.games.greed.content import Content
from shard.games.greed.rules.conversations import Conversations
from shard.games.greed.rules.locks import Locks
from shard.games.greed.rules.services import Entities
from shard.games.greed.rules.shops import Shops
from shard.games.greed.rules.teleporters import Teleporters


@dataclass
class Triggers:
    _content: Content
    _entities: Entities
    _conversations: Conversations
    _teleporters: Teleporters
    _shops: Shops
    _locks: Locks

    def bump(self, mech: EntitySnapshot, trigger_id: int, direction: int) -> None:
        if (trigger := self._entities.get(trigger_id)) is None or trigger.trigger is None:
            return
        kind = self._content.triggers[trigger.trigger]
        match kind.effect:
            case "person":
                self._conversations.talk(mech, trigger)
            case "sign":
                self._conversations.show(mech, trigger, kind.text or kind.name)
            case "shop":
                self._shops.enter(mech, trigger)
            case "teleporter":
                self._teleporters.touch(mech, trigger)
            case "chest":
                self._locks.open_chest(mech, trigger, kind)
            case "gate":
                self._locks.try_gate(mech, trigger, kind, direction)
            case "door":
                self._locks.try_door(mech, kind)
            case "repair" | "switch":
                raise LookupError(f"the core plays the effect {kind.effect}")
            case _:
                assert_never(kind.effect)
