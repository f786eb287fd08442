"""What a Redis URL means, and how to speak of it without giving a password away."""

import os
import re
import ssl
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import SplitResult, parse_qs, parse_qsl, quote, unquote, urlsplit

import redis
from redis.connection import parse_url
from redis.exceptions import AskError, MovedError, TryAgainError

from protocol.common.files import read_path
from store.errors import SlotMoving
from store.keys import KEY_PREFIX, prefix_for

SENTINEL_SUFFIX = "+sentinel"
SENTINEL_PORT = 26379
CLUSTER_SUFFIX = "+cluster"
REDIS_PORT = 6379

Host = tuple[str, int]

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
    "redis+cluster": _PLAIN,
    "rediss+cluster": _PLAIN | _TLS,
}
# Tessera's own, with their values. A world's name has nothing that a key pattern or a hash tag would read.
_OWN_OPTIONS = {"replicas": "[0-9]", "world": "[A-Za-z0-9_.-]{1,64}", "assume_durable": "true|false"}
# By OpenSSL's code for the failure.
_CERTIFICATE_CURES = {
    9: "check this machine's clock",
    10: "renew it",
    62: "give the host by a name that the certificate has",
    64: "give the host by a name that the certificate has",
}


class OwnOptions(NamedTuple):
    prefix: str
    """Of the world's keys."""
    replicas: int | None
    """How many must have a write before it counts. None if nothing is known of replicas."""
    assume_durable: bool
    """The operator's word that settings which Redis hides are durable ones."""


@dataclass(frozen=True)
class Sentinels:
    hosts: list[Host]
    service: str
    own_options: dict[str, Any] = field(repr=False)
    primary_options: dict[str, Any] = field(repr=False)


@dataclass(frozen=True)
class Cluster:
    hosts: list[Host]
    node_options: dict[str, Any] = field(repr=False)


URL_RULE = (
    "it must look like redis://[user:password@]host[:port][/db], rediss://..., unix:///path, "
    "redis+sentinel://[user:password@]host:port[,host:port...]/service[/db] or "
    "redis+cluster://[user:password@]host:port[,host:port...], with punctuation "
    "in the password percent-encoded, and only the ?options that docs/redis.md lists, "
    "such as ?world=NAME with up to 64 of A-Z a-z 0-9 . _ -"
)


def check_url(url: str) -> str:
    """Return the URL with its scheme in lower case and each ~ expanded, or raise ValueError."""
    parts = urlsplit(_without_hosts(url))
    url = _HOME_PATH.sub(_expand_home, parts.scheme + url[len(parts.scheme) :])
    plain, _ = split_url(url)
    given = dict(parse_qsl(plain.partition("?")[2], keep_blank_values=True, strict_parsing=True))
    if parts.scheme not in _OPTIONS or parts.fragment or given.keys() - _OPTIONS[parts.scheme]:
        raise ValueError("not a Redis URL")
    if given.get("ssl_cert_reqs", "none") not in ("none", "optional", "required"):
        raise ValueError("not a way to check certificates")
    if "ssl_keyfile" in given and "ssl_certfile" not in given:
        raise ValueError("a key without its certificate")
    if sentinels_in(plain) is None and cluster_in(plain) is None:
        server_options(plain)
    return url


def _expand_home(found: re.Match[str]) -> str:
    return found["before"] + quote(str(read_path(unquote(found["path"]))))


def split_url(url: str) -> tuple[str, OwnOptions]:
    """The URL as redis-py takes it, and the options that are Tessera's own."""
    address, _, query = url.partition("?")
    own, others = {}, []
    for option in query.split("&") if query else []:
        name, _, value = option.partition("=")
        if name not in _OWN_OPTIONS:
            others.append(option)
        elif name in own or not re.fullmatch(_OWN_OPTIONS[name], value):
            raise ValueError(f"not a value for {name}")
        else:
            own[name] = value
    fails_over = address.partition(":")[0].endswith((SENTINEL_SUFFIX, CLUSTER_SUFFIX))
    options = OwnOptions(
        prefix_for(own["world"]) if "world" in own else KEY_PREFIX,
        int(own["replicas"]) if "replicas" in own else 1 if fails_over else None,
        own.get("assume_durable") == "true",
    )
    return f"{address}?{'&'.join(others)}" if others else address, options


