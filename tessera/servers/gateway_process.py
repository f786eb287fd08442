"""`tessera gateway`."""

import ipaddress
import logging
import socket

from clients.web import mounts
from gateway.auth.login_limits import LoginLimits
from gateway.http.origins import is_loopback, normalize_origin
from gateway.http.site import StaticSite
from gateway.http.web import WebServer
from gateway.limits import RESERVED_FILES
from gateway.net.admission import ConnectionLimits, Networks
from gateway.net.file_limit import raise_file_limit
from gateway.service import GatewayService, Ports
from shard.plugins.setting_types import split_list
from tessera import sockets
from tessera.servers.process import ServerProcess
from tessera.settings import Settings

log = logging.getLogger(__name__)


def _networks(text: str) -> Networks:
    return [ipaddress.ip_network(each, strict=False) for each in split_list(text)]


async def run_gateway(
    settings: Settings, gateway_id: str, listening_fd: int | None, web_fd: int | None
) -> None:
    max_connections = min(settings.max_connections, raise_file_limit() - RESERVED_FILES)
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
        web = None if web_fd is None else socket.socket(fileno=web_fd)
    process = ServerProcess(settings, "gateway", gateway_id)
    if not await process.find_world():
        return
    service = GatewayService(
        Ports(listening, web, certificate, _networks(settings.proxies)),
        WebServer(
            StaticSite(
                mounts(each.web_folder for each in reversed(settings.plugins.values()) if each.web_folder)
            ),
            set(map(normalize_origin, split_list(settings.web_origins))),
            is_private=is_loopback((web or listening).getsockname()[0]) and not settings.proxies,
        ),
        process.store,
        process.registry,
        games=settings.plugins,
        delivery=settings.delivery,
        connection_limits=ConnectionLimits(
            max(1, max_connections), settings.connections_per_address, _networks(settings.unlimited_addresses)
        ),
        login_limits=LoginLimits(
            settings.signups_per_address_hour,
            settings.logins_per_address_minute,
            settings.wrong_passwords_per_account_hour,
        ),
        io_uring=settings.io_uring,
        on_crash=process.end,
    )
    async with process.serving():
        service.stop()
