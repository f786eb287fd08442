"""Checks that flags, their garrisons and the store's claims agree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from protocol.greed import Kind, pack_place, unpack_place
from shard.games.greed.rules.holdings.tenure import Tenure
from shard.plugins.audit import Problem
from store.world.claims import StoredClaim


def check_holdings(
    entities: Iterable[dict[str, Any]], claims: Mapping[int, StoredClaim]
) -> Iterator[Problem]:
    flags, deployed = [], defaultdict(set)
    for entity in entities:
        if entity["owner"] and entity["kind"] == Kind.TRIGGER:
            flags.append(entity)
        elif entity["owner"] and entity["kind"] == Kind.HOSTILE:
            deployed[entity["owner"]].add(entity["id"])
    unmatched = dict(claims)
    for flag in flags:
        claim = unmatched.pop(pack_place(flag["x"], flag["y"]), None)
        for fault in _faults_of(flag, deployed.pop(flag["id"], set()), claim):
            yield Problem("holding", f"the flag at {flag['x']}, {flag['y']} {fault}")
    for flag_id, units in deployed.items():
        yield Problem("holding", f"unit {min(units)} guards flag {flag_id}, which nobody holds")
    for place, claim in unmatched.items():
        x, y = unpack_place(place)
        yield Problem("holding", f"account {claim.account} claims {x}, {y}, where nobody holds a flag")


def _faults_of(flag: dict[str, Any], deployed: set[int], claim: StoredClaim | None) -> Iterator[str]:
    try:
        tenure = Tenure.decode(flag["notes"])
    except ValueError:
        yield "has notes that cannot be read"
        return
    if claim is None or claim.account != tenure.account:
        yield f"is held by account {tenure.account}, which has no claim on it"
    listed = {member.id for member in tenure.garrison}
    for unit_id in sorted(listed - deployed - {thing["id"] for thing in flag["inventory"]}):
        yield f"lacks unit {unit_id} of its garrison"
    for unit_id in sorted(deployed - listed):
        yield f"does not list unit {unit_id}, which guards it"
