"""What new content must keep of the content that a world already has."""

from collections.abc import Iterator

from shard.games.greed.content.problem import Problem
from shard.games.greed.content.schema import Content

# Saved land, holds and progress name the rows of these tables.
SAVED_BY_KEY = ("tiles", "bases", "turrets", "items", "enemies", "triggers", "quests")
# The generator shapes the land from these files, and from these fields of other tables.
LAND_FILES = ("land.toml", "sites.toml")
LAND_FIELDS = {"tiles": ("surface", "safe", "wild"), "triggers": ("effect",)}
SEAMS = "cannot change in a world that exists, or new land would not fit the saved land"


def broken_promises(old: Content, new: Content) -> Iterator[Problem]:
    for table in SAVED_BY_KEY:
        for key in getattr(old, table):
            if key not in getattr(new, table):
                yield Problem(
                    f"{table}.{key}", "cannot be removed or renamed, as the saved world may name it"
                )
    if new.rules.max_level < old.rules.max_level:
        yield Problem(
            "rules.max_level", f"cannot fall below {old.rules.max_level}, which players may have reached"
        )
    for table, fields in LAND_FIELDS.items():
        for key, row in getattr(old, table).items():
            successor = getattr(new, table).get(key, row)
            for field in fields:
                if getattr(row, field) != getattr(successor, field):
                    yield Problem(f"{table}.{key}.{field}", SEAMS)
    before, after = (each.model_dump(include={"land", "marks", "sites"}) for each in (old, new))
    for key in _differences(before, after):
        yield Problem(".".join(key), SEAMS)
    # The generator draws from these two by position.
    for table, was, now in (
        ("sites", old.sites, new.sites),
        ("land.regions", old.land.regions, new.land.regions),
    ):
        if list(was) != list(now):
            yield Problem(table, f"their order {SEAMS}")


def _differences(old: object, new: object) -> Iterator[tuple[str, ...]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from ((key, *rest) for rest in _differences(old.get(key), new.get(key)))
    elif old != new:
        yield ()
