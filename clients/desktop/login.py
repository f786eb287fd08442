"""Finding a world and getting in, as the same mech as last time if there is one."""

import contextlib
import secrets
import socket
import ssl

from clients.desktop.errors import ClientError, PasswordNeeded
from clients.desktop.installation import has_server
from clients.desktop.preferences import DEFAULT_URL, Profile
from clients.python_bot import (
    AccountRefused,
    Bot,
    ClientCore,
    Disconnected,
    LoginRefused,
    make_token,
    revoke_token,
)
from protocol.common.files import FileError, read_path
from protocol.common.streams import Address, WrongPort, default_tls

_REVOKED_CODES = ("revoked", "deleted")
# The server's words for these speak of tokens, which a player never sees.
_ASK_FOR_PASSWORD = {
    "name_taken": "that name, or one like it, is taken. If it is yours, give its password on the join screen",
    "revoked": "this computer has been signed out. Give your password on the join screen",
}


def full_url(text: str) -> str:
    with contextlib.suppress(ValueError):
        if (address := Address.parse(text)).scheme in ("tcp", "tls"):
            return address.url
    raise ClientError(f"a world's address looks like {DEFAULT_URL} or tls://example.org, not {text!r}")


def _no_world(url: str) -> ClientError:
    advice = "Start one with 'make run' or 'tessera up'" if has_server() else "Check the address"
    return ClientError(f"no world is running at {url}. {advice}, then try again")


def check_world(url: str) -> None:
    address = Address.parse(url)
    try:
        socket.create_connection((address.host, address.port), timeout=5).close()
    except OSError as error:
        raise _no_world(url) from error


def known_names(profile: Profile, typed_url: str) -> list[str]:
    """Who has played at that address. A guest's name may be a random one that nobody remembers."""
    try:
        return profile.names(full_url(typed_url))
    except ClientError:
        return []


def guest_name() -> str:
    return f"Pilot {secrets.randbelow(900_000) + 100_000}"


def trust(certificate: str) -> ssl.SSLContext:
    """The system's authorities, and those in this file if one is named."""
    context = default_tls()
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


def explain_disconnect(error: Disconnected) -> ClientError:
    if error.code in _ASK_FOR_PASSWORD:
        return PasswordNeeded(_ASK_FOR_PASSWORD[error.code])
    return (PasswordNeeded if error.code == "wrong_password" else ClientError)(str(error))


def _explain_failure(url: str, cause: BaseException | None) -> ClientError:
    if isinstance(cause, ssl.SSLCertVerificationError):
        return ClientError(
            f"the certificate of {url} is not trusted: {cause.verify_message.rstrip('.')}. "
            "If it is private, get it from the world's operator and start with --certificate FILE"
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
            raise explain_disconnect(error) from error
        except (TimeoutError, ValueError) as error:
            raise ClientError(str(error)) from error
        except OSError as error:
            raise _explain_failure(self.url, error.__cause__) from error
        # The server's spelling is the one that is offered next time.
        self._profile.keep_token(self.url, bot.me.name, bot.token)
        self._profile.preferences.name, self._profile.preferences.url = bot.me.name, self.url
        self._profile.save()
        return bot

    async def sign_out(self, bot: Bot) -> None:
        """Revoke every token of the account that this computer has. Another world's stay."""
        names = (self._name, bot.me.name)
        others = {token for name in names for token in self._profile.tokens(self.url, name)} - {bot.token}
        try:
            for token in others:
                if await revoke_token(self.url, token, ssl=self._context()):
                    self._profile.drop_tokens([token])
            await bot.sign_out(abandon_guest=True)
        except ConnectionError as error:
            raise ClientError(f"this computer is still signed in, so join and try again: {error}") from error
        except AccountRefused as error:
            self._profile.drop_tokens([bot.token, *others])
            raise ClientError(
                f"the key is gone from this computer, but a copy would work: {error}"
            ) from error
        self._profile.drop_tokens([bot.token])

    def _context(self) -> ssl.SSLContext | None:
        return trust(self._profile.preferences.certificate) if self.url.startswith("tls:") else None

    async def _enter(self, stack: contextlib.AsyncExitStack, password: str, timeout: float | None) -> Bot:
        for token in [] if password else self._profile.tokens(self.url, self._name):
            try:
                return await self._connect(stack, ClientCore(token=token), timeout)
            except LoginRefused as refusal:
                if refusal.code in _REVOKED_CODES:
                    self._profile.drop_tokens([token])
                if refusal.code != "bad_token":
                    raise
        # Saved before it is sent, so that neither a lost answer nor a crash can lose a new guest.
        token, self._bot = make_token(), None
        core = ClientCore(name=self._name, password=password or None, new_token=token)
        self._profile.keep_token(self.url, self._name, token)
        try:
            return await self._connect(stack, core, timeout)
        finally:
            # A world of release 0.1.0 issues a token of its own.
            if not (self._bot and self._bot.may_have_logged_in) or core.token not in (None, token):
                self._profile.drop_tokens([token])

    async def _connect(
        self, stack: contextlib.AsyncExitStack, core: ClientCore, timeout: float | None
    ) -> Bot:
        bot = self._bot = Bot(self.url, core, self._context())
        try:
            return await stack.enter_async_context(bot.joined_within(timeout))
        finally:
            # Also if the wait was given up: by then a new guest's name is taken, and this is its only key.
            if core.logged_in:
                self._profile.keep_token(self.url, self._name, bot.token)
