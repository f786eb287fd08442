"""Finding a world and getting in, as the same mech as last time if there is one."""

import contextlib
import ipaddress
import secrets
import socket
import ssl
from urllib.parse import urlsplit

from clients.desktop.errors import ClientError, PasswordNeeded
from clients.desktop.preferences import Profile
from clients.python_bot import Bot, ClientCore, Disconnected, LoginRefused
from clients.python_bot.errors import WrongPort
from clients.python_bot.streams import Address
from protocol.files import FileError, read_path

_DEFAULT_PORT = 7777
_DEAD_TOKENS = ("revoked", "deleted")
# The server's words for these speak of tokens, which a player never sees.
_ASK_FOR_PASSWORD = {
    "name_taken": "that name, or one like it, is taken. If it is yours, give its password on the join screen",
    "revoked": "this computer has been signed out. Give your password on the join screen",
}


def full_url(text: str) -> str:
    with contextlib.suppress(ValueError):
        if (address := Address.parse(text)).scheme in ("tcp", "tls"):
            return address.url
    raise ClientError(
        f"a world's address looks like tcp://127.0.0.1:{_DEFAULT_PORT} or tls://example.org, not {text!r}"
    )


def is_exposed(url: str) -> bool:
    """Whether a password would cross a network in the clear."""
    try:
        parts = urlsplit(full_url(url))
    except ClientError:
        return False
    with contextlib.suppress(ValueError):
        if parts.hostname == "localhost" or ipaddress.ip_address(parts.hostname or "").is_loopback:
            return False
    return parts.scheme == "tcp"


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


def trust(certificate: str) -> ssl.SSLContext:
    """The system's authorities, and those in this file if one is named."""
    context = ssl.create_default_context()
    try:
        if certificate:
            context.load_verify_locations(read_path(certificate))
    except FileError as error:
        raise ClientError(f"the certificate {certificate} {error}") from error
    except ssl.SSLError as error:
        raise ClientError(f"{certificate} holds no certificate in PEM form") from error
    except OSError as error:
        raise ClientError(f"cannot read the certificate {certificate}: {error.strerror}") from error
    return context


def explain_ending(ending: Disconnected) -> ClientError:
    if ending.code in _ASK_FOR_PASSWORD:
        return PasswordNeeded(_ASK_FOR_PASSWORD[ending.code])
    return (PasswordNeeded if ending.code == "wrong_password" else ClientError)(str(ending))


def _explain_failure(url: str, cause: BaseException | None) -> ClientError:
    if isinstance(cause, ssl.SSLCertVerificationError):
        return ClientError(
            f"the certificate of {url} is not trusted: {cause.verify_message.rstrip('.')}. "
            "If it is private, get it from the world's operator and use 'tessera play --certificate FILE'"
        )
    if isinstance(cause, WrongPort | ConnectionResetError | ssl.SSLError):
        return ClientError(f"cannot join {url}: {cause}")
    return _no_world(url)


class Login:
    """One player's way into one world, and out of it."""

    def __init__(self, profile: Profile, url: str, name: str) -> None:
        self.url, self._profile, self._name = url, profile, name
        self._bot: Bot | None = None

    @property
    def delay(self) -> str | None:
        """What the login waits for, such as its place in the queue."""
        return self._bot.pause if self._bot else None

    async def join(self, stack: contextlib.AsyncExitStack, password: str, timeout: float | None) -> Bot:
        """Closing the stack logs out."""
        try:
            bot = await self._enter(stack, password, timeout)
        except Disconnected as error:
            raise explain_ending(error) from error
        except (TimeoutError, ValueError) as error:
            raise ClientError(str(error)) from error
        except OSError as error:
            raise _explain_failure(self.url, error.__cause__) from error
        # The server's spelling is the one that is offered next time.
        self._profile.keep_token(self.url, bot.me.name, bot.token)
        self._profile.preferences.name, self._profile.preferences.url = bot.me.name, self.url
        self._profile.save()
        return bot

    def forget(self, bot: Bot) -> None:
        """Leave nothing on this computer that opens the account."""
        for name in (self._name, bot.me.name):
            self._profile.drop_tokens(self._profile.tokens(self.url, name))

    async def _enter(self, stack: contextlib.AsyncExitStack, password: str, timeout: float | None) -> Bot:
        for token in [] if password else self._profile.tokens(self.url, self._name):
            try:
                return await self._connect(stack, ClientCore(token=token), timeout)
            except LoginRefused as refusal:
                if refusal.code in _DEAD_TOKENS:
                    self._profile.drop_tokens([token])
                if refusal.code != "bad_token":
                    raise
        return await self._connect(stack, ClientCore(name=self._name, password=password or None), timeout)

    async def _connect(
        self, stack: contextlib.AsyncExitStack, core: ClientCore, timeout: float | None
    ) -> Bot:
        context = trust(self._profile.preferences.certificate) if self.url.startswith("tls:") else None
        bot = self._bot = Bot(self.url, core, context)
        try:
            return await stack.enter_async_context(bot.joined_within(timeout))
        finally:
            # Also if the wait was given up: by then a new guest's name is taken, and this is its only key.
            if core.logged_in:
                self._profile.keep_token(self.url, self._name, bot.token)
