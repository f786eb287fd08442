"""A new world in a real Redis, for calling the store's scripts one at a time."""

from itertools import count
from random import Random

from store.client.connections import BlockingConnection
from store.errors import Refused
from store.world import commits, identity, ownership, tick_input
from store.world.commits import Changes, ZoneChanges
from store.world.reader import WorldReader

GAME = "game"
READS = {
    b"string": ("GET",),
    b"hash": ("HGETALL",),
    b"set": ("SMEMBERS",),
    b"zset": ("ZSCAN", 0),
    b"list": ("LRANGE", 0, -1),
    b"stream": ("XRANGE", "-", "+"),
}


class ScriptedStore:
    def __init__(self, redis_server):
        connection = BlockingConnection(redis_server.url)
        self.call = connection.call
        self.redis = connection.client
        self._random_bytes = Random(1).randbytes
        self._nonces = count()
        self.call(identity.create(self._random_bytes))
        self.meet_server("first")
        self.call(identity.open_game(GAME, b"{}"))

    @property
    def reader(self):
        return WorldReader(self.redis, GAME)

    def meet_server(self, server):
        self.call(identity.check_server(server, self._random_bytes))

    def register(self, shard_id, *zones, restarted=False):
        epoch, nonce = self.call(identity.open_world()).epoch, str(next(self._nonces))
        fence = self.call(ownership.register(GAME, epoch, shard_id, "address", nonce, restarted=restarted))
        for zone in zones:
            self.claim(fence, zone)
        return fence

    def poll(self, fence, feed_position=0):
        return self.call(tick_input.poll(fence, feed_position, []))

    def claim(self, fence, zone):
        return self.call(ownership.claim(fence, zone, self.poll(fence).as_of))

    def commit(self, fence, sequence, **zones):
        return self.call(commit_of(fence, sequence, **zones))

    def contents(self):
        """Every key's items, and whether it expires."""
        found = {}
        for key in self.redis.keys("*"):
            command, *options = READS[self.redis.type(key)]
            found[key] = self.redis.execute_command(command, key, *options), self.redis.ttl(key) > 0
        return found

    def save(self):
        """Returns a function that brings this moment back."""
        saved = [(key, max(0, self.redis.pttl(key)), self.redis.dump(key)) for key in self.redis.keys("*")]

        def go_back():
            pipeline = self.redis.pipeline().flushall()
            for each in saved:
                pipeline.restore(*each)
            pipeline.execute()

        return go_back

    def refusal_of(self, request):
        """Why a request is refused, which must change nothing."""
        before = self.contents()
        try:
            self.call(request)
        except Refused as refusal:
            assert self.contents() == before
            return refusal.reason
        return None


def commit_of(fence, sequence, changes=None, keep_from=None, **zones):
    """Each zone is given the fields of its `ZoneChanges`, and perhaps its `section`."""
    changes = changes or Changes()
    changes.sections |= {zone: fields["section"] for zone, fields in zones.items() if "section" in fields}
    for zone, fields in zones.items():
        if others := {name: value for name, value in fields.items() if name != "section"}:
            changes.zones[zone] = ZoneChanges(**others)
    return commits.commit(fence, sequence, changes, 0, keep_from)
