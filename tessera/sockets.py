"""Listening sockets, and their addresses."""

import errno
import socket

from gateway.net.tls import Certificate, CertificateError
from protocol.common.cli import CommandError
from tessera.settings import Settings

# The kernel caps this at its own maximum. The default of 100 would drop a burst of logins.
BACKLOG = 65535
PAIR_TRIES = 50


def listen(host: str, port: int, setting: str) -> socket.socket:
    try:
        # Some systems put ::1 first for localhost, and clients look at 127.0.0.1.
        address = "127.0.0.1" if host == "localhost" else host
        family = socket.getaddrinfo(address, port, type=socket.SOCK_STREAM)[0][0]
        return socket.create_server(
            (address, port), family=family, backlog=BACKLOG, dualstack_ipv6=host == "::"
        )
    except (OSError, OverflowError, UnicodeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            advice = f"stop what uses it, or choose another {setting}"
            raise CommandError(f"port {port} on {host} is in use: {advice}") from error
        reason = str(getattr(error, "strerror", None) or error).partition(" (while")[0]
        raise CommandError(f"cannot listen on {host}, port {port}: {reason}") from error


def listen_for_players(host: str, port: int) -> tuple[socket.socket, socket.socket]:
    """For TCP, and on the next port for the web. Port 0 picks a free pair."""
    tries_left = 1 if port else PAIR_TRIES
    while True:
        tries_left -= 1
        first = listen(host, port, "--port")
        try:
            return first, listen(host, first.getsockname()[1] + 1, "--port: the web takes the one after it")
        except CommandError:
            first.close()
            if not tries_left:
                raise


def load_certificate(settings: Settings) -> Certificate | None:
    if settings.tls_key and not settings.tls_cert:
        raise CommandError("tls_key is set, but tls_cert is not")
    try:
        return Certificate(settings.tls_cert, settings.tls_key) if settings.tls_cert else None
    except CertificateError as error:
        raise CommandError(f"cannot use TLS: {error}") from None


def is_wildcard(host: str) -> bool:
    return host in ("0.0.0.0", "::")


def reachable_host(host: str) -> str:
    """A name by which others can reach a socket bound to `host`."""
    return socket.gethostname() if is_wildcard(host) else host


def url(scheme: str, host: str, port: int) -> str:
    host = reachable_host(host)
    return f"{scheme}://[{host}]:{port}" if ":" in host else f"{scheme}://{host}:{port}"
