"""Trades between players."""

from itertools import permutations

import pytest

from protocol.greed import Outcome
from protocol.greed.limits import MAX_CREDITS, MAX_OFFERED
from protocol.greed.notices import Trade
from tests.support.greed.maps import Mech
from tests.support.simulated_world import Prop

DONE = Outcome.DONE
VILLAGERS = dict.fromkeys("ABC", Mech(on="village"))


@pytest.fixture
def village(town):
    return town("sA.. BC,.", s=Prop("store"), **VILLAGERS)


@pytest.fixture
def world(village):
    """A and B have a trade open."""
    assert [ask(village, "A", "B"), ask(village, "B", "A")] == [DONE] * 2
    return village


def ask(world, name, partner):
    return world.do(name, "trade", world.ids[partner])


def confirm(world, name):
    return world.do(name, "confirm_trade", world.players[name].view.trade.revision)


def states(world, name):
    return [notice.state for notice in world.players[name].heard(Trade)]


def test_nothing_changes_hands_until_both_confirm(world):
    (kit,), (tank,) = world.give("A", "kit"), world.give("B", "tank/rifle")
    offers = [world.do("A", "offer", kit), world.do("A", "offer_credits", 300), world.do("B", "offer", tank)]
    assert [*offers, confirm(world, "A"), confirm(world, "A")] == [DONE] * 5
    shown = world.players["B"].view.trade.theirs
    assert ([thing.id for thing in shown.things], shown.credits, shown.confirmed) == ([kit], 300, True)
    assert (world.holder_of(kit).id, world["A"].credits) == (world.ids["A"], 1000)
    assert confirm(world, "B") == DONE
    assert [world.holder_of(each).id for each in (kit, tank)] == [world.ids["B"], world.ids["A"]]
    assert (world["A"].credits, world["B"].credits) == (700, 1300)
    assert [(states(world, name)[0], states(world, name)[-1]) for name in "AB"] == [
        ("asking", "done"),
        ("asked", "done"),
    ]


def test_a_change_of_offer_takes_back_both_confirmations(world):
    (kit,) = world.give("A", "kit")
    world.do("A", "offer", kit)
    seen = world.players["B"].view.trade.revision
    confirm(world, "A")
    world.do("A", "withdraw", kit)
    assert world.do("B", "confirm_trade", seen) == Outcome.OFFER_CHANGED
    assert confirm(world, "B") == DONE
    assert world.players["A"].view.trade.state == "open"


@pytest.mark.parametrize("trick", ["turret", "credits"])
def test_what_was_shown_cannot_be_altered_behind_the_partners_back(world, trick):
    (tank,) = world.give("A", "tank/rifle")
    world.play("w")
    world.do("A", "offer", tank)
    world.do("A", "offer_credits", 1000)
    confirm(world, "A")
    if trick == "turret":
        assert world.do("A", "swap_turrets", tank, world.ids["A"]) == DONE
    else:
        assert world.do("A", "buy", world.ids["s"], world.players["A"].view.shop.wares[0].thing) == DONE
    assert confirm(world, "B") == Outcome.OFFER_CHANGED
    shown = world.players["B"].view.trade.theirs
    assert (shown.things[0].turret, shown.credits) == (
        ("fist", 1000) if trick == "turret" else ("rifle", 970)
    )
    assert not shown.confirmed


def test_who_may_be_asked(world):
    assert [ask(world, "C", name) for name in "ACs"] == [Outcome.BUSY, *[Outcome.BAD_TARGET] * 2]
    assert [world.do(name, "cancel_trade") for name in "BA"] == [DONE, Outcome.NOT_OPEN]
    assert (states(world, "A")[-1], world.players["A"].view.trade) == ("cancelled", None)
    world.do("A", "ignore", "PLAYER-c")
    assert ask(world, "C", "A") == Outcome.BUSY
    world.play("e")
    assert [ask(world, "A", "B"), ask(world, "B", "A")] == [Outcome.NOT_IN_VILLAGE] * 2


