"""What must hold of triggers, dialogue and quests, so that every quest can be finished."""

from collections.abc import Iterator, Mapping
from graphlib import CycleError, TopologicalSorter

from protocol.greed.limits import MAX_NESTING
from shard.content_files import Problem, no_such_key
from shard.games.greed.content.schema import Content
from shard.games.greed.content.schema.story import QuestStep

NEEDED_FIELD = {"gate": "key", "sign": "text", "person": "dialogue", "shop": "shop"}
EFFECTS_USING_FIELD = {
    "key": ("gate", "chest"),
    "loot": ("chest",),
    "ambush": ("chest",),
    "dialogue": ("person",),
    "shop": ("shop",),
}
EFFECT_OF_SUBJECT = {
    "talk": "person",
    "open": "chest",
    "buy": "shop",
    "sell": "shop",
    "claim": "flag",
    "station": "flag",
}


def story_problems(content: Content) -> Iterator[Problem]:
    triggers, enemies = _always_placed(content)
    yield from _invalid_triggers(content)
    yield from _cycles("quests", "after", {key: quest.after for key, quest in content.quests.items()})
    yield from _overloaded_carriers(content)
    yield from _invalid_quests(content, triggers, enemies)
    yield from _unobtainable_keys(content, triggers)
    yield from _unreachable_dialogue(content)


def _always_placed(content: Content) -> tuple[set[str | None], set[str | None]]:
    """The triggers and the enemies that every world has."""
    sites = [site for site in content.sites.values() if site.placed != "scattered"]
    marks = [mark for site in sites for _, _, mark in site.cells(content.marks)]
    residents = {each.trigger for each in content.land.villages.residents if each.placed != "scattered"}
    flags = {key for key, trigger in content.triggers.items() if trigger.effect == "flag"}
    return {mark.trigger for mark in marks} | residents | flags, {mark.enemy for mark in marks}


def _invalid_triggers(content: Content) -> Iterator[Problem]:
    for key, trigger in content.triggers.items():
        if (needed := NEEDED_FIELD.get(trigger.effect)) and not getattr(trigger, needed):
            yield Problem(f"triggers.{key}.{needed}", f"missing: a {trigger.effect} needs one")
        if trigger.effect == "chest" and not (trigger.loot or trigger.key):
            yield Problem(f"triggers.{key}.loot", "missing: a chest needs loot or a key")
        for field, effects in EFFECTS_USING_FIELD.items():
            if getattr(trigger, field) and trigger.effect not in effects:
                yield Problem(f"triggers.{key}.{field}", f"only a {' or a '.join(effects)} has this")


def _cycles(table: str, field: str, graph: Mapping[str, list[str]]) -> Iterator[Problem]:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        yield Problem(f"{table}.{cycle[0]}.{field}", f"goes round in a circle: {', '.join(cycle)}")


def _overloaded_carriers(content: Content) -> Iterator[Problem]:
    cargo = {key: enemy.carries for key, enemy in content.enemies.items()}
    if cycles := list(_cycles("enemies", "carries", cargo)):
        yield from cycles
        return
    depths: dict[str, int] = {}
    for key in TopologicalSorter(cargo).static_order():
        depths[key] = max((depths[carried] + 1 for carried in cargo[key]), default=0)
        # One level is kept for the mech that picks it up.
        if depths[key] >= MAX_NESTING:
            yield Problem(f"enemies.{key}.carries", f"carriers nest at most {MAX_NESTING - 1} deep")


def _invalid_quests(
    content: Content, triggers: set[str | None], enemies: set[str | None]
) -> Iterator[Problem]:
    for key, quest in content.quests.items():
        if quest.giver and (cause := _subject_problem(content, quest.giver, "person", triggers)):
            yield Problem(f"quests.{key}.giver", cause)
        ids: set[int] = set()
        for index, step in enumerate(quest.steps):
            where = f"quests.{key}.steps.{index}"
            for step_id in (quest.id_at(index), *step.replaces):
                if step_id in ids:
                    yield Problem(
                        f"{where}.id", f"{step_id} is used twice; a step without an id has its position"
                    )
                ids.add(step_id)
            if cause := _step_problem(content, step, enemies if step.action == "defeat" else triggers):
                yield Problem(f"{where}.subject", cause)
            if step.action in ("talk", "open") and step.count > 1:
                yield Problem(f"{where}.count", f"should be 1 in a step to {step.action}")
            if (step.action == "talk") != (step.says is not None):
                yield Problem(f"{where}.says", "every step to talk has this, and no other")


def _step_problem(content: Content, step: QuestStep, placed: set[str | None]) -> str | None:
    if step.subject is None:
        return f"missing: a step to {step.action} needs one" if step.action in ("talk", "open") else None
    table = "enemies" if step.action == "defeat" else "triggers"
    if step.subject not in (known := getattr(content, table)):
        return no_such_key(step.subject, table, known)
    if step.action != "defeat" and step.action not in EFFECT_OF_SUBJECT:
        return f"a step to {step.action} has none"
    return _subject_problem(content, step.subject, EFFECT_OF_SUBJECT.get(step.action), placed)


def _subject_problem(
    content: Content, subject: str, effect: str | None, placed: set[str | None]
) -> str | None:
    if effect and content.triggers[subject].effect != effect:
        return f"{subject!r} is no {effect}"
    if subject not in placed:
        return (
            f"nothing is sure to place {subject!r}: put it in a village, or in a site that is not scattered"
        )
    return None


def _unobtainable_keys(content: Content, triggers: set[str | None]) -> Iterator[Problem]:
    given = {quest.key for quest in content.quests.values()}
    given |= {row.key for key, row in content.triggers.items() if row.effect == "chest" and key in triggers}
    for key, trigger in content.triggers.items():
        if trigger.effect == "gate" and trigger.key not in given:
            yield Problem(f"triggers.{key}.key", f"no quest or sure chest gives {trigger.key!r}")


def _unreachable_dialogue(content: Content) -> Iterator[Problem]:
    reached = [trigger.dialogue for trigger in content.triggers.values() if trigger.dialogue]
    for key in reached:
        reached.extend({choice.to for choice in content.dialogue[key].choices}.difference(reached))
    for key in content.dialogue:
        if key not in reached:
            yield Problem(f"dialogue.{key}", "no person or choice leads here")