def sentinels_in(url: str) -> Sentinels | None:
    """None for any other kind of URL."""
    parts = urlsplit(_without_hosts(url))
    if not parts.scheme.endswith(SENTINEL_SUFFIX):
        return None
    service, _, database = parts.path.removeprefix("/").partition("/")
    if not service or "@" in service:
        raise ValueError("no service")
    primary = _options_for_any_host(parts._replace(path=f"/{database}"))
    own = {name: value for name, value in primary.items() if name.startswith("ssl")}
    own |= {name.removeprefix("sentinel_"): primary.pop(name) for name in _SENTINEL & primary.keys()}
    return Sentinels(_listed_hosts(url, SENTINEL_PORT), unquote(service), own, primary)


def cluster_in(url: str) -> Cluster | None:
    """None for any other kind of URL."""
    parts = urlsplit(_without_hosts(url))
    if not parts.scheme.endswith(CLUSTER_SUFFIX):
        return None
    options = _options_for_any_host(parts)
    if options.pop("db", 0):
        raise ValueError("a cluster has only database 0")
    return Cluster(_listed_hosts(url, REDIS_PORT), options)


def server_options(url: str) -> dict[str, Any]:
    """Takes the URL of a single server."""
    parts = urlsplit(url)
    options: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
    if parts.scheme == "unix":
        is_complete = "path" in options and not parts.hostname
    else:  # redis-py would quietly take localhost for a missing host, and 0 for a misspelt database
        is_complete = "host" in options and re.fullmatch(r"/?\d*/?", parts.path) is not None
    if not is_complete:
        raise ValueError("not a Redis URL")
    options.pop("connection_class", None)  # A blocking one, which not every pool wants.
    if parts.scheme == "rediss":
        # From Python 3.13 on, this refuses an authority that `openssl req -x509` has made.
        options["ssl_exclude_verify_flags"] = [ssl.VERIFY_X509_STRICT]
    return options


def without_password(url: str) -> str:
    parts = urlsplit(_without_hosts(url))
    world = "".join(f"?world={name}" for name in parse_qs(parts.query).get("world", ()))
    return f"{parts.scheme}://{_hosts(url)}{parts.path}{world}"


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
        cure = _CERTIFICATE_CURES.get(
            cause.verify_code, "?ssl_ca_certs=FILE must have the authority that signed it"
        )
        return f"its certificate is not trusted ({cause.verify_message.rstrip('.')}): {cure}"
    if is_slot_moving(error):
        return (
            "the world's hash slot is moving to another node: "
            "if that has stopped halfway, finish it as docs/redis.md says, not with '--cluster fix'"
        )
    if isinstance(error, MovedError):
        return f"the world's hash slot is now on {error.host}:{error.port}"
    return str(error)


def is_slot_moving(error: Exception) -> bool:
    return isinstance(error, SlotMoving | AskError | TryAgainError) and not isinstance(error, MovedError)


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


def _listed_hosts(url: str, usual_port: int) -> list[Host]:
    found = []
    for host in _hosts(url).split(","):
        parts = urlsplit(f"//{host}")
        if not parts.hostname:
            raise ValueError("no host")
        found.append((parts.hostname, parts.port or usual_port))
    return found


def _options_for_any_host(parts: SplitResult) -> dict[str, Any]:
    scheme = parts.scheme.partition("+")[0]
    options = server_options(parts._replace(scheme=scheme).geturl())
    del options["host"]
    return options | {"ssl": scheme == "rediss"}
