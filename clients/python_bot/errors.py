"""What the SDK raises."""

from protocol.greed import REASONS, Outcome

ROLLED_BACK = "rolled_back"
CUT_OFF = "cut_off"
NEEDS_TLS = "needs_tls"


class Disconnected(Exception):
    """The session is over for good. `code` is one of the protocol's error codes, or "closed"."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class LoginRefused(Disconnected):
    """The server would not let this name, token or password in."""


class OutcomeUnknown(Disconnected):
    """This command may or may not have been applied.

    With the code "rolled_back" the session goes on, from an earlier state. It also goes on with "cut_off",
    when a request about the account lost its answer and its repeat was refused. With any other it has ended.
    """


class Refused(Exception):
    """The server received a command and did not carry it out."""

    def __init__(self, outcome: Outcome | int, reason: str | None = None) -> None:
        self.reason = reason or REASONS.get(outcome, f"code {outcome}")
        super().__init__(f"the command was refused: {self.reason}")
        self.outcome = outcome


class AccountRefused(Exception):
    """The server did not change the account. The session goes on."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
