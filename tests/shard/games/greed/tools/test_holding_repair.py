"""Each damage to a holding is reported and mended, and a world with holdings survives a backup."""

import contextlib

import pytest

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.holding_api import HoldingApi
from protocol.greed import NAME, Kind, Outcome, pack_place
from shard.admin.repair import Repair
from shard.games.greed.content.stored import read_content_version
from shard.games.greed.plugin import PLUGIN
from shard.games.greed.rules.holdings.holdings import HoldingRules
from shard.games.greed.rules.holdings.tenure import Tenure
from shard.games.greed.rules.progress import Progress
from shard.grid.zone_ids import part_of
from store.backup.backup_keys import read_pieces, write_pieces
from store.client.connections import BlockingConnection
from store.world.content import open_content
from tessera.admin.backup import back_up
from tessera.admin.restore import restore
from tessera.settings import Settings
from tests.support.greed.holding_content import Site
from tests.support.planted_bugs import plant
from tests.support.simulated_world import STILL

pytestmark = pytest.mark.slow

VERSION, CONTENT = read_content_version(None)
# The flag is on the last tile of a chunk, so what is posted east of it is in the next.
DRAWING = "." * 25 + "BAf...."
UNIT = "buggy/machine_gun"


class Estate(Site):
    """A holds the flag, with one unit posted and one in reserve."""

    def __init__(self, town, url):
        super().__init__(town, DRAWING, CONTENT, ground=CONTENT.land.tiles.open_ground)
        self.url = url
        self.world.call(open_content(NAME, VERSION))
        self.world.play("e")
        self.posted, self.reserve = self.station(UNIT, (2, 0)), self.station(UNIT)
        self.claim_key = self.world.key(f"claim:{pack_place(*self.place)}")

    @property
    def flags(self):
        return HoldingApi(self.world.game_of("A").core, CONTENT.rules.starter_base)

    def edit_tenure(self, change):
        tenure = Tenure.decode(self.flags.notes(self.flag))
        change(tenure)
        self.flags.set_notes(self.flag, tenure.encode())
        self.world.run(200)

    def set_list(self, holdings):
        game = self.world.game_of("A")
        game.progress.save(game.entities.mech(1), Progress(holdings=holdings))
        self.world.run(200)

    def stop(self):
        self.log_out("A", "B")
        self.world.run(STILL.checkpoint_ms + 1000)
        self.world.kill("shard-1")

    def kinds(self):
        return {problem.kind for problem in self.world.audit().problems}

    @contextlib.contextmanager
    def _snapshot(self):
        with contextlib.closing(BlockingConnection(f"{self.url}?db=1")) as copy:
            write_pieces(copy.client, read_pieces(self.world.redis))
            yield copy
            copy.client.flushdb()

    def repair(self, **options):
        """The audit is clean at once, and still when the shard has done its part."""
        with contextlib.closing(BlockingConnection(self.url)) as live:
            assert Repair(live, self._snapshot, {NAME: PLUGIN}, Settings(), **options).run().problems == []
        self.world.restart("shard-1")
        self.world.run(3000)
        assert self.kinds() == set() and not list(self.world.reader.messages())

    def come_back(self):
        """A's list of holdings, and what A carries."""
        player = self.log_in("A")
        return player.view.estate.places, {thing.id for thing in player.things}


@pytest.fixture
def estate(town, shared_redis):
    return Estate(town, shared_redis.url)


@pytest.mark.parametrize("damage", ["lost", "garbled"])
def test_a_claim_is_saved_again_from_its_flag(estate, damage):
    claims = estate.world.reader.claims()
    if damage == "lost":
        estate.world.redis.delete(estate.claim_key)
        assert estate.kinds() == {"holding"}
    else:
        estate.world.redis.hset(estate.claim_key, mapping={"account": "many", "rate": "bits"})
    estate.repair(write_off=damage == "garbled")
    assert estate.world.reader.claims() == claims


