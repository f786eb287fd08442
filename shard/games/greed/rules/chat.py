"""Chat on every channel, which is best effort; and ignoring and reporting."""

import json
from collections import deque
from dataclasses import dataclass

from core_ext.engine.engine import CHUNK_SIDE
from core_ext.greed.core import GreedCore
from core_ext.greed.results import EntityInfo
from core_ext.greed.script_api import ScriptApi
from protocol.greed import NAME, Outcome, Verb
from protocol.greed.limits import MAX_IGNORED
from protocol.greed.notices import (
    ChannelChat,
    Chat,
    ClanInvitation,
    Ignored,
    Invitation,
    decode_notice,
    encode_notice,
)
from protocol.limits import VIEW_RADIUS
from shard.budget import SENT_BYTES_PER_UNIT
from shard.games.greed import limits
from shard.games.greed.messages import PlayerMessage, Said, SaidToWorld
from shard.games.greed.rules.clans import CLANS
from shard.games.greed.rules.commands import command
from shard.games.greed.rules.moderation import Moderation
from shard.games.greed.rules.parties import PARTIES
from shard.games.greed.rules.progress import digest_of_name
from shard.games.greed.rules.services import (
    Clock,
    Deferred,
    ForwardedNotice,
    Outbox,
    ProgressStore,
    Refusal,
    WorkMeter,
)
from shard.games.greed.rules.text import explain, read_name, read_name_and_text, read_text
from shard.grid.chunk_loader import ChunkLoader
from shard.grid.zone_ids import index_of, zone_at
from shard.tick_output import TickOutput
from shard.undo import UndoLog
from store.accounts import mailboxes
from store.accounts.moderation import AddReport
from store.accounts.online import send_to_shards
from store.errors import Refused
from store.world.commits import Message

EVERYONE = 0
WEEK_S = 7 * 86_400


