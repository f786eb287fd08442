"""Local, party and private chat, which is best effort; and ignoring and reporting."""

import json
from collections import deque

from core_ext.engine.engine import CHUNK_SIDE
from protocol.greed import MAX_CHAT_CHARACTERS, MAX_IGNORED, MAX_PARTY, NAME, Outcome
from protocol.greed.notices import Chat, Ignored, Invitation, decode_notice, encode_notice
from protocol.limits import MAX_NAME_CHARACTERS, VIEW_RADIUS
from protocol.text import fault_in
from shard.budget import SENT_BYTES_PER_UNIT
from shard.games.greed.messages import PlayerMessage, Said
from shard.games.greed.rules.context import EntitySnapshot, Refusal, RuleContext, Tidings
from shard.games.greed.rules.moderation import remind_of_mute
from shard.games.greed.rules.progress import digest_of_name
from shard.games.greed.work import LISTENER_WORK
from shard.grid.zone_ids import zone_at
from store.accounts import mailboxes
from store.accounts.groups import Groups
from store.accounts.moderation import AddReport
from store.errors import Refused
from store.world.commits import Message

PARTIES = Groups(NAME, MAX_PARTY, invitation_ms=300_000)
# A report quotes the last few of the lines that this shard remembers.
REMEMBERED_LINES = 2048
QUOTED_LINES = 10
EVERYONE = 0
# The store keeps the latest 10,000 reports, which one player would then need seven years to replace.
REPORTS_PER_WEEK = 25
WEEK_S = 7 * 86_400

APOLOGIES = {
    "unknown_player": "There is no player called {}.",
    "offline": "{} is not online.",
    "not_invited": "{} has not invited you, or did so too long ago.",
    "group_full": "The party is full.",
    "same_group": "You are in one party with {} already.",
}


def read_text(raw: bytes, longest: int = MAX_CHAT_CHARACTERS) -> str:
    try:
        text = raw.decode().strip(" ")
    except UnicodeDecodeError:
        raise Refusal(Outcome.BAD_TEXT) from None
    if fault_in(text, longest):
        raise Refusal(Outcome.BAD_TEXT)
    return text


def read_name(raw: bytes) -> str:
    return read_text(raw, MAX_NAME_CHARACTERS)


def _read_addressed(raw: bytes) -> tuple[str, str]:
    name, _, text = raw.partition(b"\n")
    return read_name(name), read_text(text)


def apologise(table: RuleContext, account: int, answer: Refused, name: str = "") -> None:
    table.inform(account, APOLOGIES.get(answer.reason, "That did not work.").format(name))