@pytest.mark.parametrize("is_met_first", [False, True])
def test_a_garrison_whose_flag_is_lost_goes_back_to_its_holder(estate, is_met_first):
    estate.stop()
    zone, part = part_of(*(at // CHUNK_SIDE for at in estate.place))
    estate.world.redis.hset(estate.world.key(f"zone:{zone}"), f"part:{part}", b"garbled")
    if is_met_first:
        estate.world.start("shard-1")
        estate.log_in("B")
    assert "holding" in estate.kinds()
    estate.repair(write_off=True)
    assert estate.come_back() == ([], {estate.posted})
    assert not estate.world.reader.claims()
    assert estate.world.play("e") and estate.view().estate.places == [estate.place]


def test_a_flag_forgets_a_garrison_whose_land_is_lost(estate):
    estate.stop()
    zone, part = part_of(*(at // CHUNK_SIDE for at in estate.at(2, 0)))
    estate.world.redis.hset(estate.world.key(f"zone:{zone}"), f"part:{part}", b"garbled")
    assert "holding" in estate.kinds()
    estate.repair(write_off=True)
    assert estate.come_back() == ([estate.place], set())
    assert [each.thing.id for each in estate.shown().management.garrison] == [estate.reserve]


@pytest.mark.parametrize("damage", [None, {"upkeep_left": float("nan")}, {"mech": -1}])
def test_a_flag_with_unreadable_notes_gives_everything_back(estate, damage):
    flags = estate.flags
    estate.log_out("A", "B")
    tenure = Tenure.decode(flags.notes(estate.flag))
    flags.set_notes(estate.flag, tenure.model_copy(update=damage).encode() if damage else b"\xc1")
    estate.world.run(200)
    assert estate.kinds() == {"holding"}
    estate.repair()
    assert estate.come_back() == ([], {estate.posted, estate.reserve})


def test_a_unit_that_its_flag_does_not_list_goes_back(estate):
    estate.edit_tenure(lambda tenure: tenure.garrison.pop(0))
    assert estate.kinds() == {"holding"}
    estate.repair()
    assert estate.come_back() == ([estate.place], {estate.posted})


def test_a_holding_that_its_mech_does_not_list_is_given_up_and_a_false_entry_goes(estate):
    """As when a mech has come back from a backup."""
    estate.set_list([(pack_place(*estate.place), 7)])
    assert [problem.kind for problem in estate.world.audit().problems] == ["holding"] * 2
    estate.repair()
    assert estate.come_back() == ([], {estate.posted, estate.reserve})


def test_a_holder_who_starts_again_with_a_new_mech_gets_the_garrison(estate):
    estate.log_out("A")
    estate.world.redis.hset(estate.world.key("player:1"), "record", b"garbled")
    estate.repair(write_off=True)
    assert estate.come_back() == ([], {estate.posted, estate.reserve})
    assert estate.kinds() == set() and not estate.world.reader.claims()


def test_a_parcel_whose_rule_has_failed_is_put_back(estate, monkeypatch, rule_failures):
    with monkeypatch.context() as patch:
        plant(patch, HoldingRules, "take_news", after=True)
        estate.world.do("A", "abandon", *estate.place)
    assert rule_failures() and estate.kinds() == {"holding", "ledger", "set_aside"}
    estate.repair()
    assert estate.come_back() == ([], {estate.posted, estate.reserve})


@pytest.mark.parametrize("is_met_first", [False, True])
def test_a_garbled_parcel_is_written_off_and_frees_its_place(estate, is_met_first):
    estate.log_out("A")
    estate.world.pass_time(7 * CONTENT.holdings.day_s)
    estate.world.redis.lset(estate.world.key("mailbox:1"), 0, b"garbled")
    if is_met_first:
        assert estate.come_back() == ([estate.place], set())
    assert "holding" in estate.kinds()
    estate.repair(write_off=True)
    assert estate.come_back() == ([], set())


def test_a_backup_keeps_holdings_clans_and_waiting_parcels(estate, tmp_path):
    world, settings = estate.world, Settings(redis=estate.url)
    world.give("A", credits=100_000)
    world.game_of("A").api.award(1, CONTENT.rules.level_xp[-1])
    for name, *action in [
        ("A", "found_clan", "The Millers", "MILL", 255),
        ("A", "invite_to_clan", "player-B"),
        ("B", "join_clan", "player-A"),
    ]:
        assert world.do(name, *action) == Outcome.DONE
    world.pass_time(60)
    lent = estate.station(UNIT, (2, 1), "B")
    estate.log_out("B")
    assert world.do("A", "relieve", estate.flag, lent) == Outcome.DONE
    before = world.audit().counts, world.reader.claims(), list(world.reader.mailboxes())
    assert all(before)
    for name in ("shard-1", "gateway-1", "gateway-2"):
        world.kill(name)

    assert back_up(settings, tmp_path / "backup", overwrite=False).sound
    world.redis.flushdb()
    restore(settings, tmp_path / "backup", overwrite=False)

    assert (world.audit().counts, world.reader.claims(), list(world.reader.mailboxes())) == before
    for name in ("shard-1", "gateway-1", "gateway-2"):
        world.start(name)
    friend = estate.log_in("B")
    assert (friend.view.clan.tag, [thing.id for thing in friend.things]) == ("MILL", [lent])
    assert estate.shown("B").stance == "friendly"
    world.pass_time(7 * CONTENT.holdings.day_s)
    assert estate.come_back()[1] >= {estate.posted, estate.reserve}
    assert not any(each["kind"] == Kind.HOSTILE for each in world.saved_entities().values())
