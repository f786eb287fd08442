"""What ops serves beside its probes: discovery, and the live page with its state and land."""

import json
import re
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path

from gateway.http.site import Reply, StaticSite, refusal
from shard.errors import SetupError
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.world import presence
from tessera.ops.http import ok
from tessera.ops.monitor import Monitor
from tessera.ops.targets import list_targets
from tessera.settings import Settings

_LAND = re.compile(r"/land/([0-9]{1,3}),([0-9]{1,3})\.png")


class Pages:
    def __init__(self, connection: BlockingConnection, settings: Settings) -> None:
        self._connection = connection
        self._site = StaticSite([("/", Path(__file__).with_name("static"))])
        self._monitor = Monitor(connection, settings)

    def handle(self, path: str, headers: Mapping[str, str]) -> Reply:
        try:
            if path == "/targets":
                return ok("application/json", list_targets(self._connection.call(presence.overview(""))))
            if path == "/state":
                return ok("application/json", json.dumps(self._monitor.state()).encode())
            land, zone = self._monitor.land_map, _LAND.fullmatch(path)
            if land and zone and (png := land.backdrop(int(zone[1]), int(zone[2]))):
                return ok("image/png", png)
        except (StoreError, SetupError) as error:
            # Prometheus then keeps the targets that it has.
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
        return self._site.get(path.encode(), headers)
