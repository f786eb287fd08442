"""Who plays a match's seats, whom it waits for, and how long its turns are."""

from protocol import isles
from shard.games.isles.limits import PAUSE_AFTER_TURNS, STAND_IN_AFTER_TURNS
from shard.games.isles.records import MatchStatus, Slot, StoredCard


def seat_of(status: MatchStatus, account: int) -> int | None:
    return next((seat for seat, slot in enumerate(status.slots) if slot.account == account), None)


def is_computer(slot: Slot) -> bool:
    return slot.name is not None and not slot.account


def has_stand_in(slot: Slot) -> bool:
    return slot.missed_turns >= STAND_IN_AFTER_TURNS and not slot.is_out


def survivors(status: MatchStatus) -> list[Slot]:
    """The people who are still in the match, even if they are away."""
    return [slot for slot in status.slots if slot.account and not slot.is_out]


def people(status: MatchStatus) -> list[Slot]:
    """Those who are still playing for themselves."""
    return [slot for slot in survivors(status) if not has_stand_in(slot)]


def is_deserted(status: MatchStatus) -> bool:
    return all(slot.missed_turns >= PAUSE_AFTER_TURNS for slot in survivors(status))


def is_due(status: MatchStatus, now_s: int) -> bool:
    """Stand-ins alone keep to the clock, so that an owner has time to return. With none, it ends now."""
    if status.state != "playing":
        return False
    if playing := people(status):
        return now_s >= status.deadline_s or all(slot.is_ready for slot in playing)
    return now_s >= status.deadline_s or not any(map(has_stand_in, status.slots))


def next_turn_s(status: MatchStatus) -> int:
    """The longest that a majority would accept; or else the shortest that everyone would."""
    wishes = sorted((slot.vote_s or status.turn_s for slot in people(status)), reverse=True)
    if not wishes:
        return status.turn_s
    return max(wishes[len(wishes) // 2], min(wishes[0], status.turn_s))


def describe(status: MatchStatus, account: int, now_s: int) -> isles.Match:
    return isles.Match(
        id=status.id,
        title=status.title,
        state=status.state,
        settings=status.settings,
        seats=[
            isles.Seat(
                name=slot.name,
                race=slot.race,
                is_computer=is_computer(slot),
                has_stand_in=has_stand_in(slot),
                is_ready=slot.is_ready or is_computer(slot) or has_stand_in(slot),
                is_out=slot.is_out,
                vote_s=slot.vote_s,
            )
            for slot in status.slots
        ],
        seat=seat_of(status, account),
        turn=status.turn,
        turn_s=status.turn_s,
        next_turn_s=next_turn_s(status),
        seconds_left=max(0, status.deadline_s - now_s),
    )


def card_of(status: MatchStatus) -> StoredCard:
    awaited = [slot for slot in survivors(status) if status.state == "playing" and not slot.is_ready]
    return StoredCard(
        card=isles.Card(
            id=status.id,
            title=status.title,
            state=status.state,
            names=[slot.name for slot in status.slots if slot.name],
            free_seats=sum(slot.name is None for slot in status.slots),
            turn=status.turn,
            turn_s=status.turn_s,
            seconds_left=0,
            waiting_for=[slot.name or "" for slot in awaited if not has_stand_in(slot)],
            is_your_turn=False,
            result=None,
        ),
        deadline_s=status.deadline_s,
        awaited=[slot.account for slot in awaited],
        outs=[slot.account for slot in status.slots if slot.is_out],
        winner=None if status.winner is None else status.slots[status.winner].account,
        ended_s=status.idle_since_s if status.state == "over" else 0,
    )
