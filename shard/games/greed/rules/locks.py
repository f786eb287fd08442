"""Chests and keyed gates. Each is opened by every player separately, so nobody can spoil one."""

from protocol.greed import pack_place
from shard.games.greed.content import Trigger, blueprints
from shard.games.greed.rules.context import EntitySnapshot, RuleContext
from shard.games.greed.rules.quests import Quests
from shard.games.greed.rules.things import give_loot

# A default world has about half as many. Past it, the chest that was opened longest ago is full again.
MAX_OPENED = 2048


def open_chest(
    table: RuleContext, quests: Quests, mech: EntitySnapshot, chest: EntitySnapshot, kind: Trigger
) -> None:
    progress, place = table.progress(mech), pack_place(chest.x, chest.y)
    if place in progress.opened:
        table.inform(mech.account, f"You have emptied this {kind.name} already.")
        return
    is_new_key = kind.key not in progress.keys_held(table.content)
    progress.opened = [*progress.opened, place][-MAX_OPENED:]
    if chest.trigger and chest.trigger not in progress.chests:
        progress.chests.append(chest.trigger)
    level = max(1, chest.level)
    gifts = give_loot(table, mech, kind.loot, level)
    if kind.key and is_new_key:
        gifts.append(kind.key)
    table.inform(mech.account, f"In the {kind.name}: {', '.join(gifts) or 'nothing but dust'}.")
    if kind.ambush:
        table.inform(mech.account, "An ambush!")
        attackers = [
            each for enemy in kind.ambush for each in blueprints.of_enemy(table.content, enemy, level)
        ]
        table.dealings.ambush(mech.account, attackers)
    quests.settle(mech, progress)


def try_gate(
    table: RuleContext, mech: EntitySnapshot, gate: EntitySnapshot, kind: Trigger, direction: int
) -> None:
    if kind.key not in table.cached_progress(mech.account).keys_held(table.content):
        table.inform(mech.account, table.fill_in(kind.text or f"The {kind.name} needs the {kind.key}.", mech))
    elif not table.dealings.pass_gate(mech.account, gate.id, direction):
        table.inform(mech.account, f"Something blocks the far side of the {kind.name}.")
