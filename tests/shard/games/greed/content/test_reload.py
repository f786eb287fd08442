"""A player's progress outlives any reload that is accepted."""

import msgpack
import pytest

from shard.games.greed.content import load_content
from shard.games.greed.content.checks.reload import incompatibilities
from shard.games.greed.content.checks.story import story_problems
from shard.games.greed.content.schema.story import QuestStep
from tests.support.greed.town_content import TOWN
from tests.support.simulated_world import Prop

SHIPPED = load_content()
QUEST = next(key for key, quest in SHIPPED.quests.items() if len({s.action for s in quest.steps}) == 3)
STEPS = SHIPPED.quests[QUEST].steps
EXTRA = QuestStep(action="merge", text="Merge two units.")


def changed(content, table, **rows):
    old = getattr(content, table)
    new = {key: old[key].model_copy(update=fields) for key, fields in rows.items()}
    return content.model_copy(update={table: old | new})


def with_key_named(content, old, new):
    for table in ("triggers", "quests"):
        rows = {key: {"key": new} for key, row in getattr(content, table).items() if row.key == old}
        content = changed(content, table, **rows)
    return content


def numbered(step, number, *replaces):
    return step.model_copy(update={"id": number, "replaces": list(replaces)})


def with_steps(steps):
    return changed(SHIPPED, "quests", **{QUEST: {"steps": steps}})


def reload_while_away(world, content):
    world.players["A"].quit()
    world.run(1000)
    world.content = content
    world.restart("shard-1")
    world.log_in_again("A")
    world.settle()


def write_notes(world, **notes):
    world.game_of("A").api.set_notes(1, msgpack.packb(notes))
    world.run(300)


def task(world, quest):
    return next(
        (each.action, each.done) for each in world.players["A"].view.quests.tasks if each.quest == quest
    )


@pytest.mark.parametrize("name", ["Iron Key", "rusty key"])
@pytest.mark.parametrize("notes", ["earned", "of format 1"])
def test_a_renamed_key_still_opens_its_gate(town, name, notes):
    world = town("cAg.", c=Prop("chest"), g=Prop("gate"))
    if notes == "earned":
        world.play("w")
    else:
        write_notes(world, keys=["iron key"], chests=["chest"])
    reload_while_away(world, with_key_named(TOWN, "iron key", name))
    world.play("e")
    assert (world.at("A"), world.players["A"].view.quests.keys) == ((103, 100), [name])


def test_a_key_of_format_1_whose_chest_gives_it_no_more_still_opens_its_gate(town):
    world = town("Ag.", g=Prop("gate"))
    write_notes(world, keys=["iron key"], chests=["trap"])
    reload_while_away(world, TOWN)
    world.play("e")
    assert world.at("A") == (102, 100)


@pytest.mark.parametrize(
    ("arrange", "expected"),
    [
        (lambda deploy, collect: [numbered(EXTRA, 7), numbered(deploy, 0), numbered(collect, 1)], "collect"),
        (lambda deploy, collect: [numbered(collect, 1), numbered(deploy, 0)], "collect"),
        (lambda deploy, _: [deploy, numbered(EXTRA, 2, 1)], "merge"),
    ],
    ids=["inserted", "swapped", "replaced"],
)
def test_a_player_stays_on_their_step_wherever_it_moves(town, arrange, expected):
    world = town("A")
    write_notes(world, active={"drill": [1, 0]})
    reload_while_away(world, changed(TOWN, "quests", drill={"steps": arrange(*TOWN.quests["drill"].steps)}))
    assert task(world, "drill") == (expected, 0)


def test_steps_are_taken_in_their_order_and_not_that_of_their_ids(town):
    buy, sell = TOWN.quests["retail"].steps
    retail = {"steps": [numbered(buy, 5), numbered(sell, 0)], "giver": None, "after": []}
    world = town("As", s=Prop("store"), content=changed(TOWN, "quests", retail=retail))
    view = world.players["A"].view
    world.play("e")
    assert task(world, "retail") == ("buy", 0)
    world.do("A", "buy", view.shop.id, view.shop.wares[0].thing)
    assert task(world, "retail") == ("sell", 0)


@pytest.mark.parametrize(
    ("new", "complaint"),
    [
        (with_steps([EXTRA, *STEPS]), "would find themselves on this one: give that step `id = 0`"),
        (with_steps(STEPS[::-1]), "would find themselves"),
        (with_steps(STEPS[:-1]), f"give one `replaces = [{len(STEPS) - 1}]`"),
        (changed(SHIPPED, "triggers", pump_locker={"key": None}), "must be 'brass key', or those who got"),
    ],
    ids=["inserted", "reversed", "removed", "key taken"],
)
def test_a_reload_that_would_strand_players_is_refused_with_its_cause(new, complaint):
    assert complaint in next(incompatibilities(SHIPPED, new)).cause


def test_a_reload_that_strands_nobody_is_accepted():
    kept = [numbered(step, number) for number, step in enumerate(STEPS)]
    shortened = with_steps([numbered(STEPS[1], 1, 0), *kept[2:]])
    for new in (
        with_key_named(SHIPPED, "brass key", "Bronze Key"),
        with_steps([*STEPS, EXTRA]),
        with_steps([EXTRA, *STEPS[1:]]),
        with_steps([numbered(EXTRA, 9), *kept]),
        shortened,
    ):
        assert [*incompatibilities(SHIPPED, new), *story_problems(new)] == []
    assert "id 0, which is gone" in next(incompatibilities(shortened, with_steps(kept[1:]))).cause


def test_two_steps_cannot_share_an_id():
    (problem,) = story_problems(with_steps([numbered(STEPS[0], 1), *STEPS[1:]]))
    assert (problem.key, problem.cause[:15]) == (f"quests.{QUEST}.steps.1.id", "1 is used twice")
