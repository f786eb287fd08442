"""What all the sessions of a gateway share."""

from collections.abc import Callable, Container
from dataclasses import dataclass

from core_ext.relay.relay import Relay
from gateway.auth.hashing import HashQueue
from gateway.auth.login_limits import LoginLimits
from gateway.auth.login_queue import LoginQueue
from gateway.hold_ups import HoldUps
from gateway.links import ShardLink
from gateway.locator import Locator
from gateway.metrics import GatewayMetrics
from protocol.session import Delivery
from store.accounts.logins import Destination
from store.client.client import StoreClient
from store.client.clock import Clock


@dataclass(frozen=True)
class GatewayContext:
    relay: Relay
    clock: Clock
    store: StoreClient
    metrics: GatewayMetrics
    random_bytes: Callable[[int], bytes]
    link_to: Callable[[Destination], ShardLink]
    games: Container[str]
    delivery: Delivery
    limits: LoginLimits
    logins: LoginQueue
    hashes: HashQueue
    locator: Locator
    release: str
    hold_ups: HoldUps
    add_probe: Callable[[int], None]
    """Takes the slot of a connection that only probes."""
