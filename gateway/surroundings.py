"""What all the sessions of a gateway share."""

from collections.abc import Callable
from dataclasses import dataclass

from core_ext.relay.relay import Relay
from gateway.hashing import HashQueue
from gateway.links import ShardLink
from gateway.login_limits import LoginLimits
from gateway.login_queue import LoginQueue
from gateway.metrics import GatewayMetrics
from protocol.session import Delivery
from store.accounts import Destination
from store.asking import Store
from store.clock import Clock


@dataclass(frozen=True)
class Surroundings:
    relay: Relay
    clock: Clock
    store: Store
    metrics: GatewayMetrics
    random_bytes: Callable[[int], bytes]
    link_to: Callable[[Destination], ShardLink]
    delivery: Delivery
    limits: LoginLimits
    logins: LoginQueue
    hashes: HashQueue
