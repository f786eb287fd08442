"""Counts connections, in all and by address, from the moment that they are accepted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Address, IPv6Network, ip_address

from gateway import errors
from gateway.limits import MAX_BEING_REFUSED
from gateway.net.diagnostics import Diagnostics
from gateway.net.proxy_header import Address
from protocol.session import Error, ErrorCode

Networks = Sequence[IPv4Network | IPv6Network]

# One home or one phone has a whole IPv6 network of this size to choose from.
IPV6_PREFIX = 64
CROWDED_ADDRESS = Error(ErrorCode.FULL, "too many connections come from this address; close one")


def unmapped_address(address: str | Address) -> Address:
    """A socket that listens on IPv6 shows IPv4 clients as mapped addresses."""
    parsed = ip_address(address)
    return (parsed.ipv4_mapped if isinstance(parsed, IPv6Address) else None) or parsed


def is_within(address: Address, networks: Networks) -> bool:
    return any(address in network for network in networks)


@dataclass
class Admission:
    max_total: int
    max_per_address: int
    unlimited: Networks
    diagnostics: Diagnostics
    admitted: int = 0
    on_loopback: int = 0
    being_refused: int = 0
    by_address: Counter[str] = field(default_factory=Counter)


class Permit:
    """One connection's place in the counts. Whoever holds the connection releases it at the end."""

    __slots__ = ("_admission", "_is_held", "_is_on_loopback", "address", "peer", "refusal")

    def __init__(self, admission: Admission, peer: Address) -> None:
        self._admission = admission
        self._is_held = True
        self._is_on_loopback = False
        self.peer = peer
        """Who has connected, or whom a PROXY header has named."""
        self.address: str | None = None
        """What the limits by address count it under, unless they spare it."""
        self.refusal: Error | None = None
        admission.admitted += 1
        if admission.admitted > admission.max_total:
            self.refuse(errors.FULL)

    @property
    def may_linger(self) -> bool:
        return self.refusal is None or self._admission.being_refused <= MAX_BEING_REFUSED

    def identify(self, client: Address, *, is_proxy: bool = False) -> None:
        """Counts it once. Loopback is spared, but not as a proxy, behind which anyone may be."""
        admission = self._admission
        if self.refusal or self.address or is_within(client, admission.unlimited):
            return
        is_spared = client.is_loopback and not is_proxy
        admission.on_loopback += is_spared - self._is_on_loopback
        self._is_on_loopback = is_spared
        if is_spared:
            if admission.on_loopback > admission.max_per_address:
                admission.diagnostics.spared_many(f"{admission.on_loopback} connections from this machine")
            return
        address = str(
            client if client.version == 4 else IPv6Network((int(client), IPV6_PREFIX), strict=False)
        )
        if admission.by_address[address] >= admission.max_per_address:
            self.refuse(CROWDED_ADDRESS)
            admission.diagnostics.limit_reached("connections", address)
        else:
            self.address = address
            admission.by_address[address] += 1

    def refuse(self, error: Error) -> None:
        if self.refusal is None:
            self.refusal = error
            self._admission.admitted -= 1
            self._admission.being_refused += 1

    def release(self) -> None:
        if not self._is_held:
            return
        self._is_held = False
        admission = self._admission
        admission.on_loopback -= self._is_on_loopback
        if self.refusal:
            admission.being_refused -= 1
        else:
            admission.admitted -= 1
        if self.address is not None:
            admission.by_address[self.address] -= 1
            if not admission.by_address[self.address]:
                del admission.by_address[self.address]
