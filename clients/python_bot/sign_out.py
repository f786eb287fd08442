"""Revoking one token. It takes a connection of its own, so it also works for an account that is banned."""

import asyncio
import contextlib
from ssl import SSLContext

from clients.python_bot.errors import AccountRefused
from protocol.common.streams import Address, open_stream
from protocol.greed import NAME
from protocol.limits import MAX_SERVER_FRAME_BYTES
from protocol.packing import FrameSplitter, ProtocolError
from protocol.session import TRANSIENT_ERRORS, Error, ErrorCode, Hello, ServerFrame

_ATTEMPT_TIMEOUT_S = 10.0
_BACKOFF_S = (0.2, 0.5, 1.0, 2.0)
_READ_BYTES = 1 << 12


async def revoke_token(url: str, token: str, *, ssl: SSLContext | None = None) -> bool:
    """Make a token useless, and end the sessions that use it. False if the world did not know it.

    It is a guest's only key, so that account is lost. Raises ConnectionError or AccountRefused, after
    which it is safe to call again.
    """
    address = Address.parse(url)
    for backoff_s in _BACKOFF_S:
        with contextlib.suppress(ConnectionError):
            return await _request(address, token, ssl)
        await asyncio.sleep(backoff_s)
    return await _request(address, token, ssl)


async def _request(address: Address, token: str, ssl: SSLContext | None) -> bool:
    try:
        async with asyncio.timeout(_ATTEMPT_TIMEOUT_S):
            error = await _exchange(address, token, ssl)
    except (OSError, ProtocolError) as cause:
        why = str(cause) or "no answer"
        raise ConnectionError(
            f"cannot reach a world at {address.host}, port {address.port}: {why}"
        ) from cause
    if error is None or error.code == ErrorCode.BAD_TOKEN:
        return error is None
    if error.code in TRANSIENT_ERRORS:
        raise ConnectionError(error.message)
    if error.code == ErrorCode.MALFORMED and "'token'" in error.message:
        raise AccountRefused("unsupported", "this world's release cannot revoke a single token")
    raise AccountRefused(error.code, error.message)


async def _exchange(address: Address, token: str, ssl: SSLContext | None) -> Error | None:
    reader, writer = await open_stream(address, ssl)
    with contextlib.closing(writer):
        writer.write(Hello(NAME, sign_out=token).encode())
        splitter = FrameSplitter(MAX_SERVER_FRAME_BYTES)
        while data := await reader.read(_READ_BYTES):
            for kind, payload in splitter.feed(data):
                if kind == ServerFrame.BYE:
                    return None
                if kind == ServerFrame.ERROR:
                    return Error.decode(payload)
    raise ConnectionResetError("the connection was closed")
