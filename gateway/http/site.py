"""The browser client's files, held in memory and served under a strict content security policy."""

import gzip
import hashlib
from collections.abc import Iterable, Mapping
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from gateway.http import fields

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
SECURITY_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Vary": "Accept-Encoding",
}
TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".webmanifest": "application/manifest+json",
}


class Reply(NamedTuple):
    status: HTTPStatus
    headers: dict[str, str]
    body: bytes


class _File(NamedTuple):
    headers: dict[str, str]
    plain: bytes
    packed: bytes


def refusal(status: HTTPStatus, reason: str, headers: dict[str, str] | None = None) -> Reply:
    plain = SECURITY_HEADERS | {"Content-Type": "text/plain; charset=utf-8"}
    return Reply(status, plain | (headers or {}), f"{reason}\n".encode())


class StaticSite:
    """A request's path is only ever a key, so it cannot reach any other file."""

    def __init__(self, mounts: Iterable[tuple[str, Path]]) -> None:
        """Each folder is served under a URL prefix that ends with a slash."""
        self._files: dict[bytes, _File] = {}
        found = {
            prefix + path.relative_to(folder).as_posix(): path
            for prefix, folder in mounts
            for path in folder.rglob("*")
        }
        for name, path in found.items():
            if path.suffix in TYPES and path.is_file():
                data = path.read_bytes()
                tag = f'W/"{hashlib.sha256(data).hexdigest()[:16]}"'
                headers = SECURITY_HEADERS | {"Content-Type": TYPES[path.suffix], "ETag": tag}
                self._files[name.encode()] = _File(headers, data, gzip.compress(data, mtime=0))

    def get(self, path: bytes, headers: Mapping[str, str]) -> Reply:
        """The names of `headers` are in lower case."""
        file = self._files.get(b"/index.html" if path == b"/" else path)
        if file is None:
            return refusal(HTTPStatus.NOT_FOUND, "There is no such page.")
        tag = file.headers["ETag"]
        if headers.get("if-match", "*") != "*":
            return refusal(HTTPStatus.PRECONDITION_FAILED, "Tags here are weak, so If-Match matches none.")
        if fields.names_tag(headers.get("if-none-match", ""), tag):
            return Reply(HTTPStatus.NOT_MODIFIED, SECURITY_HEADERS | {"ETag": tag}, b"")
        if fields.prefers_gzip(headers):
            return Reply(HTTPStatus.OK, file.headers | {"Content-Encoding": "gzip"}, file.packed)
        return Reply(HTTPStatus.OK, file.headers, file.plain)
