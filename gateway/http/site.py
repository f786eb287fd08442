"""The browser client's files, held in memory and served under a strict content security policy."""

import gzip
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from http import HTTPStatus
from pathlib import Path, PurePosixPath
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
    ".msgpack": "application/vnd.msgpack",
    ".webmanifest": "application/manifest+json",
}


class Reply(NamedTuple):
    status: HTTPStatus
    headers: dict[str, str]
    body: bytes


@dataclass
class _File:
    headers: dict[str, str]
    packed: bytes

    @cached_property
    def plain(self) -> bytes:
        """Seldom needed, since every browser takes gzip. It is kept, or a HEAD could cost milliseconds."""
        return gzip.decompress(self.packed)


def refusal(status: HTTPStatus, reason: str, headers: dict[str, str] | None = None) -> Reply:
    plain = SECURITY_HEADERS | {"Content-Type": "text/plain; charset=utf-8"}
    return Reply(status, plain | (headers or {}), f"{reason}\n".encode())


class StaticSite:
    """A request's path is only ever a key, so it cannot reach any other file."""

    def __init__(self, files: Mapping[str, Path | bytes]) -> None:
        """By URL path. A page is served without its `.html` too, and `/index.html` at `/`."""
        self._files: dict[bytes, _File] = {}
        self._pages: set[bytes] = set()
        for name, source in files.items():
            if (suffix := PurePosixPath(name).suffix) not in TYPES:
                continue
            data = source if isinstance(source, bytes) else source.read_bytes()
            tag = f'W/"{hashlib.sha256(data).hexdigest()[:16]}"'
            headers = SECURITY_HEADERS | {"Content-Type": TYPES[suffix], "ETag": tag}
            file = self._files[name.encode()] = _File(headers, gzip.compress(data, compresslevel=6, mtime=0))
            if suffix == ".html" and name.count("/") == 1:
                page = b"/" if name == "/index.html" else name.removesuffix(suffix).encode()
                self._files[page] = file
                self._pages.add(page)

    def is_page(self, path: bytes) -> bool:
        return path in self._pages

    def get(self, path: bytes, headers: Mapping[str, str]) -> Reply:
        """The names of `headers` are in lower case."""
        file = self._files.get(path)
        # As a phone's keyboard or a chat program may leave it. Relative, so that it works under a sub-path.
        if file is None and (page := path.lower().removesuffix(b"/")) in self._pages - {b"/"}:
            location = {"Location": ("." if path.count(b"/") == 1 else "..") + page.decode()}
            return refusal(HTTPStatus.FOUND, "The page is at another address.", location)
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
