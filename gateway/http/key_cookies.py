"""A second copy of a browser's login keys, in cookies that the page has the gateway set and read back.

Safari clears what a script stores after seven days away, and https:// has another storage than http://.
Cookies outlast both. They never log anyone in, and have no Path, so they are sent only to this route.
Another site cannot use it: PUT and DELETE need a CORS preflight, which is refused, and GET is not shared.
"""

import json
import re
from collections.abc import Mapping, Sequence
from http import HTTPStatus
from urllib.parse import unquote

from gateway.http.site import SECURITY_HEADERS, Reply, refusal
from protocol.addresses import is_private_address
from protocol.session import NEW_TOKEN

PATH = "/keys/"
METHODS = ("GET", "HEAD", "PUT", "DELETE")
# The most that browsers allow. Each visit starts it again.
LIFETIME_S = 400 * 86_400

_PREFIX = "tessera-key-"
# A token, and a name as encodeURIComponent writes it.
_KEY = re.compile(rf"({NEW_TOKEN.pattern})=([\w%.~!*'()-]{{0,300}})", re.ASCII)
# Names that public DNS does not resolve.
_LOCAL_NAME = re.compile(r"[^.:]+|.+\.(local|lan|internal|home\.arpa)")
_HEADERS = SECURITY_HEADERS | {"Cache-Control": "no-store", "Cross-Origin-Resource-Policy": "same-origin"}


def handle(method: str, headers: Mapping[str, str], ends: Sequence[str]) -> Reply:
    """The page names its own scheme and host in Tessera-Page, since a proxy may hide both."""
    scheme, _, host = headers.get("tessera-page", "").partition("://")
    if method in ("GET", "HEAD"):
        found = {"keys": _read(headers.get("cookie", "")), "is_private": _is_private(host, ends)}
        return Reply(
            HTTPStatus.OK, _HEADERS | {"Content-Type": "application/json"}, json.dumps(found).encode()
        )
    if not (key := _KEY.fullmatch(headers.get("tessera-key", ""))):
        return refusal(
            HTTPStatus.BAD_REQUEST, "Tessera-Key must hold a token, =, and a percent-encoded name."
        )
    cookie = f"{_PREFIX}{key[0]}; Max-Age={LIFETIME_S if method == 'PUT' else 0}; HttpOnly; SameSite=Strict"
    return Reply(HTTPStatus.OK, _HEADERS | {"Set-Cookie": cookie + "; Secure" * (scheme == "https")}, b"")


def _read(cookies: str) -> dict[str, str]:
    """Not by http.cookies, which gives up at the first odd cookie of another site on this host."""
    ours = (each.removeprefix(_PREFIX) for each in cookies.split("; ") if each.startswith(_PREFIX))
    return {key[1]: unquote(key[2]) for key in map(_KEY.fullmatch, ours) if key}


def _is_private(host: str, ends: Sequence[str]) -> bool:
    """A page cannot learn what its name resolved to, and a proxy's private address proves nothing alone."""
    return is_private_address(host.strip("[]")) or bool(
        _LOCAL_NAME.fullmatch(host) and all(map(is_private_address, ends))
    )
