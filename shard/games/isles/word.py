"""The operators' word to players: announcements and mutes. It follows a player who has moved on."""

from protocol import isles
from shard.games.isles.records import Guest, Post
from shard.games.isles.viewers import Viewer
from store.accounts.admin_actions import tell_of_mute
from store.accounts.mailboxes import SendToPlayer
from store.world.commits import Changes

# A letter queues behind its player's own arrival, so only a guest who is lost could outrun it this often.
MAX_HOPS = 100


class Word:
    def __init__(self) -> None:
        self._waiting: list[tuple[int, Post]] = []

    def keep(self, account: int, post: Post) -> None:
        self._waiting.append((account, post))

    def mute(self, guest: Guest, post: Post, now_s: int) -> None:
        if post.number <= guest.mute_number:
            return
        if max(guest.muted_until_s, post.time_s) > now_s:
            self.keep(guest.account, Post(type="info", text=tell_of_mute(post.time_s, now_s)))
        guest.mute_number, guest.muted_until_s = post.number, post.time_s

    def take_waiting(self) -> list[tuple[int, Post]]:
        waiting, self._waiting = self._waiting, []
        return waiting

    def pass_on(
        self, account: int, post: Post, viewer: Viewer | None, is_here: bool, changes: Changes
    ) -> None:
        """A line for a guest who is not attached waits until they are."""
        if post.type == "info" and viewer:
            viewer.notices.append(isles.Info(text=post.text))
        elif post.type == "info" and is_here:
            self.keep(account, post)
        elif post.hops < MAX_HOPS:
            body = post.model_copy(update={"hops": post.hops + 1}).encode()
            changes.writes.append(SendToPlayer(account, body, post.type == "mute"))
