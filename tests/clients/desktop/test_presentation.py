"""Art, cameras, animation and sound, none of which needs a display."""

import itertools
import string

import numpy as np
import pytest

from clients.desktop import sound
from clients.desktop.art import bases, font, ground, icons, models, palette, props, sounds, turrets, villages
from clients.desktop.event_log import EventLog
from clients.desktop.game import Game
from clients.desktop.prediction import Prediction
from clients.desktop.preferences import Preferences
from clients.desktop.render.camera import Camera
from clients.desktop.scene.actors import tint_of
from clients.desktop.scene.scene import Scene
from clients.desktop.ui.form import TextField
from clients.desktop.ui.hints import hint
from clients.python_bot import Entity, EventKind, GameEvent, Kind, Thing, notices
from loadtest.bench.workloads.staged_battle import StagedBattle
from protocol.greed.effects import Effect
from shard.games.greed.content import load_content

EAST = 1


@pytest.fixture
def view():
    """A mech alone in a village square."""
    return StagedBattle(1, (0, 0)).view


def unit(view, number, kind, east, **more):
    entity = Entity(
        number, view.me.x + east, view.me.y, kind, base="buggy", turret="laser", hp=1, max_hp=1, **more
    )
    view.entities[number] = entity
    return entity


def test_all_shipped_content_has_art_of_its_own(view):
    catalog = view.catalog
    assert {row["key"] for row in catalog["tiles"]} <= ground.BY_KEY.keys()
    assert {row["class"] for row in catalog["bases"]} <= bases.BY_CLASS.keys()
    assert {row["class"] for row in catalog["turrets"]} <= turrets.BY_CLASS.keys() & sounds.SOUNDS.keys()
    assert {row["effect"] for row in catalog["triggers"]} <= props.TRIGGERS.keys()
    for table, family in (("bases", bases), ("turrets", turrets)):
        # One row of each class may wear the class's own model, and a rare one wears its common kind's.
        plain = [
            row["class"] for row in catalog[table] if not (row.get("rare") or row["key"] in family.BY_KEY)
        ]
        assert len(plain) == len(set(plain))
    assert load_content().land.regions.keys() == villages.BY_REGION.keys()
    assert {f"monument_{region}" for region in villages.BY_REGION} <= props.TRIGGERS.keys()
    assert {effect.name.lower() for effect in Effect} <= icons.SYMBOLS.keys()
    assert {name for look in ground.BY_KEY.values() for name in look.props} <= {*props.SCENERY, "house", ""}
    assert set(string.printable[:95]) <= font.GLYPHS.keys()


def test_no_two_classes_look_alike():
    for family in ([each.model for each in bases.BY_CLASS.values()], turrets.BY_CLASS.values()):
        pictures = [icons.portrait(model, palette.YOURS, 16).astype(int) for model in family]
        for first, second in itertools.combinations(pictures, 2):
            drawn = (first[..., 3] | second[..., 3]) > 0
            assert (abs(first - second).max(axis=2) > 40)[drawn].mean() > 0.3


def test_an_operators_content_is_drawn_by_class_effect_or_colour():
    assert models.model_named(("base", "my_tank", "tank")) == bases.BY_CLASS["tank"].model
    assert models.model_named(("turret", "my_gun", "flak")) == turrets.BY_CLASS["flak"]
    assert models.model_named(("trigger", "my_box", "chest")) == props.TRIGGERS["chest"]
    assert models.model_named(("base", "kraken", "squid"))
    look = ground.look_of({"key": "lava_wall", "surface": "solid", "colour": "#ff0000"})
    assert (look.colour, look.props) == ((1, 0, 0), ("block",))


def test_each_side_has_its_tint(view):
    view.me.party = 9
    others = [
        unit(view, 2, Kind.MECH, 2, party=9),
        unit(view, 3, Kind.MECH, 3),
        unit(view, 4, Kind.HOSTILE, 4),
    ]
    tints = [tint_of(view, each) for each in (view.me, *others)]
    assert len(set(tints)) == 4
    assert [tint_of(view, unit(view, 5, Kind.ALLY, 5, owner=owner)) for owner in (1, 2, 3)] == tints[:3]


@pytest.mark.parametrize(("slanted", "quarter_turns"), [(False, 1), *((True, each) for each in range(4))])
def test_the_mouse_finds_the_tile_that_is_drawn_under_it(slanted, quarter_turns):
    camera = Camera()
    camera.slanted, camera.quarter_turns = slanted, quarter_turns
    camera.fit(1200, 800, 0)
    camera.follow(4000, 4000, 1, (0, 0), 10)
    for x, y in itertools.product(range(3994, 4007, 3), repeat=2):
        (pixel,) = camera.project([(x, y, 3 * camera.level_height)])
        assert camera.tile_at(*pixel, lambda x, y: 3) == (x, y)


def test_the_camera_glides_and_shows_more_of_what_is_ahead():
    camera, path = Camera(), []
    camera.fit(1200, 800, -2)
    for _ in range(120):
        camera.follow(3, 0, 0, (1, 0), 1 / 60)
        path.append(camera.x)
    assert 0 < np.diff(path).min() <= np.diff(path).max() < 0.5
    here, east = camera.project([(3, 0, 0), (4, 0, 0)])
    assert here[0] < 600 - 16
    assert east[0] - here[0] == pytest.approx(16)


