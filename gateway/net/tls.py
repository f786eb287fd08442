"""The certificate that both ports present. A renewed one is picked up without a restart."""

import logging
import ssl
from pathlib import Path

from core_ext.relay.tls import TlsEndpoint

log = logging.getLogger(__name__)


class CertificateError(Exception):
    """Its message is for the operator."""


def looks_like_tls(first_bytes: bytes) -> bool:
    """A HELLO of 22 bytes has the same first byte, but never the same second."""
    return first_bytes[:2] in (b"\x16", b"\x16\x03")


def _refuse_passphrase() -> str:
    raise CertificateError("the key has a passphrase: store it without one, readable by Tessera alone")


class Certificate:
    def __init__(self, chain: Path, key: Path | None) -> None:
        self._chain = chain
        self._key = key or chain
        self._file_versions = self._read_file_versions()
        self._endpoint = self._load()

    def endpoint(self) -> TlsEndpoint:
        if (versions := self._read_file_versions()) != self._file_versions:
            self._file_versions = versions
            try:
                self._endpoint = self._load()
                log.info("loaded the renewed certificate")
            except CertificateError as error:
                log.warning("keeping the old certificate: %s", error)
        return self._endpoint

    def _read_file_versions(self) -> list[tuple[int, int, int]]:
        try:
            found = self._chain.stat(), self._key.stat()
        except OSError:
            return []
        return [(each.st_ino, each.st_ctime_ns, each.st_size) for each in found]

    def _load(self) -> TlsEndpoint:
        for path, label in ((self._chain, "CERTIFICATE"), (self._key, "PRIVATE KEY")):
            try:
                if f"{label}-----".encode() not in path.read_bytes():
                    raise CertificateError(f"{path} holds no {label.lower()} in PEM form, saved as UTF-8")
            except OSError as error:
                raise CertificateError(f"cannot read {path}: {error.strerror}") from None
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        # It would be a handshake in the middle of a tick. OpenSSL 3 refuses it unasked, and 1.1.1 does not.
        context.options |= ssl.OP_NO_RENEGOTIATION
        try:
            context.load_cert_chain(self._chain, self._key, _refuse_passphrase)
        except OSError as error:
            is_mismatch = "MISMATCH" in str(error) or "NO_CERTIFICATE_ASSIGNED" in str(error)
            problem = "does not belong to" if is_mismatch else "cannot be loaded with"
            raise CertificateError(
                f"the key in {self._key} {problem} the certificate in {self._chain}"
            ) from None
        return TlsEndpoint(context)
