"""Finding a world and getting in, as the same mech as last time if there is one."""

import contextlib
import secrets
import socket
from urllib.parse import urlsplit

from clients.desktop.errors import ClientError
from clients.desktop.preferences import Profile
from clients.python_bot import Bot, Disconnected, LoginRefused, connect

_DEFAULT_PORT = 7777


def full_url(text: str) -> str:
    """People leave out the scheme and the port."""
    text = text.strip()
    with contextlib.suppress(ValueError):
        parts = urlsplit(text if "://" in text else f"tcp://{text}")
        if parts.scheme == "tcp" and (host := parts.hostname) and host.encode("idna"):
            return f"tcp://{f'[{host}]' if ':' in host else host}:{parts.port or _DEFAULT_PORT}"
    raise ClientError(f"a world's address looks like tcp://127.0.0.1:{_DEFAULT_PORT}, not {text!r}")


def _no_world(url: str) -> ClientError:
    return ClientError(
        f"no world is running at {url}. Start one with 'make run' or 'tessera up', then try again"
    )


def check_world(url: str) -> None:
    parts = urlsplit(url)
    try:
        socket.create_connection((parts.hostname, parts.port or _DEFAULT_PORT), timeout=5).close()
    except OSError as error:
        raise _no_world(url) from error


def guest_name() -> str:
    return f"Pilot {secrets.randbelow(900_000) + 100_000}"


async def join(stack: contextlib.AsyncExitStack, profile: Profile, url: str, name: str) -> Bot:
    """Closing the stack logs out."""
    try:
        bot = await _enter(stack, url, name, profile.tokens(url, name))
    except (Disconnected, TimeoutError) as error:
        raise ClientError(str(error)) from error
    except OSError as error:
        raise _no_world(url) from error
    profile.keep_token(url, name, bot.token)
    profile.preferences.name, profile.preferences.url = name, url
    profile.save()
    return bot


async def _enter(stack: contextlib.AsyncExitStack, url: str, name: str, tokens: list[str]) -> Bot:
    for token in tokens:
        try:
            return await stack.enter_async_context(connect(url, token=token))
        except LoginRefused as refusal:
            if refusal.code != "bad_token":
                raise
    return await stack.enter_async_context(connect(url, name=name))
