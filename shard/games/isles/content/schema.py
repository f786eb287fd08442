"""The shape of races, magic and artifacts. All three are built from the same few parts."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Annotated, Literal

from pydantic import Field

from protocol.isles import Goods, Sphere
from shard.games.isles.content import numbers
from shard.games.isles.content.numbers import Amount, EffectKey, Key, Percent, Positive, Text, TomlTable
from shard.games.isles.limits import MAX_INITIATIVE

Land = Literal["grass", "forest", "snow", "lava", "waste"]
Change = Annotated[int, Field(ge=-90, le=1000)]


class Perks(TomlTable):
    """What a trait, an effect or an artifact does to an army. Those of one army add up."""

    attack_percent: Change = 0
    bridge_attack_percent: Change = 0
    lava_attack_percent: Change = 0
    smite_percent: Change = 0
    """More damage to red races and the undead."""
    initiative: Change = 0
    defence: Percent = 0
    castle_defence: Percent = 0
    speed_percent: Change = 0
    xp_percent: Change = 0
    mend_percent: Percent = 0
    burn: Amount = 0
    gold: Amount = 0
    mana: Amount = 0
    plunder: Amount = 0
    upgrade_discount: Percent = 0
    sense_range: int = Field(default=0, ge=0, le=2)
    roots_after: Amount = 0
    brawl_percent: Percent = 0
    growth: Amount = 0
    convert_percent: Percent = 0
    teleport_percent: Percent = 0
    flies: bool = False
    veiled_in_forest: bool = False
    snowborn: bool = False
    invisible: bool = False
    immune_to_powers: bool = False
    immune_to_spells: bool = False
    ignores_fortification: bool = False
    shuns_fortification: bool = False
    held: bool = False
    silenced: bool = False


class Trait(Perks):
    text: Text


class Artifact(Trait):
    name: Text


class Effect(Artifact):
    is_ill: bool = False
    yield_percent: Change = 0
    """Of an effect that lies on a region."""


class Castle(TomlTable):
    text: Text
    gold: Amount = 0
    mana: Amount = 0
    defence: Percent = 0
    smite_defence: Percent = 0
    defence_share: Percent = 100
    attack_percent: Amount = 0
    harvest_percent: Amount = 100
    sink_share: int = Field(default=100, ge=1, le=100)
    mend_percent: Percent = 0
    recruits_sooner: Amount = 0
    wards: bool = False
    ignores_winter: bool = False
    watches: bool = False


class Magic(TomlTable):
    """A spell or a power."""

    name: Text
    text: Text
    on: Literal["self", "home", "friend", "foe", "undead", "castle"]
    """`home` is the castle of its own that an army stands in."""
    mana: Positive
    cooldown: Positive
    is_frost: bool = False
    # To its target, or to the armies at a castle:
    damage: Amount = 0
    heal: Amount = 0
    friend_effect: EffectKey | None = None
    foe_effect: EffectKey | None = None
    turns: Positive = 1
    # To a region:
    region_effect: EffectKey | None = None
    land: Land | None = None
    raises: bool = False
    sink_percent: Percent = 0
    levels_lost: Amount = 0
    razes_works: bool = False
    builds_works: bool = False
    # For its user:
    gold: Amount = 0
    gold_per_level: Amount = 0
    finds_mana: Amount = 0
    cleanses: bool = False


class Spell(Magic):
    sphere: Sphere
    on: Literal["friend", "foe", "undead", "castle"]


class Creature(TomlTable):
    name: Text
    lore: Text
    health: Positive
    attack: Positive
    initiative: int = Field(ge=1, le=MAX_INITIATIVE)
    trait: Trait


class Race(Creature):
    sphere: Sphere
    gold: Positive
    mana: Amount
    power: Magic
    castle: Castle

    @property
    def price(self) -> Goods:
        return {"gold": self.gold, self.sphere: self.mana} if self.mana else {"gold": self.gold}


class Horror(Creature):
    """Nobody gives the undead orders, so their power works by itself, as a part of their trait."""

    power_name: Text
    power: Text
    castle: Text


class Chapter(TomlTable):
    heading: Text
    paragraphs: list[Text]


class Content(TomlTable):
    map: numbers.Map
    economy: numbers.Economy
    winter: numbers.Winter
    combat: numbers.Combat
    ruins: numbers.Ruins
    undead: numbers.Undead
    races: dict[Key, Race] = Field(min_length=1)
    horrors: dict[Key, Horror] = Field(min_length=1)
    spells: dict[Key, Spell]
    effects: dict[Key, Effect]
    artifacts: dict[Key, Artifact]
    chapters: list[Chapter]

    @cached_property
    def playable(self) -> list[str]:
        return list(self.races)

    @cached_property
    def creatures(self) -> dict[str, Creature]:
        return {**self.races, **self.horrors}

    @cached_property
    def perks(self) -> Callable[[str | None, tuple[str, ...], tuple[str, ...]], Perks]:
        """The sum of a race's trait, some artifacts and some effects."""
        return lru_cache(4096)(self._sum_perks)

    def magic_text(self, magic: Magic) -> str:
        """It may also name the numbers of the effect that it gives."""
        effect = magic.friend_effect or magic.foe_effect or magic.region_effect
        return magic.text.format_map((vars(self.effects[effect]) if effect else {}) | vars(magic))

    def _sum_perks(self, race: str | None, artifacts: tuple[str, ...], effects: tuple[str, ...]) -> Perks:
        parts: list[Perks] = [self.creatures[race].trait] if race else []
        parts += [self.artifacts[name] for name in artifacts] + [self.effects[name] for name in effects]
        sums = dict(Perks())
        for part in parts:
            for name in part.model_fields_set & sums.keys():
                sums[name] = type(sums[name])(sums[name] + getattr(part, name))
        # Not validated, as a sum may pass the limit of any one part.
        return Perks.model_construct(**sums)
