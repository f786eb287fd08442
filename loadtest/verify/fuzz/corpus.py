"""Real traffic and records, made by playing each game for a few simulated seconds."""

from dataclasses import dataclass, field
from functools import cached_property
from random import Random
from typing import Any

import msgpack

from loadtest.memory_shard import StoredZone
from loadtest.verify.fuzz.cluster import FuzzedCluster
from loadtest.verify.fuzz.drivers import Driver, GreedDriver, IslesDriver
from loadtest.verify.simulation.land import DAY_S, SEASON_DAYS
from store.checksums import SEAL_BYTES
from store.client.connections import BlockingConnection
from store.client.requests import Request
from store.world.commits import Message
from store.world.reader import WorldReader

PLAYERS = 6
LEAVERS = 2


@dataclass
class Recording:
    packets: list[bytes] = field(default_factory=list)
    """From clients."""
    messages: list[tuple[str, Message]] = field(default_factory=list)
    offline: list[tuple[str, Message]] = field(default_factory=list)
    zones: dict[str, StoredZone] = field(default_factory=dict)

    def note_packet(self, packet: bytes) -> bytes:
        self.packets.append(packet)
        return packet

    def note_request(self, request: Request[Any], _: object) -> None:
        if request.name == "commit":
            commit = msgpack.unpackb(request.argument, raw=True)
            for zone, account, newcomer, body in commit[b"messages"]:
                self.messages.append(
                    (zone.decode(), Message(int(account), body[:-SEAL_BYTES], newcomer.decode()))
                )
            for _, account, body, _ in (each for each in commit[b"writes"] if each[0] == b"send_to_player"):
                self.messages.append(("", Message(int(account), body[:-SEAL_BYTES])))


class Corpus:
    """Each game is recorded when it is first needed. The same seed gives the same bytes."""

    def __init__(self, connection: BlockingConnection, seed: int) -> None:
        self.connection = connection
        self._seed = seed

    @cached_property
    def greed(self) -> Recording:
        # Borders between shards are what messages are for.
        return self._record(GreedDriver, shards=3, play_ms=6500)

    @cached_property
    def isles(self) -> Recording:
        return self._record(IslesDriver, shards=1, play_ms=3000)

    def _record(self, driver: type[Driver], shards: int, play_ms: int) -> Recording:
        made = Recording()
        cluster = FuzzedCluster(self.connection, driver, Random(self._seed), shards)
        cluster.database.on_run = made.note_request
        for player in cluster.start_players(PLAYERS):
            player.alter_packet = made.note_packet
        cluster.timeline.run_for(play_ms)
        for player in [each for each in cluster.players if each.is_playing][:LEAVERS]:
            player.leave()
        cluster.timeline.run_for(500)
        reader = WorldReader(self.connection.client, driver.game)
        made.zones = {zone: StoredZone.of(saved, parts) for zone, saved, parts in reader.zones()}
        for account, location in reader.locations().items():
            if location.record:
                made.offline.append((location.zone, Message(account, location.record)))
        # What a season's end sends.
        cluster.timeline.skipped_s += DAY_S * SEASON_DAYS
        cluster.timeline.run_for(500)
        return made
