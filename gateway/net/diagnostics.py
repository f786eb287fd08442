"""Tells the operator what keeps clients out before they play, and the cure: in the log, and in metrics.

Any client can cause most of these, so each kind is logged at most once a minute.
"""

import logging
import time
from collections.abc import Callable
from typing import Literal

from prometheus_client import CollectorRegistry, Counter

from gateway.limits import DIAGNOSTIC_INTERVAL_S

log = logging.getLogger(__name__)

Limit = Literal["connections", "signups", "logins"]
ProxyProblem = Literal["undeclared", "no_header", "no_address", "no_tls"]
SocketProblem = Literal["origin", "path", "handshake"]

_SETTINGS: dict[Limit, str] = {
    "connections": "connections_per_address",
    "signups": "signups_per_address_hour",
    "logins": "logins_per_address_minute",
}
_DECLARE = "list it in proxies if it sends a PROXY header, or in web_proxies if it sets X-Forwarded-For"
_PROXY_CURES: dict[ProxyProblem, str] = {
    "undeclared": (
        "looks like a proxy that was not declared: it sent %s. If it is yours, "
        f"{_DECLARE}. Until then its players are refused, or share one address's limits"
    ),
    "no_header": (
        "is in the proxies setting, and was closed: %s. Have it send the PROXY protocol, "
        "or list it in web_proxies if it sets X-Forwarded-For"
    ),
    "no_address": (
        "is in the web_proxies setting, but %s, so its players share one address's limits. "
        "Have it set that header. In nginx: proxy_set_header X-Forwarded-For $remote_addr"
    ),
    "no_tls": (
        "passed on %s without TLS, which was refused. If that proxy ends TLS, "
        "have it connect with TLS too, or take tls_cert out of the gateway's settings"
    ),
}
_SOCKET_CURES: dict[SocketProblem, str] = {
    "origin": (
        "If that page is yours, list its origin in web_origins. Or list its proxy in web_proxies, and have "
        "that pass Host on with its port. In nginx: proxy_set_header Host $http_host"
    ),
    "path": (
        "The page is at / and the socket at /ws, so a proxy must take its own sub-path off. "
        "In nginx, end both location and proxy_pass with a slash"
    ),
    "handshake": (
        "A proxy must pass the upgrade on. In nginx: proxy_http_version 1.1, "
        "proxy_set_header Upgrade $http_upgrade, and proxy_set_header Connection upgrade"
    ),
}


class Diagnostics:
    def __init__(self, registry: CollectorRegistry, now_s: Callable[[], float] = time.monotonic) -> None:
        def counter(name: str, meaning: str, label: str, values: list[str]) -> Counter:
            made = Counter(f"tessera_gateway_{name}", meaning, [label], registry=registry)
            for value in values:
                made.labels(value)  # From 0, so that a rate sees the first burst.
            return made

        self._limits = counter("address_refusals", "Refusals by a limit by address", "limit", [*_SETTINGS])
        self._proxies = counter(
            "proxy_problems", "Signs of a proxy that is set up wrongly", "problem", [*_PROXY_CURES]
        )
        self._sockets = counter(
            "refused_sockets", "Requests for a WebSocket that were refused", "reason", [*_SOCKET_CURES]
        )
        self._now_s = now_s
        self._quiet_until: dict[str, float] = {}
        self._unlogged: dict[str, int] = {}
        self._has_told_of_loopback = False

    def limit_reached(self, limit: Limit, address: str) -> None:
        self._limits.labels(limit).inc()
        self._warn(
            limit,
            f"refused a client at {address}, which has reached {_SETTINGS[limit]}. If that is a balancer, "
            f"which hides its players' addresses, {_DECLARE}. If it can do neither, or if many players "
            "share that network, list it in unlimited_addresses",
        )

    def proxy_problem(self, problem: ProxyProblem, proxy: object, detail: object) -> None:
        self._proxies.labels(problem).inc()
        self._warn(problem, f"{proxy} {_PROXY_CURES[problem] % detail}")

    def socket_refused(self, problem: SocketProblem, peer: object, detail: str) -> None:
        self._sockets.labels(problem).inc()
        self._warn(problem, f"refused a WebSocket from {peer}: {detail}. {_SOCKET_CURES[problem]}")

    def proxied_page_missing(self, proxy: object, path: str) -> None:
        self._warn("page", f"{proxy} asked for {path}, which is not found (404). {_SOCKET_CURES['path']}")

    def spared_many(self, what: str) -> None:
        """The only sign of a proxy on this machine that adds nothing. Bots and load tests give it too."""
        if not self._has_told_of_loopback:
            self._has_told_of_loopback = True
            log.info("the limits by address spare %s. If they come through a proxy, %s", what, _DECLARE)

    def _warn(self, kind: str, message: str) -> None:
        now_s = self._now_s()
        if now_s < self._quiet_until.get(kind, now_s):
            self._unlogged[kind] = self._unlogged.get(kind, 0) + 1
            return
        self._quiet_until[kind] = now_s + DIAGNOSTIC_INTERVAL_S
        more = self._unlogged.pop(kind, 0)
        log.warning("%s%s", message, f" ({more} more since the last such line)" if more else "")
