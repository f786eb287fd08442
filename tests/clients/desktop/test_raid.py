"""The struggle for a factory, in three real windows, on four shards of which one is killed."""

import contextlib
import os
import signal

import pytest

from clients.python_bot import enemies
from clients.python_bot.navigation import place_of, steps
from core_ext.engine.engine import ZONE_SIDE
from shard.games.greed.worldgen.geometry import Box
from tests.support.desktop import DesktopUser
from tests.support.raid_world import easiest_factory, grant, raid_world

pytestmark = pytest.mark.slow

MAX_TURNS = 300


@pytest.fixture
def world(tmp_path):
    with raid_world(tmp_path, shards=4) as world:
        yield world


@pytest.fixture
def factory():
    return easiest_factory()


def holding(seen):
    return next(iter(seen.view.holdings.values()), None)


def sees_holding(player, owner, stance):
    player.until(lambda seen: (found := holding(seen)) and (found.owner, found.stance) == (owner, stance))


def arrive(world, player, site):
    player.take_focus()
    world.teleport(player.look().view.me.name, site.x - 1, site.y)
    player.until(lambda seen: steps(place_of(seen.view.me), (site.x, site.y)) < 10)


def attack(player, site, done):
    """Go for the nearest of its defenders, and then for its flag."""
    seen = player.look()
    for _ in range(MAX_TURNS):
        if done(seen):
            return seen
        if seen.is_cut_off:
            seen = player.until(lambda seen: not seen.is_cut_off)
        guards = [each for each in enemies(seen.view) if site.box.meets(Box(each.x, each.y, each.x, each.y))]
        seen = player.step_towards(seen.view, *(place_of(guards[0]) if guards else (site.x, site.y)))
    raise AssertionError(f"still fighting. The window shows:\n{seen.text}")


def take_flag(player, site):
    return attack(player, site, lambda seen: seen.panel == "HoldingPanel")


def shard_of(world, site):
    status = world.status()
    corner = site.x - site.x % ZONE_SIDE, site.y - site.y % ZONE_SIDE
    (shard,) = (each["shard"] for each in status["zones"] if (each["x"], each["y"]) == corner)
    return next(each["pid"] for each in status["processes"] if each["id"] == shard)


def test_two_friends_lose_a_factory_while_they_are_away_and_take_it_back(world, factory, display, tmp_path):
    with contextlib.ExitStack() as windows:

        def start(name, *arguments):
            player = DesktopUser(display, tmp_path / name, world.url, "--name", name, *arguments)
            windows.enter_context(player).sees("Time paused")
            return player

        # They start together.
        ada = start("Ada")
        ada.press("p")
        ada.choose("Make an invitation")
        code = ada.sees("Your invitation").view.invitation_code.code
        home = place_of(ada.choose("Copy the code").view.me)
        ada.press("Escape")
        bo = start("Bo", "--invitation", code)
        bo.until(lambda seen: "Ada" in seen.view.party and steps(place_of(seen.view.me), home) < 10)

        # Ada takes the factory, and each of them gives its garrison something.
        grant(world, "Ada", "wall", "emplacement/mortar", "emplacement/mortar")
        grant(world, "Bo", "buggy/machine_gun")
        arrive(world, ada, factory)
        take_flag(ada, factory)
        ada.choose("Emplacement, mortar")
        ada.press("Return", "x")
        ada.choose("Wall")
        ada.press("Return")
        assert "Reserve 1/" in ada.sees("Posted 2/").text
        ada.log_out()
        arrive(world, bo, factory)
        sees_holding(bo, "Ada", "friendly")
        take_flag(bo, factory)
        bo.click("Buggy, machine gun")
        bo.press("Return")
        bo.sees("Posted 3/")
        bo.log_out()

        # Cy raids it, and its shard dies after the first defender has.
        cy = start("Cy")
        arrive(world, cy, factory)
        sees_holding(cy, "Ada", "enemy")
        before = attack(cy, factory, lambda seen: holding(seen).defenders < 3)
        assert holding(before).is_raided
        assert holding(before).defenders
        killed = shard_of(world, factory)
        os.kill(killed, signal.SIGKILL)
        after = take_flag(cy, factory)
        assert (holding(after).owner, after.view.me.deaths) == ("Cy", 0)
        assert shard_of(world, factory) != killed
        grant(world, "Cy", "skimmer/machine_gun")
        cy.sees("Skimmer, machine gun")
        cy.choose("Skimmer, machine gun")
        cy.press("Return")
        cy.sees("Posted 1/")
        cy.log_out()

        # Both read what happened, and Bo takes it back.
        for player in (ada, bo):
            player.take_focus()
            player.press("Return")
            text = player.sees("News of your holdings").text.replace("\n", " ")
            assert all(words in text for words in ("Captured: Factory", "Cy took the Factory", "Fell: "))
            assert player.press("Escape").view.estate.unread == 0
        sees_holding(bo, "Cy", "enemy")
        assert take_flag(bo, factory).view.estate.places == [(factory.x, factory.y)]
        sees_holding(ada, "Bo", "friendly")

    audit = world.call("audit")
    assert (audit.returncode, "The world is sound." in audit.stdout) == (0, True), audit.stdout
