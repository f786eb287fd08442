"""What the scene makes of fights, holdings and villages. None of it needs a display."""

from dataclasses import replace
from itertools import product

import pytest

from clients.desktop.art import palette, villages
from clients.desktop.event_log import EventLog
from clients.desktop.game import Game
from clients.desktop.preferences import Preferences
from clients.desktop.scene.actors import tint_of
from clients.desktop.scene.blows import SHOWN_S
from clients.desktop.scene.frame import INSTANCE_FLOATS
from clients.desktop.scene.places import holding_of
from clients.desktop.ui.overlay import mark_ground
from clients.desktop.ui.plates import barrage_warning, holding_lines
from clients.python_bot import Entity, EventKind, GameEvent, Kind, notices
from clients.python_bot.navigation import place_of, steps
from loadtest.bench.workloads.staged_battle import StagedBattle
from protocol.greed import pack_place

FRAME_S = 0.05
VILLAGE, FIELDS = (0, 0), (0, 40)


def marked(frame, name):
    floats = frame.marks[name,]
    return set(zip(floats[::INSTANCE_FLOATS], floats[1::INSTANCE_FLOATS], strict=True))


class Stage:
    def __init__(self, offset=FIELDS, size=(1200, 650), slanted=True):
        self.view = StagedBattle(1, offset).view
        self.game = Game(self.view, None, Preferences(), lambda *_: None)
        self.scene = self.game.scene
        self.scene.camera.slanted = slanted
        self.scene.camera.fit(*size, 0)

    def add(self, kind, east, south=0, **fields):
        if kind != Kind.TRIGGER:
            fields = {"base": "buggy", "turret": "laser", "hp": 50, "max_hp": 50} | fields
        me, number = self.view.me, max(self.view.entities) + 1
        self.view.entities[number] = Entity(number, me.x + east, me.y + south, kind, **fields)
        return self.view.entities[number]

    def run(self, seconds):
        for _ in range(round(seconds / FRAME_S)):
            self.game.now += FRAME_S
            self.scene.update(self.game.now, FRAME_S, place_of(self.view.me), (0, 0))

    def dotted(self):
        self.run(0.2)
        return marked(self.scene.frame(), "dot")

    def tallies(self):
        return {key: each.change for key, each in self.scene.blows.tallies.items()}


def test_a_unit_has_one_number_for_a_turn_and_each_shooter_one_arrow_to_it():
    stage = Stage()
    me, ally, enemy = stage.view.me, stage.add(Kind.ALLY, 1, owner=1), stage.add(Kind.HOSTILE, 2)
    mechanic = stage.add(Kind.HOSTILE, 3)
    stage.run(0.1)
    for source, amount in ((me, 10), (ally, 7), (ally, 7), (None, 1)):
        stage.scene.on_event(GameEvent(EventKind.HIT, source, enemy, amount))
    stage.run(0.1)  # As from across a shard's border.
    stage.scene.on_event(GameEvent(EventKind.REPAIRED, mechanic, enemy, 5))
    assert stage.tallies() == {enemy.id: -20}
    assert {
        key: ([target.entity for target in each.targets], each.repairs)
        for key, each in stage.scene.blows.volleys.items()
    } == {me.id: ([enemy], False), ally.id: ([enemy], False), mechanic.id: ([enemy], True)}
    stage.run(0.1)
    stage.scene.on_event(GameEvent(EventKind.HIT, me, enemy, 9))
    assert stage.tallies() == {enemy.id: -9}


def test_a_turn_can_be_read_until_the_next_one_or_for_some_seconds():
    stage = Stage()
    first, second = stage.add(Kind.HOSTILE, 1), stage.add(Kind.HOSTILE, 2)
    stage.run(0.1)
    stage.scene.on_event(GameEvent(EventKind.HIT, stage.view.me, first, 3))
    stage.run(SHOWN_S - 1)
    assert stage.tallies() == {first.id: -3}
    stage.scene.on_event(GameEvent(EventKind.HIT, stage.view.me, second, 4))
    stage.scene.blows.forget_before(stage.game.now)
    assert stage.tallies() == {second.id: -4}
    stage.run(SHOWN_S + 1)
    assert not (stage.tallies() or stage.scene.blows.volleys)


def test_no_arrow_follows_a_destroyed_mech_to_its_village():
    stage = Stage()
    enemy = stage.add(Kind.HOSTILE, 1)
    stage.run(0.1)
    stage.scene.on_event(GameEvent(EventKind.HIT, enemy, stage.view.me, 99))
    stage.view.me.y -= 15
    stage.run(0.1)
    assert not (stage.tallies() or stage.scene.blows.volleys)


def test_a_small_fight_keeps_the_chosen_zoom_and_a_crowded_one_is_magnified():
    stage = Stage()
    usual = stage.scene.camera.tile_pixels
    stage.add(Kind.HOSTILE, 1)
    stage.run(2)
    assert stage.scene.camera.tile_pixels == usual
    for east, south in product(range(-2, 2), (-2, -1, 1)):
        stage.add(Kind.HOSTILE, east, south)
    stage.run(2)
    assert stage.scene.camera.tile_pixels > 1.4 * usual


def test_a_gun_threatens_the_tiles_within_its_range_and_a_wall_or_a_village_none():
    stage = Stage()
    gun = stage.add(Kind.HOSTILE, 1, turret="howitzer")
    row = stage.view.content("turrets", "howitzer")
    distances = {steps(each, place_of(gun)) for each in stage.dotted()}
    assert distances == set(range(row["min_range"], row["max_range"] + 1))
    gun.base, gun.turret = "wall", None
    assert not stage.dotted()
    village = Stage(VILLAGE)
    village.add(Kind.HOSTILE, 1)
    assert not village.dotted()


