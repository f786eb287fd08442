"""The story of the saved world. It ends with its shards dying one by one, so that much is left in flight."""

from functools import cache
from itertools import product
from random import Random

from clients.python_bot import ClientCore, Kind, Quester, isles
from core_ext.engine.engine import CHUNK_SIDE, ZONE_SIDE
from shard.games.greed.messages import Gift, PlayerMessage
from shard.grid.messages import Teleport
from shard.grid.zone_ids import zone_at
from shard.plugins.registry import installed_games
from store.accounts import admin_actions, deletion
from store.accounts.logins import ENTRY_ZONE
from store.world import content, listings, placement
from tests.compatibility.recorder.stage import BUSY_GATE, SEED, Client, Stage
from tests.compatibility.recordings import belongings, land_digest

PASSWORD = "correct horse"
# Her name has a second key, as its capital looks like an N.
NIKE = "Νίκη"
GIFT = 500
DAY_S = 86_400
LONGEST_SORTIE = 600


class Story:
    def __init__(self, url):
        self.stage = Stage(url, {"west": "greed", "east": "greed", "isles": "isles"})
        self.mechs = {}
        self.guests = {}

    def tell(self):
        """Returns the facts that tests hold a later release to."""
        stage = self.stage
        self._reload()
        self._settle_players()
        self._go_questing(self.mechs["Ada"])
        self._play_isles()
        self._moderate()
        self._go_to_the_border(self.mechs["Bo"])
        shown = {name: belongings(self.mechs[name].view) for name in ("Ada", "Bo", "Hal", NIKE)}
        self._lose_the_west(shown)
        self._lose_isles()
        self._lose_the_east()
        return {
            "password": PASSWORD,
            "tokens": {name: client.core.token for name, client in self.mechs.items()},
            "mechs": shown,
            "party": ["Ada", "Bo"],
            "quests": self.mechs["Ada"].view.quests.finished,
            "matches": self.matches,
            "turn": self.guests["Ada"].view.match.turn,
            "land": land_digest(stage.connection),
        }

    def _admin(self, *words):
        self.stage.tessera("admin", *words)
        self.stage.run(500)

    def _account(self, name):
        return list(self.mechs).index(name) + 1

    def _reload(self):
        stage = self.stage
        old = stage.call(content.read_content("greed"))
        new = content.ContentVersion({**old.files, "rules.toml": old.files["rules.toml"] + b"# Reloaded.\n"})
        stage.call(content.replace_content("greed", old, new))
        stage.run(1000)

    def _settle_players(self):
        stage, mechs = self.stage, self.mechs
        for name in ("Ada", "Bo", "Cy", "Di", "Ed", "Flo", "Hal", "Kim", "Lee", "Mo", NIKE):
            mechs[name] = stage.greed(name=name, tag="swarm" if name == "Di" else None)
            self._admin("grant", name, "--credits", 900, "--item", "repair_kit", "--count", 2)
        self.home = mechs["Ada"].place
        self._move_zone(zone_at(*self.home), "west")
        for name in ("Bo", "Kim", NIKE):
            self._admin("grant", name, "--unit", "light_tank/machine_gun", "--count", 3)
            mechs[name].do(mechs[name].core.wait())
        ada, bo, nike = mechs["Ada"], mechs["Bo"], mechs[NIKE]
        for client in (ada, nike):
            client.do(client.core.set_password(PASSWORD))
        first, second = [thing for thing in nike.view.slots + nike.view.inventory if thing.base][:2]
        nike.do(nike.core.load(first, second))
        ada.do(ada.core.invite("Bo"))
        bo.do(bo.core.join_party("Ada"))
        ada.do(ada.core.ignore("Cy"))
        ada.do(ada.core.report("Cy", "spam"))
        # The exchanges start with these two walking into what stands north of them.
        self._stand_south_of("Kim", "shop")
        self._stand_south_of("Lee", "person")
        for name in ("Flo", "Kim", "Lee", "Mo", NIKE):
            mechs[name].quit()
        # A move is a checkpoint.
        for shard in ("east", "west"):
            self._move_zone(zone_at(*self.home), shard)

    def _entities(self):
        return self.stage.games["west"].core.entities().values()

    def _stand_south_of(self, name, effect):
        triggers = self.stage.games["west"].content.triggers
        for each in self._entities():
            if each["kind"] == Kind.TRIGGER and triggers[each["trigger"]].effect == effect:
                self._admin("teleport", name, each["x"], each["y"] + 1)
                if self.mechs[name].place == (each["x"], each["y"] + 1):
                    return
        raise AssertionError(f"no {effect} has room to its south")

    def _move_zone(self, zone, shard):
        self.stage.run_until(lambda: self.stage.call(placement.move_zone("greed", zone, shard)))
        self.stage.run(1000)

    def _go_questing(self, client):
        """Until a quest is done, and a wounded enemy remembers who hit it."""
        pilot = Quester(Random(SEED))
        for _ in range(LONGEST_SORTIE):
            pilot.learn(client.do(pilot.decide(client.view).send(client.core)).outcome)
            held = (thing for each in self._entities() for thing in each["inventory"])
            if client.view.quests.finished and any(thing.get("kind") == Kind.SHARE for thing in held):
                return
        raise AssertionError("the quest bot got nowhere")

    def _play_isles(self):
        stage, guests = self.stage, self.guests
        for name in ("Ada", "Bo", "Di", "Ed", "Flo", "Hal", "Kim", NIKE):
            guests[name] = stage.isles(token=self.mechs[name].core.token)
        race = guests["Ada"].view.catalog.races[0].key

        def host(name, *others, **settings):
            settings = isles.Settings(size="small", seed=SEED, turn_s=DAY_S, **settings)
            guests[name].ask(isles.Host(title=f"{name}'s match", race=race, settings=settings))
            for other in others:
                guests[other].ask(isles.Open(match=guests[name].view.match.id))
                guests[other].ask(isles.Sit(race=race))
            return guests[name].view.match.id

        self.matches = {"expired": host("Hal")}
        self.expired_s = stage.unix_s()
        stage.run(2000)
        self.matches["waiting"] = host("Di", "Flo", seats=3, listed=True)
        self.matches["finished"] = host("Bo")
        guests["Bo"].ask(isles.Start())
        guests["Bo"].ask(isles.Resign())
        self.matches["running"] = host("Ada", NIKE, seats=3)
        ada, nike = guests["Ada"], guests[NIKE]
        ada.ask(isles.Start())
        ada.ask(isles.Say(text="Good luck."))
        for turn, guest in product((1, 2, 3), (ada, nike)):
            guest.ask(isles.Give(turn=turn, order=affordable_order(guest.view)))
            guest.ask(isles.Ready(turn=turn))
        ada.ask(isles.Give(turn=4, order=affordable_order(ada.view)))
        ada.ask(isles.Vote(turn_s=3600))
        for name in ("Bo", "Di", "Flo", "Hal", NIKE):
            guests[name].quit()

    def _moderate(self):
        stage, ada = self.stage, self.mechs["Ada"]
        self._admin("ban", "Cy", "--reason", "spam")
        self._admin("ban", "Di", "7d")
        self._admin("mute", "Mo")
        # Last, since what these leave behind expires by Redis's own clock.
        ada.do(ada.core.invite("Hal"))
        ada.do(ada.core.set_password("battery staple", "a wrong guess"))
        Client(stage, ClientCore(name="Ada", password="a wrong guess"), "192.0.2.2").join()
        self.mechs["Hal"].join(BUSY_GATE)

    def _go_to_the_border(self, bo):
        x, y = self._find_crossing()
        self._admin("teleport", "Bo", x + 1, y)
        self._move_zone(zone_at(x + 1, y), "east")
        self._move_zone(ENTRY_ZONE, "east")
        bo.do(bo.core.wait())
        bo.do(bo.core.deploy(next(thing for thing in bo.view.slots if thing.base), x, y))
        self.stage.run(1000)
        bo.do(bo.core.order_hold(bo.view.army[0]))
        bo.do(bo.core.move("south"))
        bo.do(bo.core.use(next(thing for thing in bo.view.slots if thing.item)))
        assert bo.place == (x + 1, y + 1)

    def _find_crossing(self):
        """The north-west one of four level, open tiles on the home zone's east border, far from enemies."""
        game = self.stage.games["west"]
        surfaces = [tile.surface for tile in game.content.tiles.values()]
        x = self.home[0] // ZONE_SIDE * ZONE_SIDE + ZONE_SIDE - 1
        top = self.home[1] // ZONE_SIDE * ZONE_SIDE
        plan_of, crossings, units = cache(game.land.chunk), [], set()
        for y in range(top + CHUNK_SIDE, top + ZONE_SIDE - CHUNK_SIDE, 2):
            tiles = set()
            for column, row in product((x, x + 1), (y, y + 1)):
                plan = plan_of(column // CHUNK_SIDE, row // CHUNK_SIDE)
                at = row % CHUNK_SIDE * CHUNK_SIDE + column % CHUNK_SIDE
                tiles.add((surfaces[plan.tiles[at]], plan.heights[at]))
                units.update(plan.units)
            if [surface for surface, _ in tiles] == ["ground"]:
                crossings.append(y)
        return x, max(crossings, key=lambda y: min(abs(each.x - x) + abs(each.y - y) for each in units))

    def _lose_the_west(self, shown):
        """What is posted to it from now on must still arrive, so `shown` is brought up to date."""
        stage, bo = self.stage, self.mechs["Bo"]
        stage.processes["west"].kill()
        bo.do(bo.core.order_hold(bo.view.army[0]))
        bo.do(bo.core.say("Is anyone there?"))
        bo.do(bo.core.whisper("Ada", "On my way."))
        stage.run(5000)
        bo.core.move("west")
        bo.flush()
        shown["Bo"]["x"] -= 1
        gift = PlayerMessage(gift=Gift(receipt="gift", credits=GIFT)).encode()
        stage.call(
            admin_actions.post_once(
                "greed", self._account("Ada"), admin_actions.AdminAction(*["gift"] * 4), gift, gift
            )
        )
        shown["Ada"]["credits"] += GIFT
        # To where Ada began, which is free.
        shown["Hal"] |= {"x": self.home[0], "y": self.home[1]}
        move = Teleport(x=self.home[0], y=self.home[1], receipt="move").encode()
        stage.call(
            admin_actions.post_once(
                "greed", self._account("Hal"), admin_actions.AdminAction(*["move"] * 4), move, move
            )
        )
        self._sign_up("Fay")

    def _lose_isles(self):
        stage, ada, kim = self.stage, self.guests["Ada"], self.guests["Kim"]

        def die_at_the_founding(request):
            if b"founding" in request.argument:
                stage.processes["isles"].kill()

        stage.on_request = die_at_the_founding
        kim.core.request(isles.Host(title="Kim's match", race=kim.view.catalog.races[0].key))
        ada.core.request(isles.Ready(turn=ada.view.match.turn))
        kim.flush()
        ada.flush()
        stage.run(500)
        plugin = installed_games()["isles"]
        stage.call(deletion.record_sweep(stage.unix_s(), "shard-1", deletion.Expiry(90, 30)))
        stage.call(
            listings.expire(
                plugin.name,
                plugin.deletion_policy.listing_zone_prefix,
                self.expired_s,
                plugin.expiry(self.expired_s),
            )
        )

    def _lose_the_east(self):
        stage = self.stage
        stage.processes["east"].kill()
        self._sign_up("Gus")
        self._admin("unmute", "Ada")
        self._admin("announce", "The world restarts soon.")
        farewells = [plugin.deletion_policy for plugin in installed_games().values()]
        stage.call(deletion.start([self._account("Ed"), self._account("Flo")], farewells))
        stage.call(deletion.finish(farewells))
        stage.call(placement.move_zone("greed", zone_at(*self.home), "east"))
        stage.call(placement.cordon(["greed"], "west"))

    def _sign_up(self, name):
        self.mechs[name] = Client(self.stage, ClientCore(name=name))
        self.mechs[name].dial()
        self.stage.run(1000)


def affordable_order(view):
    return next(offer.order for offer in view.plan.offers if not offer.obstacle)