class Chats:
    def __init__(self, table: RuleContext) -> None:
        self._table = table
        self._heard: deque[tuple[int, int, str]] = deque(maxlen=REMEMBERED_LINES)
        """Each line's audience, the digest of its speaker's name, and its text."""
        self._lately_said: dict[Said, None] = {}
        self._lines_said = 0

    def _check_voice(self, mech: EntitySnapshot) -> None:
        if remind_of_mute(self._table, mech):
            raise Refusal(Outcome.MUTED)

    def say(self, mech: EntitySnapshot, raw: bytes) -> None:
        self._check_voice(mech)
        table = self._table
        notice = encode_notice(Chat("local", mech.name, read_text(raw)))
        self._lines_said += 1
        # The count starts again with the shard, and its neighbours remember the old ones.
        said = Said(x=mech.x, y=mech.y, notice=notice, number=(table.unix_s << 20) + self._lines_said)
        self.hear(said)
        reach = (-VIEW_RADIUS, VIEW_RADIUS)
        corners = [(mech.x + dx, mech.y + dy) for dx in reach for dy in reach]
        zones = [
            zone_at(x, y) for x, y in corners if table.core.is_in_world(x // CHUNK_SIDE, y // CHUNK_SIDE)
        ]
        for zone in dict.fromkeys(zones):
            if not table.is_ours(zone):
                table.changes.messages.append((zone, Message(0, said.encode())))

    def hear(self, said: Said) -> None:
        # A shard that owns two of the zones in earshot is told twice.
        if said in self._lately_said:
            return
        # Read before it is passed on, since a client hangs up on a notice that it cannot read.
        if not isinstance(line := decode_notice(said.notice), Chat):
            raise ValueError("what was said is no line of chat")
        self._lately_said[said] = None
        if len(self._lately_said) > REMEMBERED_LINES:
            del self._lately_said[next(iter(self._lately_said))]
        dealings = self._table.dealings
        listeners = dealings.onlookers(said.x, said.y)
        self._table.work += len(listeners) * (LISTENER_WORK + len(said.notice) // SENT_BYTES_PER_UNIT)
        for account in listeners:
            if not self._table.ignores(account, line.name):
                dealings.tell(account, said.notice)
        self._remember(EVERYONE, line)

    def _remember(self, audience: int, line: Chat) -> None:
        self._heard.append((audience, digest_of_name(line.name), line.text))
        self._table.undo.on_rollback(self._heard.pop)

    def tell_party(self, mech: EntitySnapshot, raw: bytes) -> None:
        self._check_voice(mech)
        letter = PlayerMessage(notice=encode_notice(Chat("party", mech.name, read_text(raw))))
        if not mech.party:
            raise Refusal(Outcome.NO_PARTY)
        self._table.ask(PARTIES.send(mech.account, letter.encode()), lambda _: None)

    def whisper(self, mech: EntitySnapshot, raw: bytes) -> None:
        self._check_voice(mech)
        name, text = _read_addressed(raw)

        def echo(answer: str | Refused) -> None:
            if isinstance(answer, Refused):
                apologise(self._table, mech.account, answer, name)
            else:
                self._table.tell(mech.account, Chat("private", mech.name, text, to=answer))

        letter = PlayerMessage(notice=encode_notice(Chat("private", mech.name, text)))
        self._table.ask(mailboxes.send_by_name(NAME, name, letter.encode()), echo)

    def deliver(self, mech: EntitySnapshot, encoded: bytes) -> None:
        notice = decode_notice(encoded)
        if not isinstance(notice, Tidings):
            raise ValueError("the letter holds a notice that is never posted")
        if isinstance(notice, Chat):
            self._remember(mech.account, notice)
        if not (isinstance(notice, Chat | Invitation) and self._table.ignores(mech.account, notice.name)):
            self._table.tell(mech.account, notice)

    def ignore(self, mech: EntitySnapshot, is_ignored: int, raw: bytes) -> None:
        name, progress = read_name(raw).lower(), self._table.progress(mech)
        names = dict(zip(progress.ignored_digests, progress.ignored, strict=True))
        names.pop(digest_of_name(name), None)
        if is_ignored:
            names[digest_of_name(name)] = name
        progress.ignored_digests, progress.ignored = list(names), list(names.values())
        if len(progress.ignored) > MAX_IGNORED:
            raise Refusal(Outcome.LIST_FULL)
        self._table.save(mech, progress)
        self._table.tell(mech.account, Ignored(progress.ignored))

    def report(self, mech: EntitySnapshot, raw: bytes) -> None:
        name, reason = _read_addressed(raw)
        self._count_report(mech)
        about = digest_of_name(name)
        lines = [
            text
            for audience, speaker, text in self._heard
            if speaker == about and audience in (EVERYONE, mech.account)
        ]
        report = {"at": self._table.unix_s, "by": mech.name, "about": name, "reason": reason}
        self._table.changes.writes.append(
            AddReport(json.dumps(report | {"lines": lines[-QUOTED_LINES:]}).encode())
        )
        self._table.inform(mech.account, f"Your report about {name} has gone to the operators.")

    def _count_report(self, mech: EntitySnapshot) -> None:
        table, progress = self._table, self._table.progress(mech)
        recent = [at_s for at_s in progress.reported_s if abs(table.unix_s - at_s) < WEEK_S]
        if len(recent) >= REPORTS_PER_WEEK:
            table.inform(
                mech.account, f"You have sent {REPORTS_PER_WEEK} reports in a week, and no more can go."
            )
            raise Refusal(Outcome.TOO_OFTEN)
        progress.reported_s = [*recent, table.unix_s]
        table.save(mech, progress)
