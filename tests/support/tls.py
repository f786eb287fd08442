"""The other end of a TLS session, made of the standard library alone."""

import contextlib
import shutil
import ssl

from loadtest.certificate import make_certificate
from tests.support import needs


def needs_openssl():
    if not shutil.which("openssl"):
        needs.missing("openssl is not installed")


def make_contexts(folder):
    """A server's, and that of a client who trusts it."""
    needs_openssl()
    certificate = make_certificate(folder)
    serving = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    serving.load_cert_chain(certificate.chain, certificate.key)
    return serving, certificate.client_context()


class TlsPeer:
    def __init__(self, context, server_hostname=None):
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._ssl = context.wrap_bio(self._incoming, self._outgoing, not server_hostname, server_hostname)
        self.was_closed = False

    @property
    def is_established(self):
        return self._ssl.version() is not None

    def receive(self, data):
        self._incoming.write(data)
        plaintext = b""
        with contextlib.suppress(ssl.SSLWantReadError):
            with contextlib.suppress(ssl.SSLZeroReturnError):
                while piece := self._ssl.read(1 << 16):
                    plaintext += piece
            self.was_closed = True
        return plaintext

    def send(self, plaintext):
        self._ssl.write(plaintext)
        return self.take_output()

    def close(self):
        with contextlib.suppress(ssl.SSLWantReadError):
            self._ssl.unwrap()
        return self.take_output()

    def take_output(self):
        return self._outgoing.read()