def test_one_who_is_asked_can_decline_and_offers_nothing_before_accepting(village):
    ask(village, "A", "B")
    assert [village.do(name, "offer_credits", 5) for name in "AB"] == [Outcome.NOT_OPEN] * 2
    assert village.do("B", "cancel_trade") == DONE
    assert states(village, "A") == ["asking", "cancelled"]


def test_quitting_cancels_a_trade(world):
    world.do("A", "offer_credits", 5)
    confirm(world, "A")
    world.players["A"].quit()
    world.settle()
    assert (states(world, "B")[-1], world.do("B", "confirm_trade", 1)) == ("cancelled", Outcome.NOT_OPEN)


@pytest.mark.parametrize("order", list(permutations(("trade", "sell", "use"))), ids="-".join)
def test_one_item_is_traded_sold_and_used_in_one_tick(world, order):
    (plates,) = world.give("A", "plates")
    world.do("A", "offer", plates)
    confirm(world, "B")
    player = world.players["A"]
    commands = {
        "trade": lambda: player.client.confirm_trade(1),
        "sell": lambda: player.client.sell(world.ids["s"], plates),
        "use": lambda: player.client.use(plates),
    }
    turns = player.send(*(commands[name]() for name in order))
    world.settle()
    assert [turn.outcome == DONE for turn in turns] == [True, False, False]
    holder = world.holder_of(plates)
    assert (holder and holder.id) == {"trade": world.ids["B"], "sell": world.ids["s"], "use": None}[order[0]]


def test_one_id_is_named_twice_or_is_the_partners(world):
    (kit,) = world.give("A", "kit")
    assert [world.do(name, "offer", kit) for name in "AAB"] == [DONE, *[Outcome.NO_SUCH_THING] * 2]


def test_a_carrier_is_traded_together_with_its_own_cargo(world):
    tank, kit = world.give("A", "tank/rifle", "kit")
    assert [world.do("A", "offer", each) for each in (tank, kit)] == [DONE] * 2
    world.do("A", "load", kit, tank)
    assert [confirm(world, "A"), world.do("A", "offer", kit)] == [
        Outcome.OFFER_CHANGED,
        Outcome.NO_SUCH_THING,
    ]
    assert [confirm(world, name) for name in "AB"] == [DONE] * 2
    (got,) = world.players["B"].things
    assert (got.id, [thing.id for thing in got.cargo]) == (tank, [kit])
    assert world.holder_of(kit).id == world.ids["B"]


def test_amounts_out_of_range(world):
    for credits in (0, 1001, 2**31, 2**53 + 1, 2**64 - 1):
        assert world.do("A", "offer_credits", credits) == Outcome.BAD_AMOUNT
    assert world.do("A", "confirm_trade", 2**64 - 1) == Outcome.OFFER_CHANGED
    assert world.players["B"].view.trade.revision == 0
    for credits in (-1, float("nan"), True):
        with pytest.raises(ValueError, match="whole number"):
            world.players["A"].client.offer_credits(credits)


def test_a_trade_into_a_full_purse_or_of_too_many_things(world):
    world.give("B", credits=MAX_CREDITS - 1000)
    player = world.players["A"]
    turns = player.send(*map(player.client.offer, world.give("A", *["kit"] * (MAX_OFFERED + 1))))
    world.do("A", "offer_credits", 1)
    assert [turn.outcome for turn in turns] == [DONE] * MAX_OFFERED + [Outcome.LIST_FULL]
    assert [confirm(world, name) for name in "AB"] == [DONE, Outcome.PURSE_FULL]
    assert (world["A"].credits, world["B"].inventory) == (1000, [])


@pytest.mark.parametrize("last", "AB")
def test_a_trade_is_opened_and_then_confirmed_from_outside_the_village(world, last):
    world.do("A", "offer_credits", 5)
    confirm(world, "B" if last == "A" else "A")
    world.play("e")
    assert confirm(world, last) == Outcome.NOT_IN_VILLAGE
    assert (world["A"].credits, states(world, "B")[-1]) == (1000, "cancelled")
