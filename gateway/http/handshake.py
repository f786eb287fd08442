"""The opening of a WebSocket, by section 4.2 of RFC 6455."""

import base64
import hashlib
import re
from http import HTTPStatus

from gateway.http.fields import has_token
from gateway.http.request import Request
from gateway.http.site import Reply, refusal

VERSION = "13"
_UPGRADE = {"Upgrade": "websocket", "Connection": "Upgrade"}
_KEY = re.compile(r"[A-Za-z0-9+/]{22}==")
_ACCEPT_SUFFIX = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"


def wants_socket(request: Request) -> bool:
    """Also when a proxy has dropped Upgrade on the way."""
    return "sec-websocket-key" in request.headers or has_token(request.headers, "upgrade", "websocket")


def answer(request: Request) -> Reply:
    """To a GET: 101, or a refusal."""
    headers, version = request.headers, {"Sec-WebSocket-Version": VERSION}
    is_upgrade = has_token(headers, "upgrade", "websocket") and has_token(headers, "connection", "upgrade")
    if request.version == "1.0" or not is_upgrade:
        reason = "This is a WebSocket, which needs HTTP/1.1, Upgrade: websocket and Connection: Upgrade."
        return refusal(HTTPStatus.BAD_REQUEST, reason, version)
    if headers.get("sec-websocket-version") != VERSION:
        reason = f"This is a WebSocket, of version {VERSION}."
        return refusal(HTTPStatus.UPGRADE_REQUIRED, reason, version | _UPGRADE)
    if not _KEY.fullmatch(key := headers.get("sec-websocket-key", "")):
        return refusal(HTTPStatus.BAD_REQUEST, "Sec-WebSocket-Key must be 16 bytes in base64.")
    digest = hashlib.sha1((key + _ACCEPT_SUFFIX).encode(), usedforsecurity=False).digest()
    accept = {"Sec-WebSocket-Accept": base64.b64encode(digest).decode()}
    return Reply(HTTPStatus.SWITCHING_PROTOCOLS, _UPGRADE | accept, b"")
