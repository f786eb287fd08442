"""Targets for what is read back from Redis. Damage is quarantined, or it can be played and saved again."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import msgpack

from core_ext.engine.replay import RecordError
from core_ext.greed.core import GreedCore
from loadtest.errors import Violation
from loadtest.memory_shard import StoredZone
from loadtest.verify.fuzz.case import FuzzCase
from loadtest.verify.fuzz.corpus import Corpus, Recording
from loadtest.verify.fuzz.drivers import PLAN, TICK_MS, Driver, GreedDriver, IslesDriver, isles_content
from loadtest.verify.fuzz.shard import FuzzedShard
from loadtest.verify.simulation.land import CORNER, corner_content
from shard.games.greed.game import Greed
from shard.games.greed.messages import decode
from shard.games.isles.game import Isles
from shard.grid import recovery
from shard.grid.inbox import UNREADABLE
from shard.grid.messages import Arrive
from shard.grid.zone_ids import index_of, zone_at
from shard.rooms.room import read_room
from store.accounts.logins import ENTRY_ZONE
from store.world.commits import Message

Damage = Callable[[StoredZone, FuzzCase], StoredZone]

# They meet at the corner. The bystander starts in the first.
ZONES = [zone_at(x, y) for x in (0, CORNER) for y in (0, CORNER)]
TRIES = 60
MESSAGES = 30
# The other cases play only with damage that was not noticed, which is the more dangerous.
REFUSED_SHARE = 0.3
PLAY_TICKS = 8
# Long enough for an Isles turn to be due, and for enemies to respawn.
TIME_JUMP_S = 130


def in_part(zone: StoredZone, case: FuzzCase) -> StoredZone:
    if not (stored := {part: data for part, data in zone.parts.items() if data}):
        return in_journal(zone, case)
    (part,) = case.random.choices(list(stored), list(map(len, stored.values())))
    return replace(zone, parts={**zone.parts, part: case.mutate(stored[part])})


def in_isles_part(zone: StoredZone, case: FuzzCase) -> StoredZone:
    part, data = case.random.choice([(part, data) for part, data in zone.parts.items() if data] or [(0, b"")])
    return replace(zone, parts={**zone.parts, part: case.mutate(data)})


def in_journal(zone: StoredZone, case: FuzzCase) -> StoredZone:
    journal = list(zone.journal or [b""])
    index = case.random.randrange(len(journal))
    journal[index] = case.mutate(journal[index])
    return replace(zone, journal=tuple(journal))


def in_head(zone: StoredZone, case: FuzzCase) -> StoredZone:
    return replace(zone, head=case.mutate(zone.head or b""))


def in_either(zone: StoredZone, case: FuzzCase) -> StoredZone:
    return case.random.choice((in_part, in_journal))(zone, case)


def _damaged(
    zone: StoredZone, case: FuzzCase, damage: Damage, is_readable: Callable[[StoredZone], bool]
) -> StoredZone:
    """Pile up the mutations that the parser lets through, and perhaps one that it does not."""
    refused = None
    for _ in range(case.random.randint(1, TRIES)):
        tried = damage(zone, case)
        if is_readable(tried):
            case.counts["accepted"] += 1
            zone = tried
        else:
            case.counts["refused"] += 1
            refused = tried
    return refused if refused and case.random.random() < REFUSED_SHARE else zone


def _play(shard: FuzzedShard) -> None:
    shard.run(PLAY_TICKS)
    shard.unix_s += TIME_JUMP_S
    shard.check_bystander()
    shard.run(PLAY_TICKS // 2)


# GREED


def _new_core() -> GreedCore:
    return GreedCore(PLAN.size, PLAN.seed, TICK_MS, corner_content())


def _read_back(scratch: GreedCore, into: GreedCore, name: str, zone: StoredZone) -> None:
    """Leaves the zone open in `into`. Raises RecordError at any damage."""
    into.open_zone(index_of(name), 0, 0)
    saved = zone.saved()
    recovered = recovery.recover(scratch, name, saved, zone.read(recovery.parts_to_recover(saved)))
    if recovered.faults:
        raise RecordError(recovered.faults[0])
    for part, records in recovered.parts.items():
        into.replay(index_of(name), records, 1 << part)


def _damaged_land(name: str, corpus: Corpus, case: FuzzCase, damage: Damage) -> dict[str, StoredZone]:
    zones, scratch, trial = corpus.greed.zones, _new_core(), _new_core()

    def is_readable(zone: StoredZone) -> bool:
        try:
            _read_back(scratch, trial, name, zone)
        except RecordError:
            return False
        finally:
            trial.close_zone(index_of(name))
        return True

    return zones | {name: _damaged(zones[name], case, damage, is_readable)}


def play_greed(shard: FuzzedShard) -> None:
    """Then what it has saved must read back as what it holds."""
    _play(shard)
    assert isinstance(shard.game, Greed)
    live, scratch, recovered = shard.game.core.entities(), _new_core(), _new_core()
    for name in shard.open_zones:
        if name != ENTRY_ZONE:
            try:
                _read_back(scratch, recovered, name, shard.zones[name])
            except RecordError as error:
                raise Violation(f"zone {name} was played, and now cannot be read: {error}") from error
    for key, saved in recovered.entities().items():
        if (held := live.get(key, {})) != saved:
            fields = [field for field in saved if held.get(field) != saved[field]]
            raise Violation(f"what is saved of entity {key} differs in {', '.join(fields[:5])}")


def own_land(damage: Damage, corpus: Corpus, case: FuzzCase) -> None:
    zones = _damaged_land(case.random.choice(ZONES), corpus, case, damage)
    play_greed(FuzzedShard(GreedDriver, zones, case.random))


def ghosts(corpus: Corpus, case: FuzzCase) -> None:
    name = case.random.choice(ZONES[1:])
    shard = FuzzedShard(
        GreedDriver, _damaged_land(name, corpus, case, in_either), case.random, foreign=[name]
    )
    shard.run(PLAY_TICKS)
    # Its owner saves it again. Until then, an entity in transit that needs that land rightly waits.
    shard.zones[name] = corpus.greed.zones[name]
    play_greed(shard)


def messages(corpus: Corpus, case: FuzzCase) -> None:
    play_greed(_with_messages(GreedDriver, corpus.greed, corpus.greed.messages, case))


def offline_records(corpus: Corpus, case: FuzzCase) -> None:
    """A mech lands only once, so most of the mutations go to the parser alone."""
    shard, scratch = FuzzedShard(GreedDriver, corpus.greed.zones, case.random), _new_core()
    for zone, message in corpus.greed.offline:
        body = message.body
        for _ in range(case.random.randint(1, TRIES)):
            tried = case.mutate(body)
            try:
                if isinstance(arrival := decode(tried), Arrive):
                    scratch.describe_record(arrival.record)
            except UNREADABLE:
                case.counts["refused"] += 1
            else:
                body = tried
        shard.post(zone, message._replace(body=tried if case.random.random() < REFUSED_SHARE else body))
    play_greed(shard)


def _with_messages(
    driver: type[Driver], recording: Recording, samples: list[tuple[str, Message]], case: FuzzCase
) -> FuzzedShard:
    shard = FuzzedShard(driver, recording.zones, case.random)
    shard.run(2)
    by_type = defaultdict(list)
    for zone, message in samples:
        if message.body:
            by_type[msgpack.unpackb(message.body)["type"]].append((zone, message))
    for _ in range(MESSAGES):
        zone, message = case.random.choice(case.random.choice(list(by_type.values())))
        # A player message has no zone of its own.
        shard.post(
            zone or case.random.choice(shard.open_zones), message._replace(body=case.mutate(message.body))
        )
    shard.run(1)
    case.counts["refused"] += len(shard.quarantined)
    return shard


# Isles


def isles_parts(corpus: Corpus, case: FuzzCase) -> None:
    zones = corpus.isles.zones
    sizes = [sum(len(data or b"") for data in zone.parts.values()) for zone in zones.values()]
    (name,) = case.random.choices(list(zones), sizes)

    def is_readable(zone: StoredZone) -> bool:
        return not read_room(Isles(isles_content()), name, zone.parts)[1]

    _play(
        FuzzedShard(IslesDriver, {name: _damaged(zones[name], case, in_isles_part, is_readable)}, case.random)
    )


def isles_messages(corpus: Corpus, case: FuzzCase) -> None:
    _play(_with_messages(IslesDriver, corpus.isles, corpus.isles.messages + corpus.isles.offline, case))
