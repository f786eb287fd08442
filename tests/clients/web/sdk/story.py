"""Sessions with today's servers, on simulated time, in which they say all that they can."""

from random import Random

from clients.python_bot import Kind, Pilot, enemies, isles
from clients.python_bot.navigation import step_towards, steps
from protocol.greed.notices import Voice
from store.world import content
from tests.clients.web.sdk.replay import TapedGreed, TapedIsles
from tests.compatibility.recorder.saving import DAY_S, affordable_order
from tests.compatibility.recorder.stage import SEED, Client, Stage

LONGEST_WALK = 100


class Story:
    def __init__(self, url):
        self.stage = Stage(url, {"greed": "greed", "isles": "isles"})
        self.tapes = []
        """Each with its game."""

    def tell(self):
        ada, bo = self._join("greed", name="Ada"), self._join("greed", name="Bo")
        self._admin("grant", "Ada", "--credits", 50_000, "--unit", "heavy_tank/heavy_cannon", "--level", 30)
        self._admin("grant", "Ada", "--unit", "heavy_tank/laser", "--level", 30, "--count", 3)
        self._meet(ada, bo)
        self._call_the_carrier()
        self._visit_the_village(ada)
        self._claim(ada)
        self._face_a_boss(bo)
        self._play_isles(self._join("isles", token=ada.core.token))
        # A silence for the keepalives, and an outage for a pause.
        self.stage.run(31_000)
        self.stage.database.restart(3000)
        self.stage.run(6000)
        ada.join().quit()
        self._admin("door", "close", "--in", "5s")
        self.stage.run_until(lambda: bo.core.ended)
        return self.tapes

    def _join(self, game, **login):
        core = (TapedGreed if game == "greed" else TapedIsles)(**login)
        self.tapes.append((game, core.tape))
        return Client(self.stage, core).join()

    def _admin(self, *words):
        self.stage.tessera("admin", *words)
        self.stage.run(500)

    def _play(self, client, action, *arguments):
        client.do(getattr(client.core, action)(*arguments))

    def _meet(self, ada, bo):
        for step in [
            (ada, "set_password", "correct horse"),
            (ada, "say", "Hello, wörld 😀"),
            (ada, "invite", "Bo"),
            (bo, "join_party", "Ada"),
            (ada, "found_clan", "The Dry", "DRY", 0xFF8000),
            (ada, "invite_to_clan", "Bo"),
            (bo, "join_clan", "Ada"),
            (bo, "tell_clan", "Hello"),
            (bo, "make_invitation"),
            (bo, "ask_online"),
            (bo, "ask_leaderboard"),
            (ada, "ignore", "Bo"),
            (ada, "remember", "__proto__", "a line"),
            (ada, "inspect", bo.view.me),
            (ada, "trade", bo.view.me),
            (bo, "trade", ada.view.me),
            (ada, "offer", (ada.view.slots + ada.view.inventory)[0]),
            (bo, "cancel_trade"),
        ]:
            self._play(*step)

    def _call_the_carrier(self):
        old = self.stage.call(content.read_content("greed"))
        files = {
            "carrier.toml": old.files["carrier.toml"].replace(b"first_after_s = 1800", b"first_after_s = 1"),
            # So that the catalog is sent again.
            "rules.toml": old.files["rules.toml"].replace(b"alert_steps = ", b"alert_steps = 1 # "),
        }
        self.stage.call(content.replace_content("greed", old, content.ContentVersion({**old.files, **files})))
        self.stage.run(1000)

    def _bump(self, client, place):
        for _ in range(LONGEST_WALK):
            is_beside = steps(client.place, place) == 1
            self._play(client, "move", step_towards(client.view, place))
            if is_beside:
                return
        raise AssertionError(f"there is no way to {place}")

    def _visit_the_village(self, client):
        view = client.view
        for effect in ("person", "shop"):
            places = [
                (each.x, each.y)
                for each in view.entities.values()
                if each.kind == Kind.TRIGGER and view.content("triggers", each.trigger)["effect"] == effect
            ]
            self._bump(client, min(places, key=lambda place: steps(place, client.place)))

    def _claim(self, client):
        game = self.stage.games["greed"]
        site = game.land.holding_sites(*client.place)[0]
        for _ in range(LONGEST_WALK):
            self._admin("teleport", client.core.name, site.x, site.y + 1)
            self._bump(client, (site.x, site.y))
            ((flag, holding),) = client.view.holdings.items()
            if holding.management:
                break
            pilot = Pilot(Random(SEED))
            while enemies(client.view):
                pilot.learn(client.do(pilot.decide(client.view).send(client.core)).outcome)
        self._play(client, "reserve", flag, next(each for each in client.view.slots if each.base))
        for action in ("explore", "ask_map", "ask_season", "read_reports"):
            self._play(client, action)

    def _face_a_boss(self, client):
        lair = self.stage.games["greed"].land.locate("toll_chief", *client.place)
        self._admin("teleport", client.core.name, *lair)
        for _ in range(LONGEST_WALK):
            if any(isinstance(each, Voice) for each in client.core.notices):
                break
            self._play(client, "wait")
        self._play(client, "give_up")

    def _play_isles(self, client):
        settings = isles.Settings(size="small", seed=SEED, turn_s=DAY_S)
        client.ask(isles.Start())
        client.ask(isles.Host(title="A match", race=client.view.catalog.races[0].key, settings=settings))
        client.ask(isles.Start())
        client.ask(isles.Say(text="Good luck."))
        for turn in (1, 2, 3):
            client.ask(isles.Give(turn=turn, order=affordable_order(client.view)))
            client.ask(isles.Ready(turn=turn))
        self._admin("announce", "Rain is not expected.")
        client.ask(isles.Resign())
        client.ask(isles.Open())
