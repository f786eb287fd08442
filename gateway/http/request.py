"""What a request asks for, and the refusals of RFC 9110 and 9112 that do not depend on the resource."""

import re
from collections.abc import Iterable, Mapping, Sequence
from http import HTTPMethod, HTTPStatus
from typing import NamedTuple
from urllib.parse import unquote

from gateway.http import fields
from gateway.http.site import Reply, refusal

READ_METHODS = ("GET", "HEAD")
MAX_QUOTED_CHARACTERS = 100

_ABSOLUTE_FORM = re.compile(r"(?i:https?|wss?)://([^/?]+)(.*)")
_HOST = re.compile(r"(\[[0-9A-Fa-f:.]+\]|[\w.~%!$&'()*+,;=-]*)(:\d*)?", re.ASCII)


class Request(NamedTuple):
    method: str
    path: str
    version: str
    host: str
    """With its port. Empty if the request names none."""
    headers: Mapping[str, str]


def read_request(method: str, target: str, version: str, lines: Iterable[tuple[str, str]]) -> Request | Reply:
    """The request, or its refusal."""
    headers = fields.combine(lines)
    host = headers.get("host", "")
    if not version.startswith("1."):
        return refusal(HTTPStatus.HTTP_VERSION_NOT_SUPPORTED, "This port speaks HTTP/1.1.")
    if not _HOST.fullmatch(host) or ("host" not in headers and version != "1.0"):
        return refusal(HTTPStatus.BAD_REQUEST, "The Host header is missing or malformed.")
    if "transfer-encoding" in headers and ("content-length" in headers or version == "1.0"):
        return refusal(HTTPStatus.BAD_REQUEST, "The length of that request is in doubt.")
    if absolute := _ABSOLUTE_FORM.fullmatch(target):
        host, target = absolute[1], "/" + absolute[2].removeprefix("/")
    has_path = target.startswith("/") or method == "CONNECT" or (method, target) == ("OPTIONS", "*")
    if not (has_path and _HOST.fullmatch(host)):
        return refusal(HTTPStatus.BAD_REQUEST, "The address is malformed.")
    # An escaped slash separates nothing, so it stays escaped.
    path = "/".join(unquote(each).replace("/", "%2F") for each in target.partition("?")[0].split("/"))
    return Request(method, path, version, host, headers)


def check_method(method: str, allowed: Sequence[str]) -> Reply | None:
    if method in allowed:
        return None
    is_known = method in HTTPMethod.__members__
    status = HTTPStatus.METHOD_NOT_ALLOWED if is_known else HTTPStatus.NOT_IMPLEMENTED
    return refusal(status, f"This takes only {', '.join(allowed)}.", {"Allow": ", ".join(allowed)})


def quoted(text: str) -> str:
    """A client's text, for the log."""
    return repr(text[:MAX_QUOTED_CHARACTERS])
