"""What ops serves beside its probes: discovery, and the live page with its state and land."""

import json
import re
from collections.abc import Mapping
from http import HTTPStatus
from pathlib import Path

from gateway.http.site import Reply, StaticSite, refusal
from shard.errors import SetupError
from shard.plugins.registry import installed_games
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.world import presence
from tessera.ops import store_view
from tessera.ops.http import ok
from tessera.ops.monitor import Monitor
from tessera.ops.targets import list_targets

_LAND = re.compile(r"/land/([0-9]{1,3}),([0-9]{1,3})\.png")


class Pages:
    def __init__(self, connection: BlockingConnection, monitor: Monitor) -> None:
        self._connection = connection
        self._site = StaticSite(
            {f"/{path.name}": path for path in Path(__file__).with_name("static").iterdir()}
        )
        self._monitor = monitor
        self._land = installed_games()[monitor.land_game].land_map(connection) if monitor.land_game else None
        self._zones_across = 0.0

    def handle(self, path: str, headers: Mapping[str, str]) -> Reply:
        try:
            if path == "/targets":
                return self._targets()
            if path == "/state":
                return self._state()
            land, zone = self._land, _LAND.fullmatch(path)
            if land and zone and (png := land.backdrop(int(zone[1]), int(zone[2]))):
                return ok("image/png", png)
        except (StoreError, SetupError) as error:
            # Prometheus then keeps the targets that it has.
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(error))
        return self._site.get(path.encode(), headers)

    def _targets(self) -> Reply:
        monitor = self._monitor
        # A Prometheus that starts while Redis is away must still find the processes that will say so.
        is_known = monitor.store_error and monitor.view is not store_view.EMPTY
        overview = monitor.view.overview if is_known else self._connection.call(presence.overview(""))
        return ok("application/json", list_targets(overview, monitor.roster.unlisted))

    def _state(self) -> Reply:
        state = self._monitor.state()
        # Once only: the page must be answered at once while Redis is frozen.
        if state["mapped_game"] and self._land and not (self._zones_across or state["store_error"]):
            self._zones_across = self._land.zones_across()
        return ok("application/json", json.dumps(state | {"zones_across": self._zones_across}).encode())
