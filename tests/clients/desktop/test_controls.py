"""Keys in the world, on a simulated one: travel, death, signs, slots and what is remembered."""

from clients.desktop.bindings import key
from clients.desktop.game import Destination
from clients.desktop.ui.hints import LESSONS, hint
from clients.python_bot import MAX_CHAT_CHARACTERS
from tests.support.greed.maps import Hostile
from tests.support.greed.town_content import TOWN
from tests.support.simulated_desktop import SimulatedDesktop
from tests.support.simulated_world import TURN_MS, Prop


async def test_travel_goes_round_a_wall_stops_for_an_enemy_and_goes_on_at_one_key(town):
    world = town(f"A.#{'.' * 17}s {'.' * 21} {'.' * 21} {'.' * 16}e....", s=Prop("sign"), e=Hostile("boat"))
    desktop, (x, y) = SimulatedDesktop(world), world.players["A"].place
    desktop.game.travel_to(Destination("the sign", (x + 20, y)))
    await desktop.until(lambda: not desktop.game.destination)
    await desktop.run()
    assert desktop.game.toast.text == "An enemy! Press G to travel on."
    assert x + 3 < desktop.player.place[0] < x + 16

    await desktop.press("G")
    await desktop.until(lambda: desktop.panel == "DialoguePanel")
    assert desktop.view.dialogue.text.startswith("Keep out")


async def test_a_key_of_the_players_own_ends_a_journey(town):
    desktop = SimulatedDesktop(town("A"))
    x, y = desktop.player.place
    desktop.game.travel_to(Destination("far away", (x + 40, y)))
    await desktop.until(lambda: desktop.player.place[0] > x + 1)
    await desktop.press("ESCAPE")
    await desktop.run(2000)
    assert desktop.player.place[0] <= x + 4
    assert desktop.panel is None


async def test_a_held_key_keeps_up_with_a_quick_road_and_the_mech_stops_when_it_is_let_go(town):
    road = TOWN.tiles["grass"].model_copy(update={"speed_percent": 100})
    content = TOWN.model_copy(update={"tiles": TOWN.tiles | {"forest": road}})
    desktop = SimulatedDesktop(town("A" + "." * 40, content=content, ground="forest"))
    start, _ = desktop.player.place
    desktop.hold("RIGHT")
    await desktop.run(15 * TURN_MS)
    desktop.controls.on_deactivate()
    shown = desktop.game.prediction.place
    await desktop.run()
    assert (shown[0] - start >= 22, desktop.player.place) == (True, shown)


async def test_no_key_walks_a_destroyed_mech_out_of_the_village(town):
    desktop = SimulatedDesktop(town("A...e", e=Hostile("walker", "hammer")))
    desktop.hold("RIGHT")
    await desktop.until(lambda: desktop.view.me.deaths and desktop.view.me.hp)
    woke_at = desktop.player.place
    desktop.tap("DOWN")
    await desktop.run(2000)
    assert desktop.player.place == woke_at
    await desktop.press("LEFT")
    assert desktop.player.place == (woke_at[0] - 1, woke_at[1])


async def test_giving_up_asks_first(town):
    desktop = SimulatedDesktop(town("A"))
    await desktop.press("I", "RIGHT")
    await desktop.choose("Give up")
    await desktop.press("ENTER")
    assert not desktop.view.me.deaths
    await desktop.choose("Give up")
    await desktop.choose("Give up")
    assert (desktop.view.me.deaths, desktop.panel) == (1, None)


async def test_a_sign_is_left_by_walking_on_but_a_question_is_not(town):
    desktop = SimulatedDesktop(town("s. Ap", s=Prop("sign"), p=Prop("elder")))
    x, y = desktop.player.place
    await desktop.press("RIGHT", "DOWN")
    assert (desktop.panel, desktop.player.place) == ("DialoguePanel", (x, y))
    await desktop.press("ESCAPE", "UP")
    assert desktop.panel == "DialoguePanel"
    await desktop.press("DOWN")
    assert (desktop.panel, desktop.player.place) == (None, (x, y + 1))