def test_a_turn_plays_mech_then_allies_then_enemies_and_they_overlap(view):
    units = view.me, unit(view, 2, Kind.ALLY, 1, owner=1), unit(view, 3, Kind.HOSTILE, 2)
    scene, start = Scene(view, lambda name, volume: None), view.me.y
    scene.update(0, 0, (view.me.x, start), (0, 0))
    for each in units:
        each.y += 1
    seen = []
    for frame in range(1, 40):
        scene.update(frame / 100, 0.01, (view.me.x, view.me.y), (0, 0))
        seen.append([scene.actors[each.id].y - start for each in units])
    assert any(1 > mech > ally > enemy > 0 for mech, ally, enemy in seen)
    assert seen[-1] == [1, 1, 1]


def test_a_destroyed_unit_stays_until_the_shot_lands(view):
    heard, enemy = [], unit(view, 2, Kind.HOSTILE, 2)
    scene, here = Scene(view, lambda name, volume: heard.append(name)), (view.me.x, view.me.y)
    scene.update(0, 0, here, (0, 0))
    del view.entities[2]
    scene.on_event(GameEvent(EventKind.HIT, view.me, enemy, 17))
    scene.on_event(GameEvent(EventKind.DESTROYED, view.me, enemy, 0))
    scene.update(0.05, 0.05, here, (0, 0))
    assert (2 in scene.actors, heard) == (True, ["machine_gun"])
    scene.update(0.3, 0.1, here, (0, 0))
    assert (2 in scene.actors, heard) == (False, ["machine_gun", "explosion"])
    assert [(each.change, each.is_fatal) for each in scene.blows.tallies.values()] == [(-17, True)]


def test_a_predicted_step_is_taken_back_if_the_server_disagrees(view):
    prediction, (x, y) = Prediction(view), (view.me.x, view.me.y)
    assert [prediction.predict(EAST, 0), prediction.predict(EAST, 0)] == [True, True]
    assert prediction.place == (x + 2, y)
    prediction.reconcile()
    assert prediction.place == (x, y)


def test_a_confirmed_step_is_not_counted_twice_and_none_is_predicted_into_an_enemy(view):
    prediction, (x, y) = Prediction(view), (view.me.x, view.me.y)
    unit(view, 2, Kind.HOSTILE, 2)
    assert [prediction.predict(EAST, 0), prediction.predict(EAST, 0)] == [True, False]
    view.me.x += 1
    assert prediction.place == (x + 1, y)
    prediction.reconcile()
    assert prediction.place == (x + 1, y)


def test_sound_can_be_muted_and_a_failing_driver_only_silences_it(monkeypatch):
    asked = []

    def failing(notes):
        asked.append(notes)
        raise OSError("no audio device")

    monkeypatch.setattr(sound, "_source", failing)
    preferences = Preferences(sound=False)
    speaker = sound.Speaker(preferences)
    speaker.play("coin")
    assert asked == []
    preferences.sound = True
    speaker.play("coin")
    speaker.play("level")
    assert asked == [sounds.SOUNDS["coin"]]


def test_every_sound_is_audible_and_fades_without_a_click():
    for notes in sounds.SOUNDS.values():
        samples = sounds.synthesise(notes)
        assert abs(samples).max() > 2000
        assert samples[0] == samples[-1] == 0


def test_the_event_log_tells_of_finds_levels_and_losses_once(view):
    game = Game(view, None, Preferences(), lambda *_: None)
    me, tank = view.me, unit(view, 2, Kind.ALLY, 1, owner=view.me.id, level=1)
    me.slots = 3
    event_log = EventLog(game)
    view.inventory = [Thing(3, item="grenade"), Thing(4, item="grenade")]
    me.level, me.slots = 6, 4
    event_log.on_event(GameEvent(EventKind.PICKED_UP, None, me, 0))
    event_log.update()
    event_log.on_event(GameEvent(EventKind.DESTROYED, None, tank, 0))
    event_log.update()
    event_log.update()
    assert [line.text for line in game.log] == [
        "Level 6! You have 4 slots.",
        "Found: grenade x2.",
        "Your level 1 laser buggy was destroyed.",
    ]


def test_a_hint_explains_slots_that_are_full_of_items_until_one_is_stowed(view):
    game = Game(view, None, Preferences(), lambda *_: None)
    view.me.slots, view.slots, view.inventory = (
        1,
        [Thing(3, item="grenade", slot=1)],
        [Thing(4, base="buggy")],
    )
    assert "wait for a free slot" in hint(game)
    game.learned.add("stowed")
    assert hint(game) is None


def test_chat_on_a_newer_servers_channel_is_shown(view):
    game = Game(view, None, Preferences(), lambda *_: None)
    game.on_notice(notices.Chat("guild", "Brin", "hello"))
    assert [line.text for line in game.log] == ["From Brin: hello"]


def test_a_field_keeps_joiners_and_new_emoji_and_drops_controls():
    field = TextField("Chat")
    field.type("a\u200cb\u3000\U0001fae9\x1b\u202e!")
    assert field.text == "a\u200cb \U0001fae9!"
