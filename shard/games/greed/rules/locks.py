"""Chests, gates and doors. Every player opens a chest or a gate separately, so nobody can spoil one."""

from dataclasses import dataclass

from core_ext.greed.results import EntitySnapshot
from core_ext.greed.script_api import ScriptApi
from protocol.greed import pack_place
from shard.games.greed.content import Content
from shard.games.greed.content.blueprints import of_enemy
from shard.games.greed.content.schema.encounters import Trigger
from shard.games.greed.limits import MAX_OPENED_CHESTS
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.services import Outbox, ProgressStore
from shard.games.greed.rules.text import fill_in
from shard.games.greed.rules.things import give_loot
from shard.games.greed.worldgen.land import Land


@dataclass
class Locks:
    _api: ScriptApi
    _content: Content
    _land: Land
    _progress: ProgressStore
    _outbox: Outbox
    _quests: Quests

    def open_chest(self, mech: EntitySnapshot, chest: EntitySnapshot, kind: Trigger) -> None:
        progress, place = self._progress.load(mech), pack_place(chest.x, chest.y)
        if place in progress.opened:
            self._outbox.inform(mech.account, f"You have emptied this {kind.name} already.")
            return
        is_new_key = kind.key not in progress.keys_held(self._content)
        progress.opened = [*progress.opened, place][-MAX_OPENED_CHESTS:]
        if chest.trigger and chest.trigger not in progress.chests:
            progress.chests.append(chest.trigger)
        level = max(1, chest.level)
        gifts = give_loot(self._api, self._content, mech, kind.loot, level)
        if kind.key and is_new_key:
            gifts.append(kind.key)
        self._outbox.inform(mech.account, f"In the {kind.name}: {', '.join(gifts) or 'nothing but dust'}.")
        if kind.ambush:
            self._outbox.inform(mech.account, "An ambush!")
            attackers = [each for enemy in kind.ambush for each in of_enemy(self._content, enemy, level)]
            self._api.ambush(mech.account, attackers)
        self._quests.save_and_show(mech, progress)

    def try_gate(self, mech: EntitySnapshot, gate: EntitySnapshot, kind: Trigger, direction: int) -> None:
        if kind.key not in self._progress.cached(mech.account).keys_held(self._content):
            text = kind.text or f"The {kind.name} needs the {kind.key}."
            self._outbox.inform(mech.account, fill_in(text, mech, self._land))
        elif not self._api.pass_gate(mech.account, gate.id, direction):
            self._outbox.inform(mech.account, f"Something blocks the far side of the {kind.name}.")

    def try_door(self, mech: EntitySnapshot, kind: Trigger) -> None:
        self._outbox.inform(mech.account, fill_in(kind.text or f"The {kind.name} is shut.", mech, self._land))
