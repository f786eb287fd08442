"""What a session does about passwords and tokens: each flow is a few steps of the store and the hasher."""

import base64
import hashlib
from collections.abc import Callable
from typing import TypeVar

from gateway import errors
from gateway.auth.passwords import SALT_BYTES, make_hash, prepare, verify
from gateway.containment import call_contained, run_contained
from gateway.context import GatewayContext
from protocol.session import AccountRequest, Error
from store.accounts import passwords
from store.accounts.logins import Login, Quota, StoredPassword
from store.client.requests import Request
from store.errors import Refused, Unavailable

T = TypeVar("T")

ATTEMPT_BYTES = 8


class AuthFlow:
    """Ends in one call of `callback` or of `on_failure`, unless it is abandoned first."""

    def __init__(
        self,
        context: GatewayContext,
        on_failure: Callable[[Error], None],
        on_store_outage: Callable[[], None],
    ) -> None:
        self._context = context
        self._on_failure = on_failure
        self._on_store_outage = on_store_outage
        self._attempt = context.random_bytes(ATTEMPT_BYTES).hex()
        self._wrong_allowed = context.limits.wrong_passwords_per_account_hour
        self._forgive_request: Request[None] | None = None
        self._quota: Quota | None = None
        self._is_abandoned = False

    def authenticate(
        self, name: str, password: str, quota: Quota | None, callback: Callable[[StoredPassword], None]
    ) -> None:
        self._quota = quota
        self._forgive_request = passwords.forgive(name, self._attempt)
        self._call(
            passwords.start_login(name, self._attempt, self._wrong_allowed, quota),
            lambda stored: self._check(password, stored, callback),
        )

    def serve(self, request: AccountRequest, login: Login, callback: Callable[[None], None]) -> None:
        if request.action == "revoke_tokens":
            self._call(passwords.revoke_other_tokens(login), callback)
        elif (password := prepare(request.password or "")) is None:
            self._on_failure(errors.UNFIT_PASSWORD)
        else:
            self._change(login, request, password, callback)

    def fail(self) -> None:
        self._fail(errors.SERVER_FAULT)

    def abandon(self) -> None:
        self._is_abandoned = True
        self._context.hashes.drop(self)
        self._forgive()

    def _change(
        self, login: Login, request: AccountRequest, new: str, callback: Callable[[None], None]
    ) -> None:
        # The salt names the request, so the stored hash shows whether this one has been applied already.
        salt = hashlib.sha256(f"{login.token_hash} {login.number} {request.number}".encode()).digest()[
            :SALT_BYTES
        ]
        old = request.old_password

        def check_old(stored: StoredPassword) -> None:
            if not stored.password_hash:
                self._forgive_request = None
                replace(stored)
            elif base64.b64encode(salt).decode().rstrip("=") in stored.password_hash:
                self._hash(lambda: verify(new, stored.password_hash), lambda same: repeat(stored, same))
            elif old is None:
                self._fail(errors.OLD_PASSWORD_NEEDED)
            else:
                self._check(old, stored, replace)

        def repeat(stored: StoredPassword, is_same_password: bool) -> None:
            if is_same_password:
                self._forgive()
                callback(None)
            else:
                self._check(old or "", stored, replace)

        def replace(stored: StoredPassword) -> None:
            self._hash(
                lambda: make_hash(new, salt),
                lambda new_hash: self._call(
                    passwords.change(login, stored.password_hash, new_hash), callback
                ),
            )

        self._forgive_request = passwords.forgive(login.name, self._attempt)
        self._call(passwords.start_change(login, self._attempt, self._wrong_allowed), check_old)

    def _check(
        self, password: str, stored: StoredPassword, callback: Callable[[StoredPassword], None]
    ) -> None:
        def on_verified(is_correct: bool) -> None:
            if is_correct:
                self._forgive()
                callback(stored)
            else:
                self._forgive_request = None
                self._on_failure(errors.WRONG_PASSWORD)

        self._hash(lambda: verify(password, stored.password_hash), on_verified)

    def _hash(self, work: Callable[[], T], callback: Callable[[T], None]) -> None:
        def on_result(result: T | None) -> None:
            if self._is_abandoned:
                return
            if result is None:
                self._fail(errors.HASHER_FULL)
            else:
                callback(result)

        self._context.hashes.add(self, work, lambda result: run_contained(self, on_result, result))

    def _call(self, request: Request[T], callback: Callable[[T], None]) -> None:
        def on_result(result: T | Refused) -> None:
            if self._is_abandoned:
                return
            if isinstance(result, Refused):
                self._forgive_request = None
                self._context.limits.note_refusal(result, self._quota)
                self._on_failure(errors.for_refusal(result))
            else:
                callback(result)

        def should_retry(_: Unavailable) -> bool:
            if not self._is_abandoned:
                self._on_store_outage()
            return not self._is_abandoned

        call_contained(self, self._context.store, request, on_result, should_retry)

    def _fail(self, error: Error) -> None:
        self._forgive()
        self._on_failure(error)

    def _forgive(self) -> None:
        """An attempt counts against the account only if the client is told that it was wrong."""
        if self._forgive_request is not None:
            self._context.store.call(self._forgive_request, lambda _: None)
            self._forgive_request = None
