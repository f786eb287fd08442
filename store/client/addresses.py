"""What a Redis URL means, and how to speak of it without giving a password away."""

import os
import re
import ssl
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import redis
from redis.connection import parse_url

from protocol.common.files import read_path

SENTINEL_SUFFIX = "+sentinel"
SENTINEL_PORT = 26379

_TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
_HOME_PATH = re.compile(rf"(?P<before>^unix://|[?&](?:{'|'.join(_TLS_FILES)})=)(?P<path>(?:~|%7[Ee])[^?&#]*)")
_PLAIN = {"db", "username", "password"}
_TLS = {*_TLS_FILES, "ssl_password", "ssl_check_hostname", "ssl_cert_reqs"}
_SENTINEL = {"sentinel_username", "sentinel_password"}
# redis-py knows more, but some would make it repeat a request, or change the shape of replies.
_OPTIONS = {
    "unix": _PLAIN,
    "redis": _PLAIN,
    "rediss": _PLAIN | _TLS,
    "redis+sentinel": _PLAIN | _SENTINEL,
    "rediss+sentinel": _PLAIN | _TLS | _SENTINEL,
}


@dataclass(frozen=True)
class Sentinels:
    hosts: list[tuple[str, int]]
    service: str
    own_options: dict[str, Any] = field(repr=False)
    primary_options: dict[str, Any] = field(repr=False)


URL_RULE = (
    "it must look like redis://[user:password@]host[:port][/db], rediss://..., unix:///path or "
    "redis+sentinel://[user:password@]host:port[,host:port...]/service[/db], with punctuation "
    "in the password percent-encoded, and only the ?options that docs/redis.md lists"
)


def check_url(url: str) -> str:
    """Return the URL with its scheme in lower case and each ~ expanded, or raise ValueError."""
    parts = urlsplit(_without_hosts(url))
    url = _HOME_PATH.sub(_expand_home, parts.scheme + url[len(parts.scheme) :])
    plain, _ = split_replicas(url)
    given = dict(parse_qsl(plain.partition("?")[2], keep_blank_values=True, strict_parsing=True))
    if parts.scheme not in _OPTIONS or parts.fragment or given.keys() - _OPTIONS[parts.scheme]:
        raise ValueError("not a Redis URL")
    if given.get("ssl_cert_reqs", "none") not in ("none", "optional", "required"):
        raise ValueError("not a way to check certificates")
    if "ssl_keyfile" in given and "ssl_certfile" not in given:
        raise ValueError("a key without its certificate")
    if sentinels_in(plain) is None:
        _server_options(plain)
    return url


def _expand_home(found: re.Match[str]) -> str:
    return found["before"] + quote(str(read_path(unquote(found["path"]))))


def split_replicas(url: str) -> tuple[str, int | None]:
    """The URL as redis-py takes it, and how many replicas must have a write before it counts.

    That is one with Sentinel. None means that nothing is known of replicas, and 0 that losses are accepted.
    """
    address, _, query = url.partition("?")
    options = query.split("&") if query else []
    given = [option.removeprefix("replicas=") for option in options if option.startswith("replicas=")]
    if len(given) > 1 or not all(re.fullmatch("[0-9]", each) for each in given):
        raise ValueError("not a number of replicas")
    others = "&".join(option for option in options if not option.startswith("replicas="))
    default = 1 if address.partition(":")[0].endswith(SENTINEL_SUFFIX) else None
    return f"{address}?{others}" if others else address, int(given[0]) if given else default


def sentinels_in(url: str) -> Sentinels | None:
    """None for the URL of a single server."""
    parts = urlsplit(_without_hosts(url))
    if not parts.scheme.endswith(SENTINEL_SUFFIX):
        return None
    scheme = parts.scheme.removesuffix(SENTINEL_SUFFIX)
    service, _, database = parts.path.removeprefix("/").partition("/")
    if not service or "@" in service:
        raise ValueError("no service")
    primary = _server_options(parts._replace(scheme=scheme, path=f"/{database}").geturl())
    for name in ("host", "connection_class"):
        primary.pop(name, None)
    primary["ssl"] = scheme == "rediss"
    own = {name: value for name, value in primary.items() if name.startswith("ssl")}
    own |= {name.removeprefix("sentinel_"): primary.pop(name) for name in _SENTINEL & primary.keys()}
    return Sentinels([_sentinel_at(host) for host in _hosts(url).split(",")], unquote(service), own, primary)


def without_password(url: str) -> str:
    parts = urlsplit(_without_hosts(url))
    return f"{parts.scheme}://{_hosts(url)}{parts.path}"


def find_unreadable_file(url: str) -> str | None:
    """The TLS library does not say which file it missed."""
    for name, path in parse_qsl(urlsplit(_without_hosts(url)).query):
        if name in _TLS_FILES and not os.access(path, os.R_OK):
            return f"cannot read {path}, which {name} names"
    return None


def explain(error: Exception, password_hint: str = "the password") -> str:
    """Why a connection failed, in an operator's words."""
    if isinstance(error, redis.AuthenticationError):
        if "without any password configured" in str(error):
            return f"it has no password, so leave out {password_hint}"
        if "authentication required" in str(error).lower():
            return f"it wants a password, so add {password_hint} to the URL"
        return f"it refused the user name or {password_hint}"
    if isinstance(cause := error.__context__, ssl.SSLCertVerificationError):
        return (
            f"its certificate is not trusted ({cause.verify_message.rstrip('.')}); "
            "it must name this host, and a private authority goes in ?ssl_ca_certs=FILE"
        )
    return str(error)


# Python refuses a list of hosts that has an IPv6 address in it, so that part is read here.
_AUTHORITY = re.compile(r"(?P<before>[^/?#]*//([^/?#]*@)?)(?P<hosts>[^/?#]*)(?P<after>.*)", re.DOTALL)


def _split(url: str) -> re.Match[str]:
    if (found := _AUTHORITY.fullmatch(url)) is None:
        raise ValueError("not a URL")
    return found


def _hosts(url: str) -> str:
    return _split(url)["hosts"]


def _without_hosts(url: str) -> str:
    return _split(url).expand(r"\g<before>host\g<after>")


def _sentinel_at(host: str) -> tuple[str, int]:
    parts = urlsplit(f"//{host}")
    if not parts.hostname:
        raise ValueError("no host")
    return parts.hostname, parts.port or SENTINEL_PORT


def _server_options(url: str) -> dict[str, Any]:
    parts = urlsplit(url)
    options: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
    if parts.scheme == "unix":
        is_complete = "path" in options and not parts.hostname
    else:  # redis-py would quietly take localhost for a missing host, and 0 for a misspelt database
        is_complete = "host" in options and re.fullmatch(r"/?\d*/?", parts.path) is not None
    if not is_complete:
        raise ValueError("not a Redis URL")
    return options
