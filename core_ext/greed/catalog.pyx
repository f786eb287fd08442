"""Copies validated content into C arrays."""

from core_ext.greed.state cimport EFFECT_REPAIR, Base, Tile, Turret

cdef dict SURFACE_BITS = {"solid": 0, "ground": 1, "rough": 2, "water": 4}
cdef dict EFFECTS = {"repair": EFFECT_REPAIR}


cdef int fill_catalog(Catalog* catalog, content) except -1:
    cdef int row, column
    cdef Turret* gun
    catalog.rules = content.rules.model_dump()
    for row, tile in enumerate(content.tiles.values()):
        catalog.tiles[row] = Tile(
            SURFACE_BITS[tile.surface], tile.attack_percent, tile.defence_percent, tile.safe
        )
    for row, base in enumerate(content.bases.values(), 1):
        surfaces = sum([SURFACE_BITS[surface] for surface in set(base.crosses)])
        catalog.bases[row] = Base(
            base.speed, base.max_hp, base.moves_at_once, base.vision, surfaces, base.climb
        )
        catalog.longest_vision = max(catalog.longest_vision, base.vision)
    for row, turret in enumerate(content.turrets.values(), 1):
        gun = &catalog.turrets[row]
        gun.strength = turret.strength
        gun.min_range = turret.min_range
        gun.max_range = turret.max_range
        for column, base in enumerate(content.bases.values(), 1):
            gun.percent_against[column] = content.matrix[turret.turret_class][base.base_class]
    for row, trigger in enumerate(content.triggers.values(), 1):
        catalog.trigger_effects[row] = EFFECTS[trigger.effect]
    return 0