@dataclass
class Chats:
    _core: GreedCore
    _api: ScriptApi
    _undo: UndoLog
    _output: TickOutput
    _progress: ProgressStore
    _outbox: Outbox
    _deferred: Deferred
    _clock: Clock
    _work: WorkMeter
    _moderation: Moderation
    _loader: ChunkLoader

    def __post_init__(self) -> None:
        self._history: deque[tuple[int, int, str]] = deque(maxlen=limits.MAX_REMEMBERED_LINES)
        """Each line's audience, the digest of its speaker's name, and its text.

        An audience is EVERYONE, an account, or the negative of a clan's number.
        """
        self._recent: dict[Said | SaidToWorld, None] = {}
        self._lines_said = 0

    @command(Verb.SAY, limits.SOCIAL_RATE)
    def say(self, mech: EntityInfo, raw: bytes) -> None:
        self._moderation.refuse_if_muted(mech)
        notice = encode_notice(Chat("local", mech.name, read_text(raw), tag=self._tag_of(mech)))
        said = Said(x=mech.x, y=mech.y, notice=notice, number=self._next_number())
        self.hear(said)
        reach = (-VIEW_RADIUS, VIEW_RADIUS)
        corners = [(mech.x + dx, mech.y + dy) for dx in reach for dy in reach]
        zones = [
            zone_at(x, y) for x, y in corners if self._core.is_in_world(x // CHUNK_SIDE, y // CHUNK_SIDE)
        ]
        for zone in dict.fromkeys(zones):
            if not self._loader.is_open(zone):
                self._output.changes.messages.append((zone, Message(0, said.encode())))

    @command(Verb.TELL_WORLD, limits.WORLD_CHAT_RATE)
    def tell_world(self, mech: EntityInfo, raw: bytes) -> None:
        self._moderation.refuse_if_muted(mech)
        notice = encode_notice(ChannelChat("world", mech.name, read_text(raw), tag=self._tag_of(mech)))

        def on_reply(reply: Refused | None) -> None:
            if reply is not None:
                self._outbox.inform(mech.account, "The world channel is busy. Say it again in a moment.")

        body = SaidToWorld(notice=notice, number=self._next_number()).encode()
        self._deferred.request(
            send_to_shards(NAME, body, self._clock.unix_s, limits.WORLD_CHAT_BURST), on_reply
        )

    def _tag_of(self, mech: EntityInfo) -> str | None:
        return self._progress.cached(mech.account).clan_tag or None

    def _next_number(self) -> int:
        self._lines_said += 1
        # The count starts again with the shard, and its neighbours remember the old ones.
        return (self._clock.unix_s << 20) + self._lines_said

    def hear(self, said: Said | SaidToWorld) -> None:
        # A shard that owns two of the zones in earshot is told twice.
        if said in self._recent:
            return
        # Read before it is passed on, since a client hangs up on a notice that it cannot read.
        if not isinstance(line := decode_notice(said.notice), Chat):
            raise ValueError("what was said is no line of chat")
        self._recent[said] = None
        if len(self._recent) > limits.MAX_REMEMBERED_LINES:
            del self._recent[next(iter(self._recent))]
        if isinstance(said, Said):
            listeners = self._api.viewers_of(said.x, said.y)
        else:
            listeners = [
                each for zone in self._loader.open_zones for each in self._core.players_in(index_of(zone))
            ]
        self._work.units += len(listeners) * (limits.LISTENER_WORK + len(said.notice) // SENT_BYTES_PER_UNIT)
        for account in listeners:
            if not self._progress.ignores(account, line.name):
                self._api.send_notice(account, said.notice)
        self._remember(EVERYONE, line)

    def _remember(self, audience: int, line: Chat) -> None:
        entry = audience, digest_of_name(line.name), line.text
        # A clan's line comes once for each member, and would soon push out all others.
        if audience >= EVERYONE or not self._history or self._history[-1] != entry:
            self._history.append(entry)
            self._undo.on_rollback(self._history.pop)

    @command(Verb.TELL_PARTY, limits.SOCIAL_RATE)
    def tell_party(self, mech: EntityInfo, raw: bytes) -> None:
        self._moderation.refuse_if_muted(mech)
        message = PlayerMessage(notice=encode_notice(Chat("party", mech.name, read_text(raw))))
        if not mech.party:
            raise Refusal(Outcome.NO_PARTY)
        self._deferred.request(PARTIES.send(mech.account, message.encode()), lambda _: None)

    @command(Verb.TELL_CLAN, limits.SOCIAL_RATE)
    def tell_clan(self, mech: EntityInfo, raw: bytes) -> None:
        self._moderation.refuse_if_muted(mech)
        message = PlayerMessage(notice=encode_notice(ChannelChat("clan", mech.name, read_text(raw))))
        if not mech.clan:
            raise Refusal(Outcome.NO_CLAN)
        self._work.units += limits.CLAN_WORK
        self._deferred.request(CLANS.send(mech.account, message.encode()), lambda _: None)

    @command(Verb.WHISPER, limits.SOCIAL_RATE)
    def whisper(self, mech: EntityInfo, raw: bytes) -> None:
        self._moderation.refuse_if_muted(mech)
        name, text = read_name_and_text(raw)

        def on_reply(reply: str | Refused) -> None:
            if isinstance(reply, Refused):
                self._outbox.inform(mech.account, explain(reply, name))
            else:
                self._outbox.notify(mech.account, Chat("private", mech.name, text, to=reply))

        message = PlayerMessage(notice=encode_notice(Chat("private", mech.name, text)))
        self._deferred.request(mailboxes.send_by_name(NAME, name, message.encode()), on_reply)

    def deliver(self, mech: EntityInfo, encoded: bytes) -> None:
        notice = decode_notice(encoded)
        if not isinstance(notice, ForwardedNotice):
            raise ValueError("the message holds a notice that is never posted")
        if isinstance(notice, Chat):
            self._remember(-mech.clan if notice.channel == "clan" and mech.clan else mech.account, notice)
        if not (
            isinstance(notice, Chat | Invitation | ClanInvitation)
            and self._progress.ignores(mech.account, notice.name)
        ):
            self._outbox.notify(mech.account, notice)

    @command(Verb.IGNORE)
    def ignore(self, mech: EntityInfo, is_ignored: int, raw: bytes) -> None:
        name, progress = read_name(raw).lower(), self._progress.load(mech)
        names = dict(zip(progress.ignored_digests, progress.ignored, strict=True))
        names.pop(digest_of_name(name), None)
        if is_ignored:
            names[digest_of_name(name)] = name
        progress.ignored_digests, progress.ignored = list(names), list(names.values())
        if len(progress.ignored) > MAX_IGNORED:
            raise Refusal(Outcome.LIST_FULL)
        self._progress.save(mech, progress)
        self._outbox.notify(mech.account, Ignored(progress.ignored))

    @command(Verb.REPORT, limits.REPORT_RATE)
    def report(self, mech: EntityInfo, raw: bytes) -> None:
        name, reason = read_name_and_text(raw)
        self._count_report(mech)
        about = digest_of_name(name)
        lines = [
            text
            for audience, speaker, text in self._history
            if speaker == about and audience in (EVERYONE, mech.account, -mech.clan)
        ]
        report = {"at": self._clock.unix_s, "by": mech.name, "about": name, "reason": reason}
        report["lines"] = lines[-limits.MAX_QUOTED_LINES :]
        self._output.changes.writes.append(AddReport(json.dumps(report).encode()))
        self._outbox.inform(mech.account, f"Your report about {name} has gone to the operators.")

    def _count_report(self, mech: EntityInfo) -> None:
        progress = self._progress.load(mech)
        recent = [at_s for at_s in progress.reported_s if abs(self._clock.unix_s - at_s) < WEEK_S]
        if len(recent) >= (most := limits.MAX_REPORTS_PER_WEEK):
            self._outbox.inform(mech.account, f"You have sent {most} reports in a week, and no more can go.")
            raise Refusal(Outcome.TOO_OFTEN)
        progress.reported_s = [*recent, self._clock.unix_s]
        self._progress.save(mech, progress)
