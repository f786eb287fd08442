"""Contracts from a village's board, and the rares that bosses give."""

import pytest

from protocol.greed import Outcome
from protocol.greed.notices import Banner, Info
from shard.games.greed.content.blueprints import of_enemy
from shard.games.greed.content.schema.contracts import Contracts, Job, Trophy
from shard.games.greed.content.schema.encounters import Enemy
from shard.games.greed.limits import MAX_CONTRACTS, MAX_CONTRACTS_PER_DAY
from shard.games.greed.worldgen.geometry import Box
from shard.games.greed.worldgen.land import ScatteredSite
from tests.support.greed.holding_content import SETTINGS
from tests.support.greed.items import ITEM_CONTENT
from tests.support.greed.town_content import TOWN
from tests.support.simulated_world import Prop

DAY_S = 1000
PATROL = Job(title="Patrol", offer="Go.", count=2, loot="wages", xp_per_level=1)
BOUNTY = Job(title="Bounty", offer="Go.", count=1, wanted="chief", loot="wages")
ENEMIES = {
    "chief": Enemy(name="the Chief", base="target", turret="feather", credits_per_level=0),
    "fence": Enemy(name="fence", base="frail", credits_per_level=0),
}
BASES = TOWN.bases | {"target": ITEM_CONTENT.bases["target"]}
SITE_LEVEL = 1
FEE = TOWN.loot["wages"].credits_per_level * SITE_LEVEL


@pytest.fixture
def village(town):
    """A stands east of the board, and inside the site that all its contracts name."""

    def make(job=PATROL, drawing="bA", **changes):
        settings = Contracts(board="sign", per_day=3, margin=2, jobs={"job": job}).model_copy(update=changes)
        tables = {
            "contracts": settings,
            "holdings": SETTINGS.model_copy(update={"day_s": DAY_S}),
            "quests": {},
        }
        content = TOWN.model_copy(update=tables | {"enemies": TOWN.enemies | ENEMIES, "bases": BASES})
        world = town(drawing, content=content, b=Prop("sign"))
        x, y = world.at("A")
        world.land.sites = [ScatteredSite("Camp", Box(x, y, x, y).grown(1), SITE_LEVEL)]
        world.pass_time(DAY_S - world.game_of("A").clock.unix_s % DAY_S)
        return world

    return make


def read_board(world, name="A"):
    world.play("w", name)
    return world.players[name].view.dialogue.choices


def take(world, name="A"):
    assert read_board(world, name)[0].endswith("Camp (level 1)")
    world.do(name, "answer", 0)
    return world.do(name, "answer", 0)


def defeat(world, enemy="thug"):
    """One appears south of A, who destroys it and steps back."""
    x, y = world.players["A"].place
    world.game_of("A").hostiles.spawn_near(x, y + 1, of_enemy(world.content, enemy, 1))
    world.play("sn")


def tasks(world):
    return world.players["A"].view.quests.tasks


def fees(world):
    return (world["A"].credits - TOWN.rules.starter_credits) / FEE


def test_a_contract_is_in_the_journal_until_it_is_paid(village):
    world = village()
    assert take(world) == Outcome.DONE
    defeat(world)
    assert [(each.title, each.done, each.count, each.goal) for each in tasks(world)] == [
        ("Patrol: Camp", 1, 2, world.at("A"))
    ]
    defeat(world)
    assert (tasks(world), fees(world)) == ([], 1)
    assert world.players["A"].heard(Banner) == [
        Banner("contract", "Patrol: Camp", "New contract"),
        Banner("contract", "Patrol: Camp", "Contract finished. Reward: kit, 70 credits and 1 XP."),
    ]


def test_it_pays_once_if_the_shard_is_killed_as_it_saves_the_payment(village):
    world = village()
    take(world)
    defeat(world)
    world.when(lambda request, _: b"items.created" in request.argument, lambda: world.restart("shard-1"))
    before = world.incarnations()
    defeat(world)
    defeat(world)
    assert world.incarnations() != before
    assert (tasks(world), fees(world), len(read_board(world))) == ([], 1, 2)


def test_walls_and_kills_elsewhere_do_not_count(village):
    world = village()
    take(world)
    defeat(world, "fence")
    world.play("eeee")
    defeat(world)
    assert [each.done for each in tasks(world)] == [0]


def test_a_player_takes_each_offer_once_and_the_next_day_brings_more(village):
    world = village()
    for _ in range(MAX_CONTRACTS):
        assert take(world) == Outcome.DONE
    assert read_board(world) == ["Give up Patrol: Camp"] * 3
    world.pass_time(DAY_S)
    assert take(world) == Outcome.LIST_FULL
    world.do("A", "answer", read_board(world).index("Give up Patrol: Camp"))
    assert take(world) == Outcome.DONE
    world.pass_time(-DAY_S)
    assert read_board(world) == ["Give up Patrol: Camp"] * 3


def test_an_offer_that_was_read_yesterday_cannot_be_taken(village):
    world = village()
    read_board(world)
    world.do("A", "answer", 0)
    world.pass_time(DAY_S)
    assert (world.do("A", "answer", 0), tasks(world)) == (Outcome.NOT_OPEN, [])


def test_a_player_takes_only_so_many_in_a_day(village):
    world = village(per_day=MAX_CONTRACTS_PER_DAY + 1)
    client = world.players["A"]
    read_board(world)
    for taken in range(1, MAX_CONTRACTS_PER_DAY + 1):
        client.send(client.client.answer(0), client.client.answer(0))
        left = MAX_CONTRACTS_PER_DAY + 1 - taken if taken < MAX_CONTRACTS_PER_DAY else 0
        client.send(client.client.answer(left))
        world.run(400)
    assert (client.view.dialogue.choices, tasks(world)) == ([], [])


def test_a_bounty_draws_out_one_named_enemy_and_another_only_if_that_is_lost(village):
    world = village(BOUNTY)

    def chiefs():
        return [key for key, each in world.saved_entities().items() if each["enemy"] == "chief"]

    take(world)
    defeat(world)
    defeat(world)
    (chief,) = chiefs()
    assert [each.subject for each in tasks(world)] == ["chief"]
    world.game_of("A").hostiles.remove(chief)
    defeat(world)
    assert ([each.subject for each in tasks(world)], chiefs()) == ([None], [])
    defeat(world)
    assert (len(chiefs()), fees(world)) == (1, 0)
    defeat(world, "chief")
    assert (tasks(world), fees(world)) == ([], 1)


def test_a_boss_gives_each_player_its_trophy_once(village):
    world = village(trophies={"chief": Trophy(base="tank", turret="rifle", level=3)})
    defeat(world, "chief")
    world.restart("shard-1")
    defeat(world, "chief")
    assert [(each.base, each.level) for each in world.players["A"].things] == [("tank", 3)]
    assert world.players["A"].heard(Info) == [Info("Your prize for the Chief: level 3 turret base.")]
