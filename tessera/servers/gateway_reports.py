"""A gateway's answers to ops. They are asked for on another thread."""

import asyncio
import socket
from concurrent.futures import Future

from gateway.gateway import Gateway
from gateway.http.origins import is_loopback
from gateway.metrics import GatewayMetrics
from gateway.prober import ProbeResult
from tessera import sockets
from tessera.ops.reports import HeldUp, Probed, Stats, probe_timeout_s
from tessera.servers.process import samples_of
from tessera.settings import Settings


class GatewayReports:
    def __init__(
        self,
        settings: Settings,
        gateway_id: str,
        gateway: Gateway,
        metrics: GatewayMetrics,
        listening: list[socket.socket],
    ) -> None:
        """`listening` has the players' port, and perhaps the web's."""
        self._id, self._gateway, self._metrics = gateway_id, gateway, metrics
        self._loop = asyncio.get_running_loop()
        self._timeout_s = probe_timeout_s(settings.tick_ms)
        self._is_proxied = bool(settings.proxies or settings.web_proxies)
        schemes = ("tls", "wss") if settings.tls_cert else ("tcp", "ws")
        self._urls = []
        for scheme, each in zip(schemes, listening, strict=False):
            host, port = each.getsockname()[:2]
            host = settings.metrics_host if sockets.is_wildcard(host) else host
            if not is_loopback(host):
                self._urls.append(sockets.url(scheme, host, port))

    def stats(self) -> Stats:
        samples = samples_of(self._metrics.tick, self._metrics.players)
        return Stats(
            id=self._id,
            tick_seconds=samples["tessera_gateway_tick_seconds_sum"],
            ticks=samples["tessera_gateway_tick_seconds_count"],
            players=int(samples["tessera_gateway_players"]),
            is_paused=not self._gateway.has_store,
            held_up=[
                HeldUp(reason=reason, shard=shard, players=tally.players, peak=tally.peak)
                for (reason, shard), tally in self._gateway.hold_ups.recent().items()
            ],
            is_full=self._gateway.is_full,
            is_proxied=self._is_proxied,
            urls=self._urls,
            tag=self._gateway.tag,
        )

    def probe(self) -> Probed:
        """Raises TimeoutError if the event loop is stuck."""
        results = Future[list[ProbeResult]]()
        self._loop.call_soon_threadsafe(
            self._gateway.prober.probe, 1000 * self._timeout_s, results.set_result
        )
        return Probed(id=self._id, results=results.result(2 * self._timeout_s))
