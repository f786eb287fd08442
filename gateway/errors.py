"""What a client is told before its connection is closed."""

from core_ext.relay.connections import Notice
from gateway.names import NAME_RULE
from protocol import limits
from protocol.link import Detached
from protocol.session import Error, ErrorCode

FULL = Error(ErrorCode.FULL, "this gateway is full; try again shortly")
STOPPING = Error(ErrorCode.STOPPING, "this gateway is stopping; connect again to resume")
BAD_NAME = Error(ErrorCode.BAD_NAME, NAME_RULE)

FOR_NOTICE = {
    Notice.MALFORMED: Error(
        ErrorCode.MALFORMED,
        "a frame is empty or out of place: HELLO comes first and once, and KEEPALIVE and BYE have no payload",
    ),
    Notice.OVERSIZED: Error(ErrorCode.OVERSIZED, f"a frame may have {limits.MAX_CLIENT_FRAME_BYTES} bytes"),
    Notice.UNKNOWN_FRAME: Error(ErrorCode.UNKNOWN_FRAME, "that is no frame of the Tessera protocol"),
    Notice.TOO_FREQUENT: Error(
        ErrorCode.TOO_FREQUENT,
        f"a client may send {limits.CLIENT_FRAMES_PER_S} frames a second, "
        f"in bursts of up to {limits.CLIENT_FRAME_BURST}",
    ),
    Notice.TIMED_OUT: Error(ErrorCode.TIMED_OUT, "nothing came from this client for too long"),
    Notice.TOO_SLOW: Error(ErrorCode.TOO_SLOW, "this client does not read what it is sent"),
}

FOR_REFUSAL = {
    "unknown_game": Error(ErrorCode.UNKNOWN_GAME, "this world does not run that game"),
    "bad_token": Error(ErrorCode.BAD_TOKEN, "no account in this world has that token"),
    "name_taken": Error(ErrorCode.NAME_TAKEN, "that name is taken; if it is yours, log in with your token"),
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
