"""How often an address or an account may try to log in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LoginLimits:
    signups_per_address_hour: int
    logins_per_address_minute: int
    wrong_passwords_per_account_hour: int
