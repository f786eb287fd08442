"""`tessera gateway`: gives a `Gateway` its sockets, and asyncio's clock."""

import asyncio
import ipaddress
import logging
import secrets
import socket
from collections.abc import Callable
from functools import partial

from clients.web import site_files
from gateway.auth.hashing import HashingThread
from gateway.auth.login_limits import LoginLimits
from gateway.gateway import Gateway
from gateway.http.origins import is_loopback, normalize_origin
from gateway.http.routes import WebConfig
from gateway.http.site import StaticSite
from gateway.http.web import HttpConnection
from gateway.limits import DIAL_TIMEOUT_MS, RESERVED_FILES
from gateway.link_client import Dial
from gateway.metrics import GatewayMetrics
from gateway.net.admission import Admission, Networks
from gateway.net.diagnostics import Diagnostics
from gateway.net.file_limit import raise_file_limit
from gateway.net.listener import Listener, ListenerContext
from gateway.net.relay_adapter import RelayAdapter, create_relay
from protocol.common.cli import CommandError
from protocol.link import LinkReceiver, LinkTransport
from protocol.link_adapter import LinkAdapter
from shard.plugins.setting_types import split_list
from store.client.clock import LoopClock
from tessera import sockets
from tessera.ops.reports import PROBE_PATH, STATS_PATH, why_unreachable
from tessera.release import RELEASE
from tessera.servers.gateway_reports import GatewayReports
from tessera.servers.process import ServerProcess
from tessera.settings import Settings

log = logging.getLogger(__name__)


async def run_gateway(
    settings: Settings, gateway_id: str, listening_fd: int | None, web_fd: int | None
) -> None:
    max_connections = max(1, min(settings.max_connections, raise_file_limit() - RESERVED_FILES))
    if max_connections < settings.max_connections:
        log.info("the limit on open files allows %d connections; raise it with ulimit -n", max_connections)
    certificate = sockets.load_certificate(settings)
    web: socket.socket | None
    if listening_fd is None:
        listening, web = sockets.listen_for_players(settings.host, settings.port)
        scheme = "tls" if certificate else "tcp"
        log.info("listening at %s", sockets.url(scheme, settings.host, listening.getsockname()[1]))
    else:
        listening = socket.socket(fileno=listening_fd)
        _check_inherited(settings, *listening.getsockname()[:2])
        web = None if web_fd is None else socket.socket(fileno=web_fd)
    process = ServerProcess(settings, "gateway", gateway_id)
    if not await process.find_world():
        return
    relay, hashing = create_relay(max_connections, io_uring=settings.io_uring), HashingThread()
    metrics = GatewayMetrics(process.registry, relay)
    diagnostics = Diagnostics(process.registry)
    gateway = Gateway(
        relay,
        clock=LoopClock(),
        store=process.store,
        dial=_dialler(process),
        games=settings.plugins,
        delivery=settings.delivery,
        random_bytes=secrets.token_bytes,
        metrics=metrics,
        limits=LoginLimits(
            settings.signups_per_address_hour,
            settings.logins_per_address_minute,
            settings.wrong_passwords_per_account_hour,
            diagnostics,
        ),
        offload=hashing.run,
        release=RELEASE,
        tag=secrets.token_hex(8),
    )
    process.registry.register(gateway.hold_ups)
    reports = GatewayReports(settings, gateway_id, gateway, metrics, [*filter(None, (listening, web))])
    process.reports = {STATS_PATH: reports.stats, PROBE_PATH: reports.probe}
    unlimited = _networks(settings.unlimited_addresses)
    context = ListenerContext(
        Admission(max_connections, settings.connections_per_address, unlimited, diagnostics),
        RelayAdapter(gateway, relay, metrics),
        certificate,
        _networks(settings.proxies),
    )
    listeners = [Listener(listening, context)]
    if web:
        config = _web_config(settings, web, diagnostics)
        listeners.append(Listener(web, context, partial(HttpConnection, config), config.proxies))
    async with process.serving(lambda: None if gateway.has_store else "paused: Redis does not answer"):
        for listener in listeners:
            listener.close()
        gateway.stop()
        hashing.close()


def _check_inherited(settings: Settings, host: str, port: int) -> None:
    """Whoever passed the socket in has chosen its address, so a setting that differs would do nothing."""
    given = settings.model_fields_set
    is_other_port = "port" in given and settings.port not in (0, port)
    if is_other_port or ("host" in given and is_loopback(settings.host) and not is_loopback(host)):
        key = "port" if is_other_port else "host"
        raise CommandError(
            f"{key} is {getattr(settings, key)}, but its inherited socket is at {host}, port {port}: "
            "under systemd, set both in tessera-gateway.socket"
        )


def _networks(text: str) -> Networks:
    return [ipaddress.ip_network(each, strict=False) for each in split_list(text)]


def _web_config(settings: Settings, listening: socket.socket, diagnostics: Diagnostics) -> WebConfig:
    folders = [plugin.web_folder for plugin in settings.plugins.values() if plugin.web_folder]
    host, port, *_ = listening.getsockname()
    return WebConfig(
        StaticSite(site_files(folders)),
        set(map(normalize_origin, split_list(settings.web_origins))),
        is_private=is_loopback(host) and not settings.proxies,
        port=port,
        proxies=_networks(settings.web_proxies),
        diagnostics=diagnostics,
    )


def _dialler(process: ServerProcess) -> Dial:
    tasks: set[asyncio.Task[None]] = set()

    def dial(
        address: str, on_connect: Callable[[LinkTransport], LinkReceiver], on_failure: Callable[[str], None]
    ) -> None:
        async def connect() -> None:
            host, _, port = address.rpartition(":")
            try:
                async with asyncio.timeout(DIAL_TIMEOUT_MS / 1000):
                    await asyncio.get_running_loop().create_connection(
                        lambda: LinkAdapter(on_connect, process.end), host, int(port)
                    )
            except OSError as error:
                on_failure(why_unreachable(error))
            except (ValueError, OverflowError):
                on_failure("that is no host and port")

        task = asyncio.create_task(connect())
        tasks.add(task)
        task.add_done_callback(tasks.discard)

    return dial
