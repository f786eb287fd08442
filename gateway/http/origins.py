"""Which web pages may open a WebSocket. A program that is no browser sends no Origin, and needs none."""

import ipaddress
from collections.abc import Collection
from urllib.parse import urlsplit


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def normalize_origin(origin: str) -> str:
    origin = origin.rstrip("/").lower()
    return origin.removesuffix(":443" if origin.startswith("https:") else ":80")


def is_allowed(
    origin: str, host: str, listed: Collection[str], *, is_private: bool, is_secure: bool = False
) -> bool:
    """`host` is what the request names. A private world is one that listens on loopback.

    With `is_secure` the request is known to have come over TLS, so its own page has too.
    """
    if origin.lower() in listed:
        return True
    try:
        page = urlsplit(origin.lower())
    except ValueError:
        return False
    # Any site can point its own name at 127.0.0.1, and would then pass for the world's own page.
    if is_private and not is_loopback(page.hostname or ""):
        return False
    schemes = ("https",) if is_secure else ("http", "https")
    return page.scheme in schemes and normalize_origin(origin) == normalize_origin(f"{page.scheme}://{host}")
