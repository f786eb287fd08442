"""Whose party and clan an account is in, whether or not its player is here."""

from collections.abc import Sequence

from protocol.greed import NAME
from store.accounts import groups
from store.accounts.groups import Membership
from store.client.requests import Request

__all__ = ["Membership", "read_memberships"]


def read_memberships(accounts: Sequence[int]) -> Request[dict[int, Membership]]:
    """For `Deferred`. Give it at most ACCOUNT_BATCH accounts."""
    return groups.read_memberships(NAME, accounts)
