"""A `ScriptedStore` with one shard and a few accounts, for what is written with a tick."""

from itertools import count

from store.accounts import deletion, logins
from store.accounts.deletion import DeletionPolicy
from store.client.connections import BlockingConnection
from store.keys import ENTRY_ZONE
from store.world.checks.keys import find_defects
from store.world.claims import SaveClaim
from store.world.commits import Changes, Location, Message
from tests.support.scripted_store import GAME, ScriptedStore, commit_of

POLICIES = [DeletionPolicy(GAME, True, b"log out", b"deleted")]
END_S = 1000


def claim(id_, account, rate=1, *, at_s=0, scores_from_s=0, due_s=END_S, end_s=END_S):
    return SaveClaim(id_, "west", account, rate, scores_from_s, end_s, due_s, b"due %d" % id_, at_s)


class ClaimWorld(ScriptedStore):
    """Ada, Bob and Cyd are accounts 1 to 3, and offline."""

    def __init__(self, server):
        super().__init__(server)
        self._url = server.url
        self.fence, self._sequence = self.register("a", "west", ENTRY_ZONE), count(1)
        for account, name in enumerate(("Ada", "Bob", "Cyd"), 1):
            self.call(logins.log_in(GAME, name, name, new_name=name))
            self.write(locations={account: Location("west", name.encode())})
        self.take(ENTRY_ZONE)

    def write(self, *writes, locations=None, **zones):
        changes = Changes(writes=[*writes], locations=locations or {})
        self.call(commit_of(self.fence, next(self._sequence), changes, **zones))

    def defects(self):
        return find_defects(BlockingConnection(self._url))

    def take(self, zone):
        inbox = self.poll(self.fence).inboxes.get(zone, [])
        if inbox:
            self.write(**{zone: {"consumed": inbox[-1][0]}})
        return [message for _, message in inbox]

    def delete(self, account):
        """Returns what the entry zone was sent, by pass."""
        self.call(deletion.start([account], POLICIES))
        passes: list[list[Message]] = []
        while self.call(deletion.finish(POLICIES)):
            passes.append(self.take(ENTRY_ZONE))
            self.write(locations={each.account: None for each in passes[-1] if each.account})
        assert not self.call(deletion.still_deleting([account]))
        return passes
