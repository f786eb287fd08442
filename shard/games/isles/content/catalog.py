"""What a client is told of the content."""

from protocol.isles import ArtifactEntry, Catalog, RaceEntry, SpellEntry
from shard.games.isles.content.schema import Content, Horror, Race
from shard.games.isles.content.templates import fill_in, magic_text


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
                text=magic_text(content, spell),
                mana=spell.mana,
                cooldown=spell.cooldown,
            )
            for key, spell in content.spells.items()
        ],
        artifacts=[
            ArtifactEntry(key=key, name=artifact.name, text=fill_in(artifact.text, artifact))
            for key, artifact in content.artifacts.items()
        ],
        rules=[
            (chapter.heading, [fill_in(paragraph, content) for paragraph in chapter.paragraphs])
            for chapter in content.chapters
        ],
    )


def _race_entry(content: Content, key: str, race: Race) -> RaceEntry:
    power = race.power
    return RaceEntry(
        key=key,
        name=race.name,
        sphere=race.sphere,
        lore=race.lore,
        cost=race.price,
        health=race.health,
        attack=race.attack,
        initiative=race.initiative,
        trait=fill_in(race.trait.text, race.trait),
        power_name=power.name,
        power=f"{magic_text(content, power)} Costs {power.mana} mana, once in {power.cooldown} turns.",
        castle=fill_in(race.castle.text, race.castle),
    )


def _horror_entry(key: str, horror: Horror) -> RaceEntry:
    return RaceEntry(
        key=key,
        name=horror.name,
        sphere=None,
        lore=horror.lore,
        cost={},
        health=horror.health,
        attack=horror.attack,
        initiative=horror.initiative,
        trait=fill_in(horror.trait.text, horror.trait),
        power_name=horror.power_name,
        power=fill_in(horror.power, horror.trait),
        castle=horror.castle,
    )
