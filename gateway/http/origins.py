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


def is_allowed(origin: str | None, host: str, listed: Collection[str], *, is_private: bool) -> bool:
    """`host` is the request's Host header. A private world is one that listens on loopback."""
    if origin is None or origin.lower() in listed:
        return True
    try:
        page = urlsplit(origin.lower())
    except ValueError:
        return False
    # Any site can point its own name at 127.0.0.1, and would then pass for the world's own page.
    if is_private and not is_loopback(page.hostname or ""):
        return False
    return page.scheme in ("http", "https") and page.netloc == host.lower()
