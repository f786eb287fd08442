"""`tessera gateway`."""

import logging
import secrets
import socket
from pathlib import Path

import clients
from gateway.service import GatewayService
from gateway.site import Site
from gateway.web import WebPort
from store import world
from tessera import sockets
from tessera.process import ServerProcess
from tessera.settings import Settings

log = logging.getLogger(__name__)

# Files that a gateway needs for itself: Redis, links, metrics and Python's own.
RESERVED_FILES = 64


async def run_gateway(
    settings: Settings, gateway_id: str, listening_fd: int | None, web_fd: int | None
) -> None:
    max_connections = min(settings.max_connections, sockets.raise_file_limit() - RESERVED_FILES)
    if max_connections < settings.max_connections:
        log.info("the limit on open files allows %d connections; raise it with ulimit -n", max_connections)
    web: socket.socket | None
    if listening_fd is None:
        listening, web = sockets.listen_for_players(settings.host, settings.port)
        log.info("listening at %s", sockets.url("tcp", settings.host, listening.getsockname()[1]))
    else:
        listening = socket.socket(fileno=listening_fd)
        web = None if web_fd is None else socket.socket(fileno=web_fd)
    process = ServerProcess(settings, "gateway", gateway_id)
    process.blocking.call(world.open_world(secrets.token_bytes))
    service = GatewayService(
        listening,
        process.store,
        process.registry,
        delivery=settings.delivery,
        max_connections=max(1, max_connections),
        on_crash=process.end,
    )
    if web is not None:
        origins = {origin.strip().rstrip("/").lower() for origin in settings.web_origins.split(",")} - {""}
        await service.open_web(WebPort(web, Site(Path(clients.__file__).parent / "web" / "static"), origins))
    async with process.serving():
        service.stop()
