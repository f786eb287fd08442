"""What a rare base or turret adds to its unit."""

from shard.games.greed.content.schema.rares import RareBase, RareTurret
from tests.support.greed.items import ITEM_CONTENT, Carrier, ItemHarness, item
from tests.support.greed.maps import Hostile


def fight(base=None, turret=None, holds=None):
    """A mech with these effects trades one blow of 100 with a gun that is as strong when wounded."""

    def rare(table, kind, of, effects):
        return table[of].model_copy(update={"rare": effects and kind(of=of, text="Rare.", effects=effects)})

    bases, turrets = ITEM_CONTENT.bases, ITEM_CONTENT.turrets
    bases = bases | {"rare": rare(bases, RareBase, "walker", base)}
    turrets = turrets | {
        "rare": rare(turrets, RareTurret, "fist", turret),
        "steady": rare(turrets, RareTurret, "fist", {"steady": 1}),
    }
    harness = ItemHarness(
        "Ah",
        content=ITEM_CONTENT.model_copy(update={"bases": bases, "turrets": turrets}),
        A=Carrier("rare", "rare", holds={"it": item(holds)} if holds else {}),
        h=Hostile("bunker", "steady"),
    )
    if holds:
        harness.do("use", "it")
    harness.play("e")
    return harness


def test_a_base_has_both_of_its_effects():
    harness = fight(base={"armour": 25, "thorns": 40})
    assert (harness.hurt("A"), harness.hurt("h")) == (75, 130)


def test_a_turret_has_both_of_its_effects():
    harness = fight(turret={"leech": 50, "free_shots": 1})
    harness.play("e")
    assert (harness.hurt("A"), harness["A"].shots) == (155, ITEM_CONTENT.turrets["fist"].shots)


def test_a_powerup_adds_to_them_but_no_armour_stops_everything():
    assert fight(base={"armour": 5}, holds="armour").hurt("A") == 15
    assert fight(base={"armour": 50}, holds="armour").hurt("A") == 10