async def test_a_shops_price_is_for_one(town):
    desktop = SimulatedDesktop(town("As", s=Prop("store")))
    await desktop.press("RIGHT")
    rows = {row.label: row.note for row in desktop.page.rows()}
    assert (rows["Kit (2 left)"], rows["Plates"]) == ("30 ¤ each", "5,000 ¤")


async def test_one_key_stows_an_item_before_a_unit_or_else_what_is_chosen(town):
    world = town("A")
    world.give("A", "kit", "tank/rifle")
    desktop = SimulatedDesktop(world)
    await desktop.press("X")
    assert [each.base for each in desktop.view.slots] == ["tank"]
    await desktop.press("SPACE")
    (tank,) = (each for each in desktop.view.slots if each.base)
    await desktop.press(f"_{tank.slot}", "X")
    assert ([each.item for each in desktop.view.slots], desktop.panel) == (["kit"], None)


async def test_a_hint_teaches_the_recall_key_until_it_is_used(town):
    world = town("A")
    world.give("A", "tank/rifle", "tank/fist")
    desktop = SimulatedDesktop(world)
    desktop.game.learned |= LESSONS - {"recalled"}
    for _ in range(2):
        await desktop.press(f"_{desktop.view.slots[0].slot}", "ENTER", "SPACE")
    assert (len(desktop.view.army), hint(desktop.game)) == (
        2,
        "No enemy is close. Press R to recall all your units.",
    )
    await desktop.press("R")
    assert (desktop.view.army, desktop.game.learned >= LESSONS) == ([], True)


async def test_a_short_powerup_replaces_a_lasting_one_only_after_a_question(town):
    foil = TOWN.items["plates"].model_copy(update={"name": "foil", "lasts": "short"})
    world = town("A", content=TOWN.model_copy(update={"items": TOWN.items | {"foil": foil}}))
    plates, _ = world.give("A", "plates", "foil")
    world.do("A", "use", plates)
    desktop = SimulatedDesktop(world)
    for answer, powerup in (("Cancel", "plates"), ("Replace it", "foil")):
        await desktop.press(f"_{desktop.view.slots[0].slot}")
        await desktop.choose("Use on your mech")
        assert desktop.page.title == "Replace the plates?"
        await desktop.choose(answer)
        assert desktop.view.me.powerup == powerup


async def test_the_followed_quest_the_hints_and_the_map_come_back_with_the_account(town):
    world = town("A")
    desktop = SimulatedDesktop(world)
    await desktop.press("RIGHT", "J")
    await desktop.choose("Errand")
    await desktop.run(3000)

    world.log_in_again("A")
    elsewhere = SimulatedDesktop(world)
    await elsewhere.until(lambda: elsewhere.view.world_map)
    assert (elsewhere.game.task.quest, elsewhere.game.learned) == ("errand", {"moved", "menu"})
    (x, y), world_map = elsewhere.player.place, elsewhere.view.world_map
    assert (x // world_map.cell, y // world_map.cell) in {each[:2] for each in world_map.explored}
    assert len(" ".join(LESSONS)) <= MAX_CHAT_CHARACTERS


async def test_a_world_of_the_first_release_is_sent_no_later_command_unasked(town):
    desktop = SimulatedDesktop(town("A"))
    desktop.view.catalog = {key: value for key, value in desktop.view.catalog.items() if key != "alert_steps"}
    await desktop.press("RIGHT")
    desktop.game.keep_fresh(desktop.ask_map)
    await desktop.run()
    assert [turn.verb.name for turn in desktop.player.turns] == ["MOVE"]


async def test_altgr_as_windows_reports_it_types_and_is_no_shortcut(town):
    desktop = SimulatedDesktop(town("A"))
    await desktop.press("T")
    desktop.controls.on_key_press(key.A, 0)
    desktop.controls.on_text("five ")
    desktop.controls.on_key_press(key.U, key.MOD_CTRL | key.MOD_ALT)
    await desktop.type("€")
    await desktop.until(lambda: "€" in desktop.log)
    assert "five €" in desktop.log
