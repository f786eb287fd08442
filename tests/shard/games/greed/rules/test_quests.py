"""The quest tree, and progress that is each player's own."""

import msgpack
import pytest

from protocol.greed import Outcome
from protocol.greed.notices import Banner
from shard.games.greed.content.schema.story import Quest, QuestStep
from tests.support.greed.maps import Hostile
from tests.support.greed.town_content import TOWN
from tests.support.simulated_world import Prop

CAMP = {"p": Prop("elder"), "c": Prop("chest"), "s": Prop("store")}


def choose(world, *choices, name="A"):
    for choice in choices:
        dialogue = world.players[name].view.dialogue
        assert world.do(name, "answer", dialogue.choices.index(choice)) == Outcome.DONE


def tasks(world, name="A"):
    return {
        task.quest: task.action if task.taken else "offered" for task in world.players[name].view.quests.tasks
    }


def run_the_errand(world):
    world.play("w")
    choose(world, "Quest: Errand", "I'll do it.")
    world.play("nw")
    choose(world, "About Errand...")


def test_two_branches_open_and_both_lead_to_the_finale(town):
    world = town(".c. pA. Bs.", **CAMP)
    player = world.players["A"]
    assert tasks(world) == {"hunt": "defeat", "errand": "offered"}
    run_the_errand(world)
    assert tasks(world) == {"hunt": "defeat", "retail": "offered", "drill": "offered"}
    assert world["A"].credits == 1140
    choose(world, "Quest: Retail", "I'll do it.", "Quest: Drill", "I'll do it.")
    world.play("s")
    kit, _, tank, _ = (ware.thing for ware in player.view.shop.wares)
    for action, thing in (("buy", kit), ("buy", tank), ("sell", kit)):
        world.do("A", action, world.ids["s"], thing)
    assert tasks(world) == {"hunt": "defeat", "drill": "deploy"}
    world.play(".")
    world.do("A", "deploy", tank, 102, 101)
    assert world.play("eww") == [Outcome.COLLECTED, Outcome.MOVED, Outcome.TRIGGERED]
    choose(world, "About Finale...")
    log = player.view.quests
    assert (log.finished, log.keys) == (["Errand", "Retail", "Drill", "Finale"], ["iron key", "crown"])
    assert tasks(world, "B") == {"hunt": "defeat", "errand": "offered"}


def test_a_chest_opened_early_still_counts_and_a_reward_is_paid_once(town):
    world = town(".c pA", **CAMP)
    world.play("nw")
    choose(world, "Quest: Errand", "Not now.", "Quest: Errand", "I'll do it.")
    assert tasks(world)["errand"] == "talk"
    choose(world, "About Errand...")
    world.restart("shard-1")
    world.play("w")
    assert "About Errand..." not in world.players["A"].view.dialogue.choices
    assert (world["A"].credits, world.players["A"].view.quests.finished) == (1140, ["Errand"])


def test_progress_is_handed_off_with_the_mech_and_outlasts_a_logout(town):
    world = town(".c|.. pA|.B", **CAMP)
    run_the_errand(world)
    choose(world, "Quest: Drill", "I'll do it.")
    (tank,) = world.give("A", "tank/rifle")
    world.do("A", "deploy", tank, 256, 101)
    assert world.play("e") == [Outcome.COLLECTED]
    assert world.players["A"].view.quests.finished == ["Errand", "Drill"]
    world.players["A"].quit()
    world.settle()
    assert world.log_in_again("A").view.quests.finished == ["Errand", "Drill"]


def test_all_who_took_part_get_quest_credit_on_whichever_shard(town):
    world = town("A|hB C|..", h=Hostile("boat", "feather"))
    world.play("eee")
    world.play("w" * 8, "B")
    assert world.ids["h"] not in world.saved_entities()
    assert [each.view.quests.finished for each in world.players.values()] == [["Hunt"], ["Hunt"], []]
    assert 7 < world["A"].xp < world["B"].xp


@pytest.mark.parametrize("notes", [b"\xc1", b"\x81", msgpack.packb({"active": {"hunt": [-1, 0]}})])
def test_damaged_notes_are_quarantined_and_the_player_plays_on(town, notes):
    world = town("Ac", **CAMP)
    world.game_of("A").api.set_notes(1, notes)
    assert world.play("ee") == [Outcome.TRIGGERED] * 2
    assert [item.data for item in world.reader.quarantined()] == [[notes]]
    assert (world.players["A"].view.me.credits, tasks(world)["hunt"]) == (1070, "defeat")


def test_progress_in_content_that_has_changed_is_passed_over(town):
    world = town("Ap", **CAMP)
    notes = {"active": {"gone": [0, 0], "errand": [9, 9]}, "finished": ["gone_too"]}
    world.game_of("A").api.set_notes(1, msgpack.packb(notes))
    world.play("e")
    choose(world, "About Errand...")
    assert world.players["A"].view.quests.finished == ["Errand"]
    assert "gone" in msgpack.unpackb(world["A"].notes)["active"]


def test_a_banner_marks_the_start_and_the_end_of_a_quest_once(town):
    world = town(".c pA", **CAMP)
    run_the_errand(world)
    world.restart("shard-1")
    world.play(".")
    assert world.players["A"].heard(Banner) == [
        Banner("quest", "Hunt", "New quest"),
        Banner("quest", "Errand", "New quest"),
        Banner("quest", "Errand", "Quest finished. Reward: kit and 70 credits."),
    ]


def test_claiming_and_garrisoning_count_for_a_quest(town):
    steps = [QuestStep(action=action, subject="flag", text=action) for action in ("claim", "station")]
    quest = Quest(title="Land", level=5, offer="Take some.", steps=steps)
    world = town("A", content=TOWN.model_copy(update={"quests": {"land": quest}}))
    for action, left in (("station", {"land": "claim"}), ("claim", {"land": "station"}), ("station", {})):
        world.game_of("A").quests.credit(1, action, "flag")
        world.play(".")
        assert tasks(world) == left
