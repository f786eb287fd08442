"""What a bumped trigger does. Every player opens a chest or a gate separately, so nobody can spoil one."""

from dataclasses import dataclass
from typing import assert_never

from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import pack_place
from shard.games.greed.content import Content
from shard.games.greed.content.blueprints import of_enemy
from shard.games.greed.content.schema.encounters import Trigger
from shard.games.greed.limits import MAX_OPENED_CHESTS
from shard.games.greed.rules.contracts import Contracts
from shard.games.greed.rules.conversations import Conversations
from shard.games.greed.rules.holdings.claiming import Claiming
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.seasons import Seasons
from shard.games.greed.rules.services import Entities, Outbox, ProgressStore
from shard.games.greed.rules.shops import Shops
from shard.games.greed.rules.teleporters import Teleporters
from shard.games.greed.rules.text import fill_in, listed
from shard.games.greed.rules.things import give_loot
from shard.games.greed.worldgen.land import Land


@dataclass
class Triggers:
    _api: ScriptApi
    _content: Content
    _land: Land
    _entities: Entities
    _progress: ProgressStore
    _outbox: Outbox
    _quests: Quests
    _conversations: Conversations
    _teleporters: Teleporters
    _shops: Shops
    _contracts: Contracts
    _flags: Claiming | None
    _seasons: Seasons

    def bump(self, mech: EntityInfo, trigger_id: int, direction: int) -> None:
        if (trigger := self._entities.get(trigger_id)) is None or trigger.trigger is None:
            return
        kind = self._content.triggers[trigger.trigger]
        match kind.effect:
            case "person":
                self._conversations.talk(mech, trigger)
            case "sign" if self._contracts.is_board(trigger):
                self._contracts.read_board(mech, trigger)
            case "sign":
                self._conversations.show(
                    mech, trigger, self._seasons.inscribe(trigger, kind.text or kind.name)
                )
            case "shop":
                self._shops.enter(mech, trigger)
            case "teleporter":
                self._teleporters.touch(mech, trigger)
            case "chest":
                self._open_chest(mech, trigger, kind)
            case "gate":
                self._try_gate(mech, trigger, kind, direction)
            case "door":
                text = kind.text or f"The {kind.name} is shut."
                self._outbox.inform(mech.account, fill_in(text, mech, self._land))
            case "flag":
                if self._flags is not None:
                    self._flags.bump(mech, trigger.id)
            case "repair" | "switch":
                raise LookupError(f"the core plays the effect {kind.effect}")
            case _:
                assert_never(kind.effect)

    def _open_chest(self, mech: EntityInfo, chest: EntityInfo, kind: Trigger) -> None:
        progress, place = self._progress.load(mech), pack_place(chest.x, chest.y)
        if place in progress.opened:
            self._outbox.inform(mech.account, f"You have emptied the {kind.name} already.")
            return
        is_new_key = kind.key not in progress.keys_held(self._content)
        progress.opened = [*progress.opened, place][-MAX_OPENED_CHESTS:]
        if chest.trigger and chest.trigger not in progress.chests:
            progress.chests.append(chest.trigger)
        level = max(1, chest.level)
        gifts = give_loot(self._api, self._content, mech, kind.loot, level)
        if kind.key and is_new_key:
            gifts.append(kind.key)
        self._outbox.inform(mech.account, f"In the {kind.name}: {listed(gifts) or 'nothing but dust'}.")
        if kind.ambush:
            self._outbox.inform(mech.account, "An ambush!")
            attackers = [each for enemy in kind.ambush for each in of_enemy(self._content, enemy, level)]
            self._api.ambush(mech.account, attackers)
        self._quests.save_and_show(mech, progress)

    def _try_gate(self, mech: EntityInfo, gate: EntityInfo, kind: Trigger, direction: int) -> None:
        if kind.key not in self._progress.cached(mech.account).keys_held(self._content):
            text = kind.text or f"The {kind.name} needs the {kind.key}."
            self._outbox.inform(mech.account, fill_in(text, mech, self._land))
        elif not self._api.pass_gate(mech.account, gate.id, direction):
            self._outbox.inform(mech.account, f"Something blocks the far side of the {kind.name}.")
