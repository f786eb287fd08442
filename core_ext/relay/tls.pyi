from ssl import SSLContext
from typing import Self

from typing_extensions import disjoint_base

@disjoint_base
class TlsEndpoint:
    def __new__(cls, context: SSLContext, server_hostname: str | None = None) -> Self:
        """A server, or with `server_hostname` a client. One thread must use all of its sessions."""

@disjoint_base
class TlsSession:
    def __new__(cls, endpoint: TlsEndpoint) -> Self: ...
    @property
    def is_established(self) -> bool: ...
    @property
    def has_ended(self) -> bool:
        """It reads no more: either side has closed it, or it has failed."""

    @property
    def failure(self) -> OSError | None: ...
    def receive(self, data: bytes) -> tuple[bytes, bytes]:
        """The plaintext, and what to send back. A client starts its handshake by receiving nothing."""

    def send(self, plaintext: bytes) -> bytes:
        """The records to send. It must be established."""

    def close(self) -> bytes:
        """The close_notify to send, unless it has closed or failed already."""
