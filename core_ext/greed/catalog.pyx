"""Copies validated content into C arrays."""

from core_ext.greed.state cimport WATER, Barrage, Base, Boss, Item, Phase, Rank, Tile, Turret
from core_ext.greed.wire cimport *

from protocol.greed.effects import Effect

cdef dict SURFACE_BITS = {"solid": 0, "ground": 1, "rough": 2, "water": WATER}
cdef dict TRIGGER_EFFECTS = {"repair": TRIGGER_REPAIR, "switch": TRIGGER_SWITCH, "door": TRIGGER_DOOR}


cdef int reached(levels, int level) except -1:
    return len([each for each in levels if each <= level])


cdef list effects_of(rare):
    return [rare.effects.get(effect.name.lower(), 0) if rare else 0 for effect in Effect]


cdef int fill_units(Catalog* catalog, content) except -1:
    cdef int row, column
    cdef Turret* gun
    classes = [base.base_class for base in content.bases.values()]
    for row, base in enumerate(content.bases.values(), 1):
        surfaces = sum([SURFACE_BITS[surface] for surface in set(base.crosses)])
        catalog.bases[row] = Base(
            base.speed, base.max_hp, base.moves_at_once, base.vision, surfaces, base.climb, base.fixed,
            classes.index(base.base_class), base.price, effects_of(base.rare),
        )
        catalog.longest_vision = max(catalog.longest_vision, base.vision)
    for row, turret in enumerate(content.turrets.values(), 1):
        gun = &catalog.turrets[row]
        gun.strength, gun.min_range, gun.max_range = turret.strength, turret.min_range, turret.max_range
        gun.repairs, gun.explodes = turret.repairs, turret.explodes
        gun.shots, gun.price = turret.shots, turret.price
        gun.effects = effects_of(turret.rare)
        for column, base_class in enumerate(classes, 1):
            gun.percent_against[column] = content.matrix[turret.turret_class][base_class]
    return 0


cdef int fill_items(Catalog* catalog, content) except -1:
    cdef int row, farthest = 0
    cdef Item* entry
    durations = {"short": content.rules.short_ms, "long": content.rules.long_ms}
    for row, item in enumerate(content.items.values(), 1):
        entry = &catalog.items[row]
        for name, amount in item.effects.items():
            entry.effects[<int>Effect[name.upper()]] = amount
        entry.lasts, entry.duration_ms = item.lasts != "once", durations.get(item.lasts, 0)
        entry.harmful, entry.radius, entry.price = item.harmful, item.radius, item.price
        farthest = max(farthest, entry.effects[EFFECT_VISION] if item.harmful else 0)
    catalog.longest_vision += farthest
    return 0


cdef int row_of(table, key) except -1:
    return list(table).index(key) + 1 if key else 0


cdef int fill_phase(Phase* entry, content, phase) except -1:
    entry.from_percent, entry.powerup = phase.from_percent, row_of(content.items, phase.powerup)
    entry.base, entry.turret = row_of(content.bases, phase.base), row_of(content.turrets, phase.turret)
    barrage = phase.barrage
    if barrage:
        entry.barrage = Barrage(
            barrage.radius, barrage.shape == "cross", barrage.turns, barrage.pause_turns,
            barrage.damage_percent, barrage.drain_percent,
        )
    return 0


cdef int fill_bosses(Catalog* catalog, content) except -1:
    cdef int number, index, row
    cdef Boss* entry
    rules = content.bosses
    catalog.boss_rules = dict(rules, change_powerup=row_of(content.items, rules.change_powerup))
    for number, (key, boss) in enumerate(content.bosses.enemies.items(), 1):
        catalog.boss_numbers[row_of(content.enemies, key)] = number
        entry = &catalog.bosses[number - 1]
        entry.max_hp, entry.strength_percent = boss.max_hp, boss.strength_percent
        entry.phase_count = len(boss.phases)
        for index, phase in enumerate(boss.phases):
            fill_phase(&entry.phases[index], content, phase)
            for released in phase.releases:
                row = row_of(content.enemies, released)
                entry.released_in[row] = entry.released_in[row] or index + 1
    return 0


cdef int fill_catalog(Catalog* catalog, content) except -1:
    cdef int row
    rules = content.rules
    catalog.rules = rules.model_dump()
    for row, (xp, strength) in enumerate(zip(rules.level_xp, rules.level_strength), 1):
        catalog.ranks[row] = Rank(
            xp, reached(rules.slot_levels, row), reached(rules.deployment_levels, row),
            reached(rules.reach_levels, row), reached(rules.army_levels, row), strength,
        )
    for row, tile in enumerate(content.tiles.values()):
        catalog.tiles[row] = Tile(
            SURFACE_BITS[tile.surface], tile.attack_percent, tile.defence_percent, tile.safe, tile.wild,
            tile.speed_percent,
        )
    for row, trigger in enumerate(content.triggers.values(), 1):
        catalog.trigger_effects[row] = TRIGGER_EFFECTS.get(trigger.effect, TRIGGER_SCRIPTED)
    if content.bosses:
        fill_bosses(catalog, content)
    subjects = {step.subject for quest in content.quests.values() for step in quest.steps}
    for row, key in enumerate(content.enemies, 1):
        catalog.quest_targets[row] = key in subjects
    fill_units(catalog, content)
    return fill_items(catalog, content)
