"""Repairs a world, running or stopped, in rounds.

Each round works on a new snapshot, and takes the first step that has anything to do: the keys, then each
game's records and players, then the ledger. Every change is one script, so a repair may be cut off anywhere.
"""

import contextlib
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from shard.plugins.audit import Findings, Problem, check_store
from shard.plugins.base import GamePlugin
from shard.plugins.fixes import Fix, RepairContext
from store.accounts import admin_actions, moderation
from store.batches import batches
from store.client.connections import BlockingConnection
from store.errors import DamagedRecord, Refused, StoreError
from store.world import commits, crashes, identity, ownership, presence
from store.world.checks import repair
from store.world.checks.keys import find_defects, read_keys
from store.world.checks.records import check_game_records
from store.world.checks.repair import Defect
from store.world.commits import Changes
from store.world.ownership import Fence
from store.world.quarantine import Quarantined, Unquarantine
from store.world.reader import WorldReader

SHARD_ID = "repair"
MAX_ROUNDS = 12
# For a shard to save a zone again, which it does in its next tick.
SAVING_LIMIT_S = 5.0
SAVED_AT_ONCE = 16
POLL_S = 0.05
# Over the rounds, this outlasts the time after which a shard closes an idle zone.
IN_USE_WAIT_S = 2.0


def examine(copy: BlockingConnection, plugins: Iterable[GamePlugin]) -> Findings:
    """The audit of a whole world, in a Redis that nobody else uses."""
    found = Findings([Problem("unreadable", str(defect)) for defect in find_defects(copy)])
    by_name, stored = {plugin.name: plugin for plugin in plugins}, identity.peek(copy.client).games
    for game in dict.fromkeys([*by_name, *stored]):
        try:
            own = by_name[game].audit(copy) if game in by_name else None
            if own is None:
                found.unchecked += [game] if game in stored else []
                own = Findings(list(check_store(WorldReader(copy.client, game))))
        except StoreError as error:
            own = Findings([Problem("unreadable", str(error))])
        found.problems += own.problems
        found.counts |= {noun: found.counts.get(noun, 0) + count for noun, count in own.counts.items()}
    return found


def _is_rebuilt(item: Quarantined) -> bool:
    """Whether it is an account's or a player's key, which a repair replaces, so that nothing is lost."""
    return item.kind == "key" and item.data[0].split(b":")[-2:-1] in ([b"account"], [b"player"])


