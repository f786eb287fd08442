"""One user's life: it takes an account, logs in, plays, logs in again if it must, and leaves."""

import contextlib
import random
import time
from typing import Any

from clients.python_bot.streams import Address
from loadtest.users.keyring import Keyring
from loadtest.users.player import Ledger, Player, SessionOver
from loadtest.users.roles import CHOICE, LOITER, AnyRole, Pause, name_prefix
from protocol.session import ErrorCode

TAG = "swarm"
_STALE = (ErrorCode.BAD_TOKEN, ErrorCode.DELETED)
# No two of these can pass for each other.
_NAME_LETTERS = "abcdefghjkpqstuxyz23456789"


class Career:
    def __init__(
        self,
        kind: type[AnyRole],
        address: Address,
        keyring: Keyring,
        ledger: Ledger,
        timeout_s: float,
        rng: random.Random,
    ) -> None:
        self._kind = kind
        self._address = address
        self._keyring = keyring
        self._ledger = ledger
        self._timeout_s = timeout_s
        self._rng = rng
        self._line = keyring.claim()
        self._token = keyring.read(self._line)
        self._has_played = False
        self._confirmed = 0
        self._player: Player[Any] | None = None
        self._role: AnyRole | None = None

    def advance(self) -> float:
        """Take one step, and return how many seconds to think before the next."""
        try:
            pause = self._play(self._role) if self._role else self._enter()
        except SessionOver:
            self._forget_session()
            pause = LOITER
        return self._rng.uniform(*pause)

    def retire(self, after_s: float = 0.0) -> None:
        """The delay lets a crowd leave by degrees."""
        try:
            with contextlib.suppress(SessionOver):
                if self._player is not None:
                    self._player.finish_action()
                time.sleep(after_s)
                self._leave()
        finally:
            self._forget_session()
            self._keyring.release(self._line)

    def _enter(self) -> Pause:
        name = name_prefix(self._kind.KIND) + "".join(self._rng.choices(_NAME_LETTERS, k=9))
        core = self._kind.CORE(token=self._token) if self._token else self._kind.CORE(name=name, tag=TAG)
        self._player = player = Player(core, self._address, self._ledger, self._timeout_s)
        # A purge or a new world makes a saved token useless. One that has worked in this run must go on.
        expected = _STALE if self._token and not self._has_played else ()
        if not player.log_in("log in" if self._token else "sign up", expected):
            self._ledger.counts["stale tokens"] += 1
            self._token = None
            return self._enter()
        if core.last_confirmed < self._confirmed:
            player.report("connection", None, "confirmed commands were lost between two logins")
        if not self._has_played:
            self._ledger.counts["reused accounts" if self._token else "new accounts"] += 1
        self._has_played = True
        self._keep_token()
        self._role = self._kind(player, self._rng)
        self._ledger.online += 1
        return CHOICE

    def _play(self, role: AnyRole) -> Pause:
        role.player.catch_up()
        role.take_stock()
        pause = role.step()
        if role.wants_to_leave:
            self._leave()
            self._forget_session()
        return pause

    def _leave(self) -> None:
        if (player := self._player) is None:
            return
        if self._role is not None and not player.core.ended:
            player.catch_up()
            self._role.wind_up()
            self._role.take_stock()
        player.log_out()

    def _keep_token(self) -> None:
        if self._player and (token := self._player.core.token) and token != self._token:
            self._token = token
            self._keyring.write(self._line, token)

    def _forget_session(self) -> None:
        if self._player is not None:
            # An account exists from its welcome on, even if no snapshot followed.
            self._keep_token()
            self._player.cut()
            core = self._player.core
            if self._role is not None:
                self._confirmed = core.last_confirmed
                self._ledger.online -= 1
            elif core.ended and core.ended.code in _STALE:
                self._token, self._confirmed = None, 0
        self._player = self._role = None
