"""How often an address or an account may try to log in."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count

from gateway.net.diagnostics import Diagnostics, Limit
from store.accounts.logins import Quota
from store.errors import Refused

_LIMIT_OF_REASON: dict[str, Limit] = {"too_many_signups": "signups", "too_many_logins": "logins"}


@dataclass(frozen=True)
class LoginLimits:
    signups_per_address_hour: int
    logins_per_address_minute: int
    wrong_passwords_per_account_hour: int
    diagnostics: Diagnostics | None = None
    _spared_signups: Iterator[int] = field(default_factory=count, init=False, compare=False)

    def quota_of(self, address: str | None) -> Quota | None:
        if address is None:
            return None
        return Quota(address, logins=self.logins_per_address_minute, signups=self.signups_per_address_hour)

    def note_signup(self, quota: Quota | None) -> None:
        """Tells the operator when more have been spared than one address may make in an hour."""
        if self.diagnostics and not quota and next(self._spared_signups) == self.signups_per_address_hour:
            self.diagnostics.spared_many("many sign-ups from this machine, or from unlimited_addresses")

    def note_refusal(self, refusal: Refused, quota: Quota | None) -> None:
        """Tells the operator if a limit by address is the cause."""
        if self.diagnostics and quota and refusal.reason in _LIMIT_OF_REASON:
            self.diagnostics.limit_reached(_LIMIT_OF_REASON[refusal.reason], quota.address)


UNLIMITED = LoginLimits(2**31, 2**31, 2**31)
