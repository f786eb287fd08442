"""What the web port answers: the browser client's files, its key cookies, and the opening of WebSockets."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from http import HTTPStatus

from gateway.http import handshake, key_cookies, origins
from gateway.http.forwarding import Sender, find_sender
from gateway.http.request import READ_METHODS, Request, check_method, quoted
from gateway.http.site import Reply, StaticSite, refusal
from gateway.net.admission import Networks, Permit
from gateway.net.diagnostics import Diagnostics
from gateway.net.listener import NEEDS_TLS
from gateway.net.relay_adapter import RelayAdapter

SOCKET_PATH = "/ws"
MOVING_PAGE = b"/moving.html"
_METHODS: dict[str, Sequence[str]] = {SOCKET_PATH: ("GET",), key_cookies.PATH: key_cookies.METHODS}


@dataclass(frozen=True)
class WebConfig:
    site: StaticSite
    origins: Collection[str]
    """Pages that may connect, besides the world's own."""
    is_private: bool
    port: int
    proxies: Networks
    """Those whose X-Forwarded-For is believed."""
    diagnostics: Diagnostics


def refuse_method(request: Request) -> Reply | None:
    return check_method(request.method, _METHODS.get(request.path, READ_METHODS))


@dataclass(frozen=True)
class Routes:
    """For one connection. A proxy may send many clients' requests on it, until one becomes a WebSocket."""

    _config: WebConfig
    _adapter: RelayAdapter
    _permit: Permit
    _ends: Sequence[str]
    """The addresses at both ends of its socket."""

    def answer(self, request: Request) -> Reply:
        config, peer = self._config, self._permit.peer
        sender = find_sender(request, peer, config.port, config.proxies)
        if sender.problem:
            problem, detail = sender.problem
            config.diagnostics.proxy_problem(problem, sender.address, detail)
        if refused := refuse_method(request):
            return refused
        if request.path == SOCKET_PATH:
            return self._open_socket(request, sender)
        if self._permit.refusal:
            return self._turn_away(request)
        if request.path == key_cookies.PATH:
            return key_cookies.handle(request.method, request.headers, [*self._ends, str(sender.address)])
        reply = config.site.get(request.path.encode(), request.headers)
        if reply.status == HTTPStatus.NOT_FOUND:
            if handshake.wants_socket(request):
                config.diagnostics.socket_refused("path", peer, f"{quoted(request.path)} is not found (404)")
            elif request.path.endswith("/") and (sender.is_proxy or sender.is_forwarded):
                config.diagnostics.proxied_page_missing(peer, quoted(request.path))
        return reply

    def _turn_away(self, request: Request) -> Reply:
        site, error = self._config.site, self._permit.refusal
        assert error
        if error is NEEDS_TLS and request.path.startswith("/common/"):
            return site.get(request.path.encode(), request.headers)
        self._adapter.count_refusal(self._permit)
        if error is NEEDS_TLS and site.is_page(request.path.encode()):
            # Only a page of this origin can reach the login keys that were stored before the world had TLS.
            return site.get(MOVING_PAGE, {})._replace(status=HTTPStatus.BAD_REQUEST)
        status = HTTPStatus.BAD_REQUEST if error is NEEDS_TLS else HTTPStatus.SERVICE_UNAVAILABLE
        return refusal(status, f"Sorry: {error.message}.")

    def _open_socket(self, request: Request, sender: Sender) -> Reply:
        config, peer = self._config, self._permit.peer
        reply = handshake.answer(request)
        if reply.status != HTTPStatus.SWITCHING_PROTOCOLS:
            if handshake.wants_socket(request):
                detail = f"its handshake is incomplete or of another version ({reply.status})"
                config.diagnostics.socket_refused("handshake", peer, detail)
            return reply
        origin = request.headers.get("origin")
        if origin is not None and not self._may_connect(origin, request, sender):
            detail = f"its page is at {quoted(origin)}, and its Host is {quoted(request.host)} (403)"
            config.diagnostics.socket_refused("origin", peer, detail)
            return refusal(HTTPStatus.FORBIDDEN, "This page's origin is not in the world's web_origins.")
        self._permit.identify(sender.address, is_proxy=sender.is_proxy)
        return reply if self._permit.may_linger else self._turn_away(request)

    def _may_connect(self, origin: str, request: Request, sender: Sender) -> bool:
        # A page cannot add headers to a WebSocket's request, so those that matter here are a proxy's.
        forwarded = request.headers if sender.is_forwarded else {}
        host, scheme = (
            forwarded.get(f"x-forwarded-{name}", "").partition(",")[0].strip() for name in ("host", "proto")
        )
        return any(
            origins.is_allowed(
                origin,
                each,
                self._config.origins,
                is_private=self._config.is_private and not sender.is_forwarded,
                is_secure=scheme.lower() in ("https", "wss"),
            )
            for each in (request.host, host or request.host)
        )
