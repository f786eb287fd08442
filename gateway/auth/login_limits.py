"""How often an address or an account may try to log in."""

from dataclasses import dataclass

from store.accounts.logins import Quota


@dataclass(frozen=True)
class LoginLimits:
    signups_per_address_hour: int
    logins_per_address_minute: int
    wrong_passwords_per_account_hour: int

    def quota_of(self, address: str | None) -> Quota | None:
        if address is None:
            return None
        return Quota(address, logins=self.logins_per_address_minute, signups=self.signups_per_address_hour)


UNLIMITED = LoginLimits(2**31, 2**31, 2**31)
