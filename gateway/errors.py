"""What a client is told when its connection is closed, or a request about its account is refused."""

import math

from core_ext.relay.connections import RelayEvent
from gateway.auth.passwords import PASSWORD_RULE
from protocol import limits
from protocol.link import Detached
from protocol.name_rule import NAME_RULE
from protocol.session import AccountReply, Error, ErrorCode
from store.accounts.door import Door
from store.accounts.moderation import Ban
from store.errors import Refused

FULL = Error(ErrorCode.FULL, "this gateway is full; try again shortly")
STOPPING = Error(ErrorCode.STOPPING, "this gateway is stopping; connect again to resume")
SERVER_FAULT = Error(ErrorCode.SERVER_FAULT, "a fault in the server stopped this; its log has the cause")
BAD_NAME = Error(ErrorCode.BAD_NAME, NAME_RULE)
WRONG_PASSWORD = Error(ErrorCode.WRONG_PASSWORD, "that is not this account's password")
OLD_PASSWORD_NEEDED = Error(
    ErrorCode.WRONG_PASSWORD, "this account has a password; give it too, to change it"
)
UNFIT_PASSWORD = Error(AccountReply.UNFIT_PASSWORD, PASSWORD_RULE)
HASHER_FULL = Error(ErrorCode.FULL, "too many passwords are waiting to be checked; try again shortly")
ONE_AT_A_TIME = Error(ErrorCode.RATE_LIMITED, "wait for the answer to the last request about this account")
ACCOUNT_TOO_SOON = Error(ErrorCode.MALFORMED, "an ACCOUNT frame must wait for the WELCOME")

FOR_RELAY_EVENT = {
    RelayEvent.MALFORMED: Error(
        ErrorCode.MALFORMED,
        "a frame is empty or out of place: HELLO comes first and once, and KEEPALIVE and BYE have no payload",
    ),
    RelayEvent.OVERSIZED: Error(
        ErrorCode.OVERSIZED, f"a frame may have {limits.MAX_CLIENT_FRAME_BYTES} bytes"
    ),
    RelayEvent.UNKNOWN_FRAME: Error(ErrorCode.UNKNOWN_FRAME, "that is no frame of the Tessera protocol"),
    RelayEvent.TOO_FREQUENT: Error(
        ErrorCode.TOO_FREQUENT,
        f"a client may send {limits.CLIENT_FRAMES_PER_S} frames a second, "
        f"in bursts of up to {limits.CLIENT_FRAME_BURST}",
    ),
    RelayEvent.TIMED_OUT: Error(ErrorCode.TIMED_OUT, "nothing came from this client for too long"),
    RelayEvent.TOO_SLOW: Error(ErrorCode.TOO_SLOW, "this client does not read what it is sent"),
}

FOR_REFUSAL = {
    "unknown_game": Error(ErrorCode.UNKNOWN_GAME, "this world does not run that game"),
    "bad_token": Error(ErrorCode.BAD_TOKEN, "no account in this world has that token"),
    "token_in_use": Error(ErrorCode.BAD_TOKEN, "that new_token is another account's; make one for each"),
    "name_taken": Error(
        ErrorCode.NAME_TAKEN,
        "that name, or one that looks like it, is taken; if it is yours, log in with your token or password",
    ),
    "unknown_player": Error(
        ErrorCode.WRONG_PASSWORD, "no account has that name; leave out the password to create one"
    ),
    "no_password": Error(
        ErrorCode.WRONG_PASSWORD, "that account has no password yet; add one on the device that it plays on"
    ),
    "wrong_password": WRONG_PASSWORD,
    "no_signups": Error(ErrorCode.RATE_LIMITED, "this world takes no new accounts"),
    "revoked": Error(ErrorCode.REVOKED, "this token has been revoked; log in with the password"),
    "closed": Error(ErrorCode.DELETED, "this account has been deleted"),
    "damaged": Error(
        ErrorCode.DAMAGED, "your saved player is damaged; an operator can repair it with 'tessera repair'"
    ),
    "replaced": Error(ErrorCode.REPLACED, "a newer login has taken over this player"),
    "superseded": Error(ErrorCode.SUPERSEDED, "this connection is out of date; connect again to resume"),
}

FOR_DETACHMENT: dict[int, Error] = {
    Detached.BAD_COMMAND: Error(ErrorCode.BAD_COMMAND, "a command has an unknown verb, or wrong arguments"),
    Detached.OUT_OF_WINDOW: Error(
        ErrorCode.BAD_COMMAND,
        f"a command's number is more than {limits.COMMAND_WINDOW} past the last one confirmed",
    ),
}

_LIMITS = {
    "too_many_logins": "too many logins have come from your address",
    "too_many_signups": "too many accounts have been created from your address",
    "too_many_passwords": "too many wrong passwords have been given for this account",
    "too_many_requests": "too many changes to this account have been asked for",
}


def for_refusal(refusal: Refused) -> Error:
    if refusal.reason == "banned":
        return Error(ErrorCode.BANNED, Ban.decode(*refusal.detail).tell_player())
    if refusal.reason == "door_closed":
        reason = Door.decode(refusal.detail).message or "try again later"
        return Error(ErrorCode.DOOR_CLOSED, f"this world is closed: {reason}")
    if refusal.reason == "evicted":
        return Error(*(text.decode() for text in refusal.detail))
    if refusal.reason in _LIMITS:
        wait_s = refusal.detail
        wait = f"{wait_s} s" if wait_s <= 60 else f"{math.ceil(wait_s / 60)} minutes"
        return Error(ErrorCode.RATE_LIMITED, f"{_LIMITS[refusal.reason]}; try again in {wait}")
    return FOR_REFUSAL[refusal.reason]
