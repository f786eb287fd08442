"""Zones share their shard's journal. Each must read back its own sections, and none is left over."""

from collections import defaultdict
from random import Random

import pytest

from store.checksums import Corrupt, correct, flips, place_in_zone
from store.keys import KEY_PREFIX
from store.limits import JOURNAL_PAGE
from store.world import ownership
from store.world.commits import Checkpoint
from store.world.journals import GAP, Entry, Journal, pack_entry
from tests.support.scripted_store import GAME, ScriptedStore, commit_of

ZONES = ("north", "east", "south", "west")


@pytest.fixture
def store(redis_server):
    return ScriptedStore(redis_server)


def key(name):
    return f"{KEY_PREFIX}game:{GAME}:{name}"


def first(section):
    return {"section": section, "starts_journal": True}


def read_by_pages(store, fence, name):
    journal = Journal()
    while True:
        entries, last_id = store.call(ownership.read_journal(fence, name, journal.end))
        journal.add(entries, last_id)
        if not entries:
            return journal


@pytest.mark.parametrize("seed", range(5))
def test_through_crashes_and_checkpoints_each_zone_keeps_just_what_it_has_not_saved(store, seed):
    rng, unsaved, needs = Random(seed), defaultdict(list), defaultdict(set)
    for _ in range(6):
        fence, starts = store.register("a", *ZONES, restarted=True), {}
        for sequence in range(1, rng.randint(2, 12)):
            zones = {zone: {"section": rng.randbytes(5)} for zone in rng.sample(ZONES, rng.randint(0, 3))}
            for zone, fields in zones.items():
                fields["starts_journal"] = starts.setdefault(zone, sequence) == sequence
                unsaved[zone].append(fields["section"])
                needs[zone].add(fence.incarnation)
            for zone in (zone for zone in ZONES if rng.random() < 0.12):
                zones.setdefault(zone, {})["checkpoint"] = Checkpoint(b"head", {})
                starts.pop(zone, None)
                unsaved[zone], needs[zone] = [], set()
            keep_from = min(starts.values(), default=None)
            assert not store.commit(fence, sequence, keep_from=keep_from, **zones)

            assert [store.reader.zone(zone)[0].sections for zone in ZONES] == [
                unsaved[zone] for zone in ZONES
            ]
            for kind in ("journal", "journal-zones"):
                kept = {name.decode() for name in store.redis.keys(key(f"{kind}:*"))}
                assert kept == {key(f"{kind}:{name}") for name in set().union(*needs.values())}
            entries = store.redis.xlen(key(f"journal:{fence.incarnation}"))
            assert entries == (sequence + 1 - keep_from if keep_from else 0)


@pytest.mark.parametrize("lost", [None, 1, JOURNAL_PAGE + 1, 2 * JOURNAL_PAGE + 3])
def test_a_journal_is_read_by_pages_and_any_lost_entry_shows(store, lost):
    fence, last = store.register("a", "west"), 2 * JOURNAL_PAGE + 3
    for sequence in range(1, last + 1):
        section = {"section": b"%d" % sequence, "starts_journal": sequence == 1}
        store.commit(fence, sequence, keep_from=1, west=section)
    if lost:
        store.redis.xdel(key(f"journal:{fence.incarnation}"), f"0-{lost}")
    expected = [GAP if each == lost else b"%d" % each for each in range(1, last + 1)]
    assert read_by_pages(store, fence, fence.incarnation).sections_of("west", 1) == expected
    assert store.reader.zone("west")[0].sections == expected
    assert store.commit(fence, last + 1, keep_from=1) == bool(lost)


def test_a_claim_of_a_zone_that_a_live_shard_still_writes_ends_that_shard(store):
    old = store.register("a", "west")
    store.commit(old, 1, keep_from=1, west=first(b"one"))
    store.redis.hdel(key("owners"), "west")
    store.register("b", "west")
    assert store.refusal_of(commit_of(old, 2, keep_from=1, west={"section": b"two"})) == "fenced"


def test_damage_to_one_section_spoils_no_other():
    *start, records = pack_entry({"west": b"ours", "east": b"theirs"})
    entry = Entry([*start, b"junk" + records[4:]])
    assert isinstance(entry.section_of("west"), Corrupt)
    assert (type(entry.section_of("east")), entry.section_of("east")) == (bytes, b"theirs")
    assert entry.section_of("north") is None


def test_any_one_flipped_bit_is_noticed_and_can_be_corrected():
    sections = {"west": b"ours", "east": b"theirs"}
    fields = pack_entry(sections)
    for at in (1, 3):
        for flipped in flips(fields[at]):
            entry = Entry([*fields[:at], flipped, *fields[at + 1 :]])
            found = {zone: entry.section_of(zone) for zone in sections}
            damaged = {zone: data for zone, data in found.items() if isinstance(data, Corrupt)}
            corrected = {
                zone: correct(data, place_in_zone(zone, "journal")) for zone, data in damaged.items()
            }
            assert damaged and found | corrected == sections
