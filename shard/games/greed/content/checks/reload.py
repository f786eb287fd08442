"""What new content must keep of the content that a world already has."""

from collections.abc import Iterator

from shard.content_files import Problem
from shard.games.greed.content.changes import differences
from shard.games.greed.content.checks.sites import flag_cell
from shard.games.greed.content.schema import Content
from shard.games.greed.content.schema.story import Quest, QuestStep

# Saved land, holds and progress name the rows of these tables.
SAVED_BY_KEY = ("tiles", "bases", "turrets", "items", "enemies", "triggers", "quests")
# The generator shapes the land from these files, and from these fields of other tables.
LAND_FILES = ("land.toml", "sites.toml")
LAND_FIELDS = {"tiles": ("surface", "safe", "wild"), "triggers": ("effect",)}
SEAMS = "cannot change in a world that exists, or new land would not fit the saved land"


def incompatibilities(old: Content, new: Content) -> Iterator[Problem]:
    for table in SAVED_BY_KEY:
        for key in getattr(old, table):
            if key not in getattr(new, table):
                yield Problem(
                    f"{table}.{key}", "cannot be removed or renamed, as the saved world may name it"
                )
    for key, quest in old.quests.items():
        yield from _lost_steps(f"quests.{key}.steps", quest, new.quests.get(key, quest))
    yield from _lost_access(old, new)
    yield from _lost_additions(old, new)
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
    for change in differences(before, after):
        yield Problem(change.key, SEAMS)
    # The generator draws from these two by position.
    for table, was, now in (
        ("sites", old.sites, new.sites),
        ("land.regions", old.land.regions, new.land.regions),
    ):
        if list(was) != list(now):
            yield Problem(table, f"their order {SEAMS}")


def _lost_additions(old: Content, new: Content) -> Iterator[Problem]:
    """A trigger that has been set into the land stays there."""
    if old.holdings and not new.holdings:
        yield Problem("holdings", "cannot be removed, as players may have garrisons and stores in this world")
    if old.additions is None:
        return
    if new.additions is None:
        yield Problem("additions", "cannot be removed, as the saved land has its flags and road events")
        return
    before, after = (
        each.model_dump(include={"flags": True, "roads": {"spacing"}})
        for each in (old.additions, new.additions)
    )
    yield from (Problem(change.key, SEAMS) for change in differences(before, after, "additions"))
    if before == after and old.sites == new.sites:
        for key in (key for key in old.sites if flag_cell(key, old) != flag_cell(key, new)):
            yield Problem(
                "rules.starter_base", f"must cross and climb what it did, or the flags of {key} would move"
            )


def _lost_steps(where: str, old: Quest, new: Quest) -> Iterator[Problem]:
    def goal(step: QuestStep) -> tuple[str, str | None]:
        return step.action, step.subject

    for position, step in enumerate(old.steps):
        for step_id in (old.id_at(position), *step.replaces):
            if (found := new.position_of(step_id)) is None:
                yield Problem(
                    where,
                    f"players may be on the step with id {step_id}, which is gone: give each step that stays "
                    f"the id that it had, counting from 0, and give one `replaces = [{step_id}]`",
                )
            elif step_id not in step.replaces and step_id not in (successor := new.steps[found]).replaces:
                has_moved = goal(successor) != goal(step) and goal(step) in map(goal, new.steps)
                if successor.id is None and has_moved:
                    yield Problem(
                        f"{where}.{found}",
                        f"players on the step {step.text!r} would find themselves on this one: "
                        f"give that step `id = {step_id}`, and each other step its own",
                    )


def _lost_access(old: Content, new: Content) -> Iterator[Problem]:
    """A player holds the keys of the chests and quests that are behind them, whatever those are called."""
    effects = {key: row.effect for key, row in old.triggers.items() if key in new.triggers}
    gates = [key for key, effect in effects.items() if effect == "gate"]
    givers = [("quests", key) for key in old.quests if key in new.quests]
    givers += [("triggers", key) for key, effect in effects.items() if effect == "chest"]
    for table, key in givers:
        gave, gives = (getattr(content, table)[key].key for content in (old, new))
        for gate in gates:
            if gave == old.triggers[gate].key and gives != (needed := new.triggers[gate].key):
                yield Problem(
                    f"{table}.{key}.key",
                    f"must be {needed!r}, or those who got their key here could no longer pass {gate}",
                )
