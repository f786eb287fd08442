"""What a client is told of the content."""

from typing import Any

from protocol.isles import ArtifactEntry, Catalog, RaceEntry, SpellEntry
from shard.games.isles.content.schema import Content, Creature, Horror, Race


def catalog_of(content: Content) -> Catalog:
    return Catalog(
        races=[_race_entry(content, key, race) for key, race in content.races.items()]
        + [_horror_entry(key, horror) for key, horror in content.horrors.items()],
        spells=[
            SpellEntry(
                key=key,
                name=spell.name,
                sphere=spell.sphere,
                on="castle" if spell.on == "castle" else "army",
                text=content.magic_text(spell),
                mana=spell.mana,
                cooldown=spell.cooldown,
            )
            for key, spell in content.spells.items()
        ],
        artifacts=[
            ArtifactEntry(key=key, name=artifact.name, text=artifact.fill_in(artifact.text))
            for key, artifact in content.artifacts.items()
        ],
        rules=[
            (chapter.heading, [content.fill_in(paragraph) for paragraph in chapter.paragraphs])
            for chapter in content.chapters
        ],
    )


def _race_entry(content: Content, key: str, race: Race) -> RaceEntry:
    power = race.power
    return _creature_entry(
        key,
        race,
        sphere=race.sphere,
        cost=race.price,
        power_name=power.name,
        power=f"{content.magic_text(power)} Costs {power.mana} mana, once in {power.cooldown} turns.",
        castle=race.castle.fill_in(race.castle.text),
    )


def _horror_entry(key: str, horror: Horror) -> RaceEntry:
    power = horror.trait.fill_in(horror.power)
    return _creature_entry(
        key, horror, sphere=None, cost={}, power_name=horror.power_name, power=power, castle=horror.castle
    )


def _creature_entry(key: str, kind: Creature, **own: Any) -> RaceEntry:
    shared = kind.model_dump(include={"name", "lore", "health", "attack", "initiative"})
    return RaceEntry(key=key, trait=kind.trait.fill_in(kind.trait.text), **shared, **own)
