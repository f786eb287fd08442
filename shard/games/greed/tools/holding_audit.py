"""Checks that flags, their garrisons, the store's claims and the holders' own lists agree.

Each fault has a remedy: a message that has the rules mend it, which also works on land that is in use. A
fault whose remedy is on its way is no problem any more.
"""

import contextlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from protocol.greed import Kind, pack_place, unpack_place
from protocol.greed.limits import HOLDING_RADIUS
from shard.games.greed.messages import HoldingDue, PlayerMessage
from shard.games.greed.rules.holdings.tenure import Tenure
from shard.games.greed.rules.progress import Progress
from shard.grid.messages import Body
from store.world.claims import StoredClaim

Entity = dict[str, Any]


class HoldingFault(NamedTuple):
    text: str
    remedy: HoldingDue


def check_holdings(
    entities: Iterable[Entity], claims: Mapping[int, StoredClaim], pending: Iterable[tuple[int, Body]]
) -> list[HoldingFault]:
    """`pending` has the account and the body of each message that waits."""
    remedies, endings = set(), set()
    for account, body in pending:
        if isinstance(body, HoldingDue):
            remedies.add(body.encode())
        elif isinstance(body, PlayerMessage) and body.holding:
            endings.add((account, body.holding.ended))
    faults = _Checker(entities, claims).faults(endings)
    return [fault for fault in faults if fault.remedy.encode() not in remedies]


def _due(place: int, holder: int, tenure: int = 0, **options: Any) -> HoldingDue:
    x, y = unpack_place(place)
    return HoldingDue(x=x, y=y, holder=holder, tenure=tenure, **options)


def _place_of(entity: Entity) -> int:
    return pack_place(entity["x"], entity["y"])


def _name(place: int) -> str:
    return "{}, {}".format(*unpack_place(place))


def _list_of(mech: Entity) -> list[tuple[int, int]]:
    # An empty list is not stored, and notes that cannot be read are replaced when they are next used.
    with contextlib.suppress(ValueError):
        return Progress.decode(mech["notes"]).holdings if b"holdings" in mech["notes"] else []
    return []


class _Checker:
    def __init__(self, entities: Iterable[Entity], claims: Mapping[int, StoredClaim]) -> None:
        self._claims = claims
        self._flags: dict[int, Entity] = {}
        """The held ones, by place."""
        self._deployed: defaultdict[int, dict[int, Entity]] = defaultdict(dict)
        self._lists: dict[int, list[tuple[int, int]]] = {}
        self._tenures: set[int] = set()
        for entity in entities:
            if entity["owner"] and entity["kind"] == Kind.TRIGGER:
                self._flags[_place_of(entity)] = entity
            elif entity["owner"] and entity["kind"] == Kind.HOSTILE:
                self._deployed[entity["owner"]][entity["id"]] = entity
            elif entity["account"]:
                self._lists[entity["account"]] = _list_of(entity)

    def faults(self, endings: set[tuple[int, int]]) -> Iterator[HoldingFault]:
        """In the order in which they must be mended."""
        for place, flag in self._flags.items():
            for text, remedy in self._check_flag(place, flag, self._deployed.pop(flag["id"], {})):
                yield HoldingFault(f"the flag at {_name(place)} {text}", remedy)
        for flag_id, units in self._deployed.items():
            for unit_id, unit in units.items():
                remedy = _due(_place_of(unit), self._holder_near(unit), salvage=unit_id)
                yield HoldingFault(f"unit {unit_id} guards flag {flag_id}, which nobody holds", remedy)
        for place in sorted(self._claims.keys() - self._flags.keys()):
            account = self._claims[place].account
            text = f"account {account} claims {_name(place)}, where nobody holds a flag"
            yield HoldingFault(text, _due(place, account))
        for account, held in self._lists.items():
            for place, tenure in held:
                if tenure not in self._tenures and (account, tenure) not in endings:
                    text = f"account {account} lists a holding at {_name(place)} that it does not have"
                    yield HoldingFault(text, _due(place, account, tenure))

    def _check_flag(self, place: int, flag: Entity, deployed: dict[int, Entity]) -> Iterator[HoldingFault]:
        try:
            tenure = Tenure.decode(flag["notes"])
        except ValueError:
            remedy = _due(place, self._holder_near(flag), salvage=flag["id"])
            yield HoldingFault("has notes that cannot be read", remedy)
            return
        self._tenures.add(tenure.id)
        account, claim, listed = (
            tenure.account,
            self._claims.get(place),
            {each.id for each in tenure.garrison},
        )
        for unit_id in sorted(deployed.keys() - listed):
            remedy = _due(_place_of(deployed[unit_id]), account, salvage=unit_id)
            yield HoldingFault(f"does not list unit {unit_id}, which guards it", remedy)
        waking = _due(place, account, tenure.id)
        if claim is None or claim.account != account:
            yield HoldingFault(f"is held by account {account}, which has no claim on it", waking)
        for unit_id in sorted(listed - deployed.keys() - {thing["id"] for thing in flag["inventory"]}):
            yield HoldingFault(f"lacks unit {unit_id} of its garrison", waking)
        # An account that is being deleted loses its mech before its flags.
        if account in self._lists and (place, tenure.id) not in self._lists[account]:
            remedy = _due(place, account, tenure.id, is_abandoned=True)
            yield HoldingFault(f"is held by account {account}, whose mech does not list it", remedy)

    def _holder_near(self, entity: Entity) -> int:
        """Who held the nearest flag within reach, or 0 if nothing tells."""
        holders = {place: account for account, held in self._lists.items() for place, _ in held}
        holders |= {place: claim.account for place, claim in self._claims.items()}

        here_x, here_y = unpack_place(_place_of(entity))

        def distance(place: int) -> int:
            x, y = unpack_place(place)
            return max(abs(x - here_x), abs(y - here_y))

        near = [place for place in holders if distance(place) <= HOLDING_RADIUS]
        return holders[min(near, key=distance)] if near else 0
