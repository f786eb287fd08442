"""The store's half of checking and changing a password. The hashing between its steps is the gateway's."""

from dataclasses import asdict
from typing import Any

from protocol.names import key_of_name
from store.accounts.logins import Login, Quota, StoredPassword
from store.client.requests import Request, ignore, request


def start_login(name: str, attempt: str, wrong_allowed: int, quota: Quota | None) -> Request[StoredPassword]:
    """Fetch the hash to check against. The attempt counts as a wrong password until it is forgiven."""
    return request(
        "password",
        _read_password,
        action="start_login",
        name_key=key_of_name(name),
        attempt=attempt,
        allowed=wrong_allowed,
        **(asdict(quota) if quota else {}),
    )


def start_change(login: Login, attempt: str, wrong_allowed: int) -> Request[StoredPassword]:
    return request(
        "password",
        _read_password,
        action="start_change",
        attempt=attempt,
        allowed=wrong_allowed,
        **_as(login),
    )


def forgive(name: str, attempt: str) -> Request[None]:
    return request("password", ignore, action="forgive", name_key=key_of_name(name), attempt=attempt)


def change(login: Login, old_hash: str, new_hash: str) -> Request[None]:
    """Refused as "wrong_password" if another change came first."""
    return request("password", ignore, action="change", old_hash=old_hash, new_hash=new_hash, **_as(login))


def revoke_other_tokens(login: Login) -> Request[None]:
    return request("password", ignore, action="revoke", **_as(login))


def _as(login: Login) -> dict[str, str]:
    return {"account": str(login.account), "token_hash": login.token_hash}


def _read_password(reply: list[Any]) -> StoredPassword:
    return StoredPassword(int(reply[0]), reply[1].decode())
