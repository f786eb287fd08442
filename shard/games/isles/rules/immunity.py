"""Who is safe from a spell or a power."""

from shard.games.isles.content.schema import Content, Magic, Spell
from shard.games.isles.rules.state import Army


def immunity(content: Content, magic: Magic, caster: int, army: Army, castle_held: str | None) -> str | None:
    """Why the magic cannot touch the army. `castle_held` is the race of the castle that it holds."""
    perks = army.perks(content)
    is_spell = isinstance(magic, Spell)
    if is_spell and perks.immune_to_spells:
        return "No spell can touch that army."
    if magic.is_frost and perks.snowborn:
        return "Frost does nothing to that army."
    if army.side == caster:
        return None
    if perks.invisible or (perks.flies and army.to is not None):
        return "That army is not in sight."
    if not is_spell and perks.immune_to_powers:
        return "Powers do nothing to that army."
    if is_spell and castle_held and content.races[castle_held].castle.wards:
        return "That castle's wards turn spells away."
    return None
