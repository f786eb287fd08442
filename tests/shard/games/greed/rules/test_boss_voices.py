import pytest

from protocol.greed.notices import Banner, Voice
from shard.content_files import ContentError
from shard.games.greed.content.loader import SHIPPED_FOLDER, load_content
from shard.games.greed.content.schema.bosses import Boss, Bosses, Ending, Phase
from shard.games.greed.game import Greed
from shard.games.greed.worldgen.world_plan import WorldPlan
from tests.support.greed.game_harness import SIZE, GameHarness
from tests.support.greed.tiny_content import CONTENT

FORM = {"base": "walker", "turret": "fist", "hint": "Hit it."}
BOSS = Boss(
    title="Test",
    max_hp=6 * CONTENT.turrets["fist"].strength,
    strength_percent=10,
    phases=[Phase(says="Hello, {name}.", **FORM), Phase(from_percent=50, says="Ouch.", **FORM)],
    last_words="Goodbye.",
    ending=Ending(title="The end", text="Well done, {name}."),
)


class BossGame(GameHarness):
    def _new_game(self):
        content = self.land.map.with_enemies(CONTENT)
        content = content.model_copy(update={"bosses": Bosses(enemies={"piece_a": BOSS})})
        return Greed(WorldPlan(seed=1, size=SIZE), content, 100, self.land)


def test_a_boss_speaks_to_its_challenger_at_each_phase_and_its_fall_brings_the_ending():
    game = BossGame(".a")
    player = game.join()

    for _ in range(10):
        player.press("e")
        game.tick(3)

    heard = [each for each in player.client.notices if isinstance(each, Voice)]
    assert [(each.phase, each.text) for each in heard] == [
        (1, "Hello, player 1."),
        (2, "Ouch."),
        (0, "Goodbye."),
    ]
    assert Banner("ending", "The end", "Well done, player 1.") in player.client.notices


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("from_percent = 45", "from_percent = 100", "toll_chief.phases.1.from_percent"),
        ('turret = "rivet_gun"', 'turret = "repair_arm"', "toll_chief.phases.1.turret"),
        ('powerup = "scrap_siphon"', 'powerup = "grenade"', "foundry_titan.phases.0.powerup"),
        ("radius = 2, turns = 4", "radius = 4, turns = 4", "foreclosure.phases.2.barrage.turns"),
    ],
)
def test_a_phase_that_could_not_be_played_is_named(tmp_path, old, new, key):
    (tmp_path / "bosses.toml").write_text((SHIPPED_FOLDER / "bosses.toml").read_text().replace(old, new, 1))

    with pytest.raises(ContentError, match=f"bosses.toml: bosses.enemies.{key}: "):
        load_content(tmp_path)
