"""Whose a request is, when an HTTP proxy may have passed it on.

Each proxy appends to X-Forwarded-For the address that it was reached from, after whatever the client wrote.
So the list is read from its end, and only as far as declared proxies have written it.
"""

import re
from ipaddress import IPv4Address, IPv6Address
from typing import NamedTuple
from urllib.parse import urlsplit

from gateway.http import fields
from gateway.http.origins import is_loopback
from gateway.http.request import Request, quoted
from gateway.net.admission import Networks, is_within, unmapped_address
from gateway.net.diagnostics import ProxyProblem
from gateway.net.proxy_header import Address

_FORWARDING_HEADERS = (
    "X-Forwarded-For",
    "X-Forwarded-Host",
    "X-Forwarded-Proto",
    "X-Real-IP",
    "Forwarded",
    "Via",
)
_HOP = re.compile(r"(?P<v4>[\d.]+)(:\d+)?|\[(?P<v6>[\da-f:.]+)\](:\d+)?|(?P<bare>[\da-f:.]+)", re.I)


class Sender(NamedTuple):
    address: Address
    is_proxy: bool = False
    """The address is a proxy's own, as it has named no client that can be believed."""
    is_forwarded: bool = False
    """A declared proxy has named the address."""
    problem: tuple[ProxyProblem, str] | None = None


def find_sender(request: Request, peer: Address, port: int, proxies: Networks) -> Sender:
    """`peer` has connected to `port`."""
    is_declared, listed = is_within(peer, proxies), request.headers.get("x-forwarded-for")
    if is_declared and listed is not None:
        return _follow(fields.members(listed), peer, proxies)
    sign = _sign_of_proxy(request, port, checks_page=is_declared or peer.is_loopback)
    if is_declared:
        # Without any sign, it may as well be a probe on the proxy's own machine.
        return Sender(peer, True, problem=("no_address", "it sent no X-Forwarded-For") if sign else None)
    return Sender(peer, True, problem=("undeclared", sign)) if sign else Sender(peer)


def _follow(hops: list[str], sender: Address, proxies: Networks) -> Sender:
    while hops and is_within(sender, proxies):
        if (address := _read_hop(hop := hops.pop())) is None:
            detail = f"its X-Forwarded-For has {quoted(hop)} in place of an address"
            return Sender(sender, True, problem=("no_address", detail))
        sender = address
    return Sender(sender, is_forwarded=True)


def _read_hop(text: str) -> Address | None:
    """Some proxies add the client's port."""
    if not (hop := _HOP.fullmatch(text)):
        return None
    try:
        return unmapped_address(
            IPv4Address(hop["v4"]) if hop["v4"] else IPv6Address(hop["v6"] or hop["bare"])
        )
    except ValueError:
        return None


def _sign_of_proxy(request: Request, port: int, *, checks_page: bool) -> str | None:
    for name in _FORWARDING_HEADERS:
        if name.lower() in request.headers:
            return f"the header {name}"
    # nginx adds none of those unasked. But a page that this port did not serve has come some other way.
    origin = request.headers.get("origin", "")
    try:
        page = urlsplit(origin)
        page_port = page.port or (443 if page.scheme == "https" else 80)
    except ValueError:
        return None
    is_foreign = page.hostname and not is_loopback(page.hostname) and page_port != port
    return f"a request of a page at {quoted(origin)}" if checks_page and is_foreign else None