@pytest.mark.parametrize("slanted", [False, True])
@pytest.mark.parametrize("size", [(560, 340), (1200, 650)])
def test_the_longest_guns_are_on_the_screen_from_all_sides_at_once(size, slanted):
    stage = Stage(size=size, slanted=slanted)
    camera, far = stage.scene.camera, max(row["max_range"] for row in stage.view.catalog["turrets"])
    usual = camera.tile_pixels
    guns = [
        stage.add(Kind.HOSTILE, *at, turret="howitzer") for at in ((0, far), (0, -far), (far, 0), (-far, 0))
    ]
    stage.run(3)
    for x, y in camera.project([stage.scene.ground(each.x, each.y) for each in guns]):
        assert 0 < x < size[0]
        assert 40 < y < size[1] - 45  # Clear of the slots.
    for each in guns:
        del stage.view.entities[each.id]
    stage.run(5)
    assert camera.tile_pixels == pytest.approx(usual, rel=0.01)


@pytest.mark.parametrize(
    ("stance", "tint"),
    [
        ("own", palette.PARTY),
        ("friendly", palette.PARTY),
        ("safe", palette.NEUTRAL),
        ("enemy", palette.HOSTILE),
    ],
)
def test_only_an_enemys_garrison_is_drawn_as_a_foe(stance, tint):
    stage = Stage()
    flag = stage.add(Kind.TRIGGER, 2, trigger="flag", owner=77)
    guard = stage.add(Kind.HOSTILE, 1, owner=flag.id)
    stage.view.holdings[flag.id] = notices.Holding(flag.id, place_of(flag), "Keep", 5, stance, 0, "Brin")
    stage.run(0.2)
    assert tint_of(stage.view, guard) == tint
    assert bool(stage.scene.fight) == bool(stage.dotted()) == (stance == "enemy")
    assert holding_of(stage.view, flag).owner == "Brin"
    flag.owner = 0  # It went wild while the player was away.
    assert holding_of(stage.view, flag) is None


def test_a_village_takes_its_name_and_its_style_from_its_monument():
    stage = Stage(VILLAGE)
    here = place_of(stage.view.me)

    def styles():
        stage.run(1)
        return {name[-1] for name in stage.scene.frame().scenery if name[0] == "house"}

    assert "snow" not in styles()
    stage.add(Kind.TRIGGER, 2, trigger="monument_snow", name="Tinwick", goal=pack_place(*here))
    assert styles() == {"snow"}
    assert stage.scene.land.villages.at(here).name == "Tinwick"
    assert stage.scene.land.villages.at((here[0] + 100, here[1])) is None
    assert len({(each.walls, each.street) for each in villages.BY_REGION.values()}) == len(villages.BY_REGION)


def banners_shown(game, event_log, seconds):
    shown = {}
    for _ in range(2 * seconds):
        game.log_clock_s += 0.5
        event_log.update()
        if banner := game.scene.banners.current:
            shown[banner.title] = banner.text
    return list(shown.items())


def test_deaths_quests_and_levels_get_a_banner_each_in_turn():
    game = Stage().game
    event_log = EventLog(game)
    game.view.me.level += 1
    event_log.on_notice(notices.Banner("quest", "Windfall", "Quest finished"))
    event_log.on_notice(notices.Death("A level 7 bandit destroyed your mech.", 1200, ["grenade"]))
    assert banners_shown(game, event_log, 30) == [
        ("Mech lost", "A level 7 bandit destroyed your mech. It cost you 1,200 credits, grenade."),
        ("Windfall", "Quest finished"),
        ("Level 6", ""),
    ]
    assert game.scene.banners.current is None


def test_the_ending_outlasts_a_held_key_and_stays_until_a_later_turn():
    game = Stage().game
    event_log = EventLog(game)
    event_log.on_notice(notices.Banner("ending", "Paid in full", "The end."))
    banners_shown(game, event_log, 1)
    game.prediction.predict(None, 1)
    banners_shown(game, event_log, 60)
    assert game.scene.banners.current.kind == "ending"
    game.prediction.predict(None, 61)
    banners_shown(game, event_log, 2)
    assert game.scene.banners.current is None


def test_a_holdings_plate_tells_whose_it_is_and_what_stands_in_the_way():
    held = notices.Holding(9, (1, 1), "Keep", 5, "enemy", 0, "Brin", "OWL", defenders=5, reserve=2)
    assert holding_lines(held, 0) == ["Enemy: Brin [OWL].", "5 defenders left, 2 of them in reserve."]
    assert "Walk into the flag" in holding_lines(replace(held, defenders=0), 0)[1]
    assert (
        "No raids for 40 minutes" in holding_lines(replace(held, stance="safe", safe_until_s=3600), 1200)[0]
    )
    assert holding_lines(None, 0)[0].startswith("Wild")


def test_a_barrage_is_marked_and_warns_only_a_mech_that_stands_in_it():
    stage = Stage()
    me = stage.view.me
    me.goal = 1 << 40 | 2 << 32 | me.y << 16 | me.x
    stage.run(0.1)
    frame = stage.scene.frame()
    mark_ground(stage.game, frame)
    assert marked(frame, "hazard") == me.barrage.tiles()
    assert "in 2 turns" in barrage_warning(stage.view)
    me.x += 2
    assert not barrage_warning(stage.view)