@dataclass
class Repair:
    live: BlockingConnection
    take_snapshot: Callable[[], AbstractContextManager[BlockingConnection]]
    plugins: Mapping[str, GamePlugin]
    settings: Any
    """Has every setting as an attribute."""
    backup: BlockingConnection | None = None
    write_off: bool = False
    done: list[str] = field(default_factory=list)
    in_use: set[str] = field(default_factory=set)
    """The zones that the last round had to leave, as a shard has them open."""
    _token: bytes = b""
    _has_lifted: bool = False
    _put_back: set[bytes] = field(default_factory=set)
    _saved_games: set[str] = field(default_factory=set)
    _saved_again: set[tuple[str, str]] = field(default_factory=set)

    def run(self) -> Findings:
        """Returns what is still wrong."""
        for rounds_left in reversed(range(MAX_ROUNDS)):
            if self.in_use:
                time.sleep(IN_USE_WAIT_S)
            # It cannot while the world's own key is damaged, which the first round repairs.
            with contextlib.suppress(StoreError):
                self._take_over()
                self._lift_suspensions()
            with self.take_snapshot() as copy:
                if not (rounds_left and self._round(copy)):
                    found = examine(copy, self.plugins.values())
                    break
        return found

    def _round(self, copy: BlockingConnection) -> bool:
        """Returns whether it has tried anything."""
        self.in_use.clear()
        if any(map(self._repair, self._key_defects(copy))):
            return True
        # Only if the world has lost its id, which takes a backup or a write-off.
        if not identity.peek(copy.client).id.isalnum():
            return False
        context = RepairContext(copy, self.settings, self.backup, self.write_off, frozenset(self._put_back))
        steps = (self._save_memory, self._fix_game, self._clear_players, self._clear_quarantine)
        has_tried = [any(step(game, context) for step in steps) for game in self.plugins]
        return any(has_tried)

    def _key_defects(self, copy: BlockingConnection) -> Iterator[Iterable[Defect]]:
        """Of each kind in turn. One is looked for only if there is nothing to do about those before it."""
        yield find_defects(copy, self.backup.client if self.backup else None)
        yield self._lost_settings(copy)
        yield (each for key in read_keys(copy.client) for each in check_game_records(key, self._saved_again))

    def _lost_settings(self, copy: BlockingConnection) -> Iterator[Defect]:
        if self.backup is None:
            return
        for game in self.plugins:
            try:
                copy.call(identity.find_game(game))
            except DamagedRecord:
                found, kept = (identity.peek(each.client).games.get(game) for each in (copy, self.backup))
                if kept and kept != found:
                    request = repair.rewrite_game_settings(game, found, kept)
                    yield Defect(f"how {game} was set up", "", request)

    def _repair(self, defects: Iterable[Defect]) -> bool:
        allowed = [
            (each, each.repair)
            for each in defects
            if each.repair and (not each.is_lossy or self._may_give_up(needs_write_off=each.needs_write_off))
        ]
        for defect, request in allowed:
            with contextlib.suppress(Refused):
                self.live.call(request)
                self.done.append(f"{defect.verb} {defect.what}")
        return bool(allowed)

    def _may_give_up(self, *, needs_write_off: bool) -> bool:
        return self.write_off or (self.backup is not None and not needs_write_off)

    def _take_over(self) -> None:
        """Before the snapshot, end the incarnations of any other repair, and of shards that are gone."""
        self.live.call(identity.open_world())  # which finishes a script's unfinished writes
        if not self._token:
            token = secrets.token_hex(8).encode()
            self.live.call(repair.set_repairer(token))
            self._token = token
        for game in self.plugins:
            running = self.live.call(presence.overview(game)).processes
            with self._as_shard(game, restarted=True) as fence:
                members = self.live.call(ownership.heartbeat(fence, {}, draining=True)).shards
                for incarnation, member in members.items():
                    if incarnation != fence.incarnation and not any(each.game == game for each in running):
                        with contextlib.suppress(Refused):
                            self.live.call(ownership.revoke(fence, incarnation, member.heartbeat))

    def _lift_suspensions(self) -> None:
        """Or what is put back would be quarantined again unseen. Once, since it may crash again."""
        for game in () if self._has_lifted else self.plugins:
            if self.live.call(crashes.forget(game)):
                self.done.append(f"lifted the suspensions of {game}")
        self._has_lifted = True

    def _save_memory(self, game: str, context: RepairContext) -> bool:
        """What the store has lost, a shard may still have. That must be neither written off nor copied."""
        if game in self._saved_games or self._problem_kinds(game, context) <= {"set_aside"}:
            return False
        owned = WorldReader(context.copy.client, game).owned_zones()
        zones = [zone for zone in owned if (game, zone) not in self._saved_again]
        if all(self._have_saved_again(game, some) for some in batches(zones, SAVED_AT_ONCE)):
            self._saved_games.add(game)
        return bool(zones)

    def _fix_game(self, game: str, context: RepairContext) -> bool:
        try:
            fixes = self.plugins[game].repair(context)
        except StoreError:
            return False  # The audit reports it.
        for fix in fixes:
            self._apply(game, fix, context.copy)
        return bool(fixes)

    def _apply(self, game: str, fix: Fix, copy: BlockingConnection) -> None:
        with contextlib.suppress(Refused), self._as_shard(game) as fence:
            if not isinstance(fix.changes, Changes):
                self.live.call(fix.changes)
                self.done.append(fix.text)
                return
            for zone, changes in fix.changes.zones.items():
                changes.release = True
                if not self._claim_unchanged(fence, zone, copy):
                    return
            self.live.call(commits.commit(fence, 1, fix.changes, 0))
            self.done.append(fix.text)
            self._put_back.update(
                each.stored for each in fix.changes.writes if isinstance(each, Unquarantine)
            )
            for account in fix.changes.locations:
                self._mute_again(game, account)

    def _claim_unchanged(self, fence: Fence, zone: str, copy: BlockingConnection) -> bool:
        try:
            saved = self.live.call(ownership.claim(fence, zone, as_of=2**53))
        except Refused:
            # Only once, since that starts the zone's time to become idle again.
            if (fence.game, zone) in self._saved_again:
                self.in_use.add(zone)
            else:
                self._have_saved_again(fence.game, [zone])
            return False
        expected, parts = WorldReader(copy.client, fence.game).zone(zone)
        is_same = (saved.head, saved.starts) == (expected.head, expected.starts)
        return is_same and self.live.call(ownership.read_parts(fence.game, zone, [*parts])) == parts

    def _have_saved_again(self, game: str, zones: list[str]) -> bool:
        """Their owners write all that they have in memory. Returns False if one has not."""
        owned = [zone for zone in zones if self.live.call(ownership.request_full_checkpoint(game, zone))]
        deadline = time.monotonic() + SAVING_LIMIT_S
        while waiting := repair.pending_checkpoints(self.live.client, game, owned):
            if time.monotonic() > deadline:
                self.in_use.update(waiting)
                return False
            time.sleep(POLL_S)
        self._saved_again.update((game, zone) for zone in owned)
        return True

    def _mute_again(self, game: str, account: int) -> None:
        """A game keeps a mute with its player, and the one that came back may be from before it."""
        if until_s := self.live.call(moderation.read_profile(account, int(time.time()))).muted_until_s:
            body = self.plugins[game].mute(self.live.call(admin_actions.next_number()), until_s)
            if body:
                self.live.call(admin_actions.mute(account, until_s, {game: body}))

    def _clear_players(self, game: str, context: RepairContext) -> bool:
        """Let in those whose records were damaged, once the game has found them where they are listed."""
        marked = WorldReader(context.copy.client, game).marked_players()
        if not marked or "location" in self._problem_kinds(game, context):
            return False
        for account, is_offline in marked.items():
            request = repair.unmark_player(game, account, is_offline)
            self._repair([Defect(f"the player of account {account}", "", request)])
        return True

    def _clear_quarantine(self, game: str, context: RepairContext) -> bool:
        """Last of all, since what is quarantined may be all that is left of a player."""
        items = WorldReader(context.copy.client, game).quarantined_as_stored()
        if not items or self._problem_kinds(game, context) - {"set_aside"}:
            return False
        # A zone that its game has not cleared holds a match, which another backup may have.
        cleared = [
            (stored, item)
            for stored, item in items
            if _is_rebuilt(item) or self._may_give_up(needs_write_off=item.kind == "zone" or item.is_intact)
        ]
        if any(item.kind == "key" for _, item in cleared) and find_defects(context.copy):
            return False
        for stored, item in cleared:
            verb = "cleared" if _is_rebuilt(item) else "wrote off"
            fix = Fix(f"{verb} {item.describe()}", Changes(writes=[Unquarantine(stored)]))
            self._apply(game, fix, context.copy)
            if item.kind == "key":
                self.live.call(repair.delete_quarantined_key(context.copy.client, item.data[0]))
        return bool(cleared)

    def _problem_kinds(self, game: str, context: RepairContext) -> set[str]:
        try:
            return {each.kind for each in (self.plugins[game].audit(context.copy) or Findings()).problems}
        except StoreError:
            return {"location"}

    @contextlib.contextmanager
    def _as_shard(self, game: str, *, restarted: bool = False) -> Iterator[Fence]:
        call = self.live.call
        epoch = call(identity.open_world()).epoch
        fence = call(ownership.register(game, epoch, SHARD_ID, "", secrets.token_hex(8), restarted=restarted))
        try:
            call(ownership.heartbeat(fence, {}, draining=True))
            if not repair.is_repairer(self.live.client, self._token):
                raise StoreError("another 'tessera repair' has taken over")
            yield fence
        finally:
            call(ownership.retire(fence))
