"""Who sits at a match's table, whom it waits for, and how long its turns are."""

from protocol import isles
from shard.games.isles.records import Chair, StoredCard, Table

STAND_IN_AFTER_TURNS = 3
# Once everyone has missed this many, the match waits for one of them, and for so long.
PAUSE_AFTER_TURNS = 20
PAUSE_S = 7 * 86_400


def seat_of(table: Table, account: int) -> int | None:
    return next((seat for seat, chair in enumerate(table.chairs) if chair.account == account), None)


def is_computer(chair: Chair) -> bool:
    return chair.name is not None and not chair.account


def has_stand_in(chair: Chair) -> bool:
    return chair.missed_turns >= STAND_IN_AFTER_TURNS and not chair.is_out


def survivors(table: Table) -> list[Chair]:
    """The people who are still in the match, even if they are away."""
    return [chair for chair in table.chairs if chair.account and not chair.is_out]


def people(table: Table) -> list[Chair]:
    """Those who are still playing for themselves."""
    return [chair for chair in survivors(table) if not has_stand_in(chair)]


def is_deserted(table: Table) -> bool:
    return all(chair.missed_turns >= PAUSE_AFTER_TURNS for chair in survivors(table))


def is_due(table: Table, now_s: int) -> bool:
    """Stand-ins alone keep to the clock, so that an owner has time to return. With none, it ends now."""
    if table.state != "playing":
        return False
    if playing := people(table):
        return now_s >= table.deadline_s or all(chair.is_ready for chair in playing)
    return now_s >= table.deadline_s or not any(map(has_stand_in, table.chairs))


def next_turn_s(table: Table) -> int:
    """The longest that a majority would accept; or else the shortest that everyone would."""
    wishes = sorted((chair.vote_s or table.turn_s for chair in people(table)), reverse=True)
    if not wishes:
        return table.turn_s
    return max(wishes[len(wishes) // 2], min(wishes[0], table.turn_s))


def describe(table: Table, account: int, now_s: int) -> isles.Match:
    return isles.Match(
        id=table.id,
        title=table.title,
        state=table.state,
        settings=table.settings,
        seats=[
            isles.Seat(
                name=chair.name,
                race=chair.race,
                is_computer=is_computer(chair),
                has_stand_in=has_stand_in(chair),
                is_ready=chair.is_ready or is_computer(chair) or has_stand_in(chair),
                is_out=chair.is_out,
                vote_s=chair.vote_s,
            )
            for chair in table.chairs
        ],
        seat=seat_of(table, account),
        turn=table.turn,
        turn_s=table.turn_s,
        next_turn_s=next_turn_s(table),
        seconds_left=max(0, table.deadline_s - now_s),
    )


def card_of(table: Table) -> StoredCard:
    is_playing = table.state == "playing"
    awaited = [chair for chair in table.chairs if is_playing and chair.account and not chair.is_out]
    awaited = [chair for chair in awaited if not chair.is_ready]
    return StoredCard(
        card=isles.Card(
            id=table.id,
            title=table.title,
            state=table.state,
            names=[chair.name for chair in table.chairs if chair.name],
            free_seats=sum(chair.name is None for chair in table.chairs),
            turn=table.turn,
            turn_s=table.turn_s,
            seconds_left=0,
            waiting_for=[chair.name or "" for chair in awaited if not has_stand_in(chair)],
            is_your_turn=False,
            result=None,
        ),
        deadline_s=table.deadline_s,
        awaited=[chair.account for chair in awaited],
        outs=[chair.account for chair in table.chairs if chair.is_out],
        winner=None if table.winner is None else table.chairs[table.winner].account,
        ended_s=table.idle_since_s if table.state == "over" else 0,
    )
