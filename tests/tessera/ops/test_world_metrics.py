"""World-wide metrics and targets, from a real Redis that is written to as shards would."""

import contextlib
import json
import random
import secrets

import pytest

from protocol.isles import Card
from shard.games.isles import metrics as isles_metrics
from shard.games.isles.records import StoredCard
from store import limits
from store.client.connections import BlockingConnection
from store.world import identity, ownership, presence
from store.world.commits import Changes, Message, commit
from store.world.listings import ListingChange
from store.world.presence import Process
from store.world.quarantine import Quarantined
from tessera.ops.targets import list_targets
from tessera.ops.world_metrics import WorldMetrics
from tessera.settings import Settings
from tests.support.wait import wait_until

LONG_MS = 600_000


@pytest.fixture
def store(redis_server):
    with contextlib.closing(BlockingConnection(redis_server.url)) as connection:
        connection.call(identity.create(secrets.token_bytes))
        yield connection


def join(store, game, shard_id, lifetime_ms=LONG_MS):
    epoch = store.call(identity.open_world()).epoch
    store.call(presence.announce(Process("shard", shard_id, 1, None, game), lifetime_ms))
    return store.call(ownership.register(game, epoch, shard_id, "here:1", shard_id, restarted=True))


def scrape(collector):
    samples = (sample for family in collector.collect() for sample in family.samples)
    return {":".join([name.removeprefix("tessera_"), *labels.values()]): n for name, labels, n, *_ in samples}


def test_zones_are_counted_over_several_pages(store):
    rng = random.Random(7)
    fence = join(store, "greed", "alive")
    zones = [f"{x},0" for x in range(3 * limits.CENSUS_PAGE)]
    for zone in zones:
        store.call(ownership.claim(fence, zone, 0))
    changed = rng.sample(zones, 50)
    for sequence in (1, 2, 3):
        changes = Changes(ledger={"credits.created": 10, "units.destroyed": 1})
        for zone in changed:
            changes.sections[zone] = b"section"
            changes.zones[zone].starts_journal = sequence == 1
        changes.messages += [(zone, Message(1, b"body")) for zone in ("0,0", "0,9")]
        changes.quarantined.append(Quarantined("0,0", "a message", "damaged", []))
        store.call(commit(fence, sequence, changes, players=5, keep_from=1))

    expected = {
        "world_players:greed": 5,
        "world_zones:greed": len(zones),
        "world_zones:isles": 0,
        "world_ownerless_zones:greed": 1,
        "world_journal_entries:greed": 3,
        "world_longest_journal_entries:greed": 3,
        "world_inbox_messages:greed": 6,
        "world_set_aside_records:greed": 3,
        "ledger_created_total:credits": 30,
        "ledger_created_total:units": 0,
        "ledger_destroyed_total:units": 3,
    }
    assert scrape(WorldMetrics(store, Settings().plugins)).items() >= expected.items()


def test_zones_are_ownerless_when_their_only_shard_has_vanished_or_their_alarm_has_rung(store):
    fence = join(store, "isles", "dead", lifetime_ms=0)
    changes = Changes()
    for zone in ("held", "due", "later"):
        store.call(ownership.claim(fence, zone, 0))
    for zone, alarm_s in (("due", 1), ("later", 2**40)):
        changes.zones[zone].alarm_s, changes.zones[zone].release = alarm_s, True
    store.call(commit(fence, 1, changes, players=5, keep_from=1))

    expected = {"world_players:isles": 0, "world_zones:isles": 0, "world_ownerless_zones:isles": 2}
    assert scrape(WorldMetrics(store, Settings().plugins)).items() >= expected.items()


def test_a_game_that_is_left_out_has_no_ownerless_zones_to_alert_on(store):
    store.call(ownership.claim(join(store, "isles", "stopped", lifetime_ms=0), "held", 0))
    assert scrape(WorldMetrics(store, Settings().plugins))["world_ownerless_zones:isles"] == 1
    found = scrape(WorldMetrics(store, Settings(games="greed").plugins))
    assert found["world_ownerless_zones:greed"] == 0
    assert [name for name in found if name.endswith(":isles")] == []


def card(state):
    empty = {"id": "", "title": "", "names": [], "waiting_for": [], "is_your_turn": False, "result": None}
    shown = Card(state=state, free_seats=0, turn=0, turn_s=0, seconds_left=0, **empty)
    return StoredCard(card=shown, deadline_s=0, awaited=[], outs=[], winner=None).encode()


def test_many_matches_are_counted_over_several_scrapes_and_never_shown_in_part(store, monkeypatch):
    monkeypatch.setattr(isles_metrics, "PAGES_PER_SCRAPE", 1)
    cards = [card("over")] * 3 * limits.CENSUS_PAGE + [card("playing")] * 7 + [b"\xc1damaged"]
    changes = Changes(
        writes=[ListingChange(str(n), each, [], [], False, False) for n, each in enumerate(cards)]
    )
    store.call(commit(join(store, "isles", "alive"), 1, changes, players=0))
    collector = WorldMetrics(store, Settings().plugins)

    scrapes = [scrape(collector) for _ in range(12)]

    counts = [tuple(each.get(f"isles_matches:{state}") for state in ("over", "playing")) for each in scrapes]
    assert list(dict.fromkeys(counts)) == [(None, None), (3 * limits.CENSUS_PAGE, 7)]


def test_memory_is_given_with_its_limit_and_nothing_is_given_without_redis(store, redis_server):
    collector = WorldMetrics(store, Settings().plugins)
    assert scrape(collector)["redis_memory_limit_bytes"] == 0
    store.client.config_set("maxmemory", 10**8)
    found = scrape(collector)
    assert 0 < found["redis_memory_used_bytes"] < found["redis_memory_limit_bytes"] == 10**8
    assert found["redis_up"] == 1

    redis_server.kill()

    assert scrape(collector) == {"redis_up": 0}


def test_a_target_that_vanishes_stays_listed_unless_it_withdrew_or_lost_its_port(store):
    def process(name, port):
        return Process("shard", name, 1, f"http://[::1]:{port}/metrics", "greed")

    store.call(presence.announce(process("running", 1), LONG_MS))
    for name, port in (("killed", 2), ("stopped", 3), ("succeeded", 1)):
        store.call(presence.announce(process(name, port), lifetime_ms=1))
    store.call(presence.withdraw(process("stopped", 3)))

    overview = wait_until(
        lambda: len((found := store.call(presence.overview("greed"))).processes) == 1 and found
    )

    assert json.loads(list_targets(overview)) == [
        {"targets": [address], "labels": {"instance": name, "id": name, "role": "shard", "game": "greed"}}
        for name, address in (("killed", "[::1]:2"), ("running", "[::1]:1"))
    ]


def test_a_bug_in_one_games_metrics_hides_no_others(store, monkeypatch, caplog):
    monkeypatch.setattr(isles_metrics.MatchCount, "collect", lambda _: {}["bug"])
    assert (
        scrape(WorldMetrics(store, Settings().plugins)).items()
        >= {"redis_up": 1, "ledger_created_total:units": 0}.items()
    )
    assert "metrics of isles" in caplog.text
