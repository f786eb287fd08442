"""What a session does about passwords and tokens: each errand is a few steps of the store and the hasher."""

import base64
import hashlib
from collections.abc import Callable
from typing import TypeVar

from gateway import errors
from gateway.auth.passwords import SALT_BYTES, is_right, make_hash, prepare
from gateway.containment import ask_for, run_for
from gateway.context import GatewayContext
from protocol.session import AccountRequest, Error
from store.accounts import passwords
from store.accounts.logins import Login, Quota, StoredPassword
from store.client.requests import Request
from store.errors import Refused, Unavailable

T = TypeVar("T")

ATTEMPT_BYTES = 8


class AuthFlow:
    """Ends in one call of `then` or of `on_failure`, unless it is abandoned first."""

    def __init__(
        self, around: GatewayContext, on_failure: Callable[[Error], None], on_trouble: Callable[[], None]
    ) -> None:
        self._around = around
        self._on_failure = on_failure
        self._on_trouble = on_trouble
        self._attempt = around.random_bytes(ATTEMPT_BYTES).hex()
        self._wrong_allowed = around.limits.wrong_passwords_per_account_hour
        self._forgiveness: Request[None] | None = None
        self._is_abandoned = False

    def prove(
        self, name: str, password: str, quota: Quota | None, then: Callable[[StoredPassword], None]
    ) -> None:
        self._forgiveness = passwords.forgive(name, self._attempt)
        self._ask(
            passwords.start_login(name, self._attempt, self._wrong_allowed, quota),
            lambda secret: self._check(password, secret, then),
        )

    def serve(self, request: AccountRequest, login: Login, then: Callable[[None], None]) -> None:
        if request.action == "revoke_tokens":
            self._ask(passwords.revoke_other_tokens(login), then)
        elif (password := prepare(request.password or "")) is None:
            self._on_failure(errors.UNFIT_PASSWORD)
        else:
            self._change(login, request, password, then)

    def fail(self) -> None:
        self._fail(errors.SERVER_FAULT)

    def abandon(self) -> None:
        self._is_abandoned = True
        self._around.hashes.drop(self)
        self._forgive()

    def _change(self, login: Login, request: AccountRequest, new: str, then: Callable[[None], None]) -> None:
        # The salt names the request, so the stored hash shows whether this one has been applied already.
        salt = hashlib.sha256(f"{login.token_hash} {login.number} {request.number}".encode()).digest()[
            :SALT_BYTES
        ]
        old = request.old_password

        def check_old(secret: StoredPassword) -> None:
            if not secret.password_hash:
                self._forgiveness = None
                replace(secret)
            elif base64.b64encode(salt).decode().rstrip("=") in secret.password_hash:
                self._hash(lambda: is_right(new, secret.password_hash), lambda same: repeat(secret, same))
            elif old is None:
                self._fail(errors.OLD_PASSWORD_NEEDED)
            else:
                self._check(old, secret, replace)

        def repeat(secret: StoredPassword, is_same_password: bool) -> None:
            if is_same_password:
                self._forgive()
                then(None)
            else:
                self._check(old or "", secret, replace)

        def replace(secret: StoredPassword) -> None:
            self._hash(
                lambda: make_hash(new, salt),
                lambda new_hash: self._ask(passwords.change(login, secret.password_hash, new_hash), then),
            )

        self._forgiveness = passwords.forgive(login.name, self._attempt)
        self._ask(passwords.start_change(login, self._attempt, self._wrong_allowed), check_old)

    def _check(self, password: str, secret: StoredPassword, then: Callable[[StoredPassword], None]) -> None:
        def conclude(was_right: bool) -> None:
            if was_right:
                self._forgive()
                then(secret)
            else:
                self._forgiveness = None
                self._on_failure(errors.WRONG_PASSWORD)

        self._hash(lambda: is_right(password, secret.password_hash), conclude)

    def _hash(self, work: Callable[[], T], then: Callable[[T], None]) -> None:
        def on_result(result: T | None) -> None:
            if self._is_abandoned:
                return
            if result is None:
                self._fail(errors.HASHER_FULL)
            else:
                then(result)

        self._around.hashes.add(self, work, lambda result: run_for(self, on_result, result))

    def _ask(self, request: Request[T], then: Callable[[T], None]) -> None:
        def on_result(answer: T | Refused) -> None:
            if self._is_abandoned:
                return
            if isinstance(answer, Refused):
                self._forgiveness = None
                self._on_failure(errors.for_refusal(answer))
            else:
                then(answer)

        def should_retry(_: Unavailable) -> bool:
            if not self._is_abandoned:
                self._on_trouble()
            return not self._is_abandoned

        ask_for(self, self._around.store, request, on_result, should_retry)

    def _fail(self, error: Error) -> None:
        self._forgive()
        self._on_failure(error)

    def _forgive(self) -> None:
        """An attempt counts against the account only if the client is told that it was wrong."""
        if self._forgiveness is not None:
            self._around.store.call(self._forgiveness, lambda _: None)
            self._forgiveness = None
