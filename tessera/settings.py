"""Every setting, its limits, and where its value comes from.

A flag beats a `TESSERA_<KEY>` variable, which beats the settings file, which beats the default.
"""

import difflib
import ipaddress
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, create_model

from protocol.common.cli import CommandError
from protocol.common.files import FileError, parse_toml, read_bytes, write_path
from shard.limits import MAX_TICK_MS
from shard.plugins import registry
from shard.plugins.base import GamePlugin
from shard.plugins.setting_types import AnyCase, AnyPath, Host, Integer, SettingsModel, split_list
from store.client.addresses import URL_RULE, check_url
from tessera.limits import MAX_DAYS, MAX_SETTINGS_FILE_BYTES, MAX_SHOWN_CHARACTERS
from tessera.variables import read_variables, unknown_variables, variable_of


def _games(value: object) -> str:
    """From text or a TOML array."""
    text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
    names = dict.fromkeys(split_list(text.lower()))
    for name in names or [""]:
        if name not in (installed := registry.installed_games()):
            choices = f"it must name some of the installed games, between commas: {', '.join(installed)}"
            raise ValueError(registry.failures.get(name, choices))
    return ",".join(names)


def _networks(text: str) -> str:
    for network in split_list(text):
        ipaddress.ip_network(network, strict=False)
    return text


RedisUrl = Annotated[str, AfterValidator(check_url)]
_ORIGIN = r"(?i:https?)://[\w.:\[\]-]+/?"
Origins = Annotated[str, Field(pattern=rf"^({_ORIGIN}(\s*,\s*{_ORIGIN})*)?$")]
Networks = Annotated[str, AfterValidator(_networks)]


class CoreSettings(SettingsModel):
    """Those that are no game's own."""

    data: AnyPath = Field(
        Path("tessera-data"), title="DIR", description="Folder that holds the world's private Redis"
    )
    redis: RedisUrl | None = Field(
        None, repr=False, title="URL", description="URL of a Redis to use instead of a private one"
    )
    world_id: Annotated[str, Field(pattern="^[0-9a-f]{16}$")] | None = Field(
        None, description="Id of the only world to use, as 'tessera init' prints it"
    )
    allow_weak_redis: bool = Field(False, description="Accept a Redis that may lose confirmed writes")
    host: Host = Field("127.0.0.1", title="HOST", description="Address where gateways listen for players")
    port: Integer = Field(7777, ge=0, le=65534, description="TCP port for players; 0 picks a free one")
    web_origins: Origins = Field("", description="Other sites whose pages may connect, between commas")
    games: Annotated[str | None, BeforeValidator(_games)] = Field(
        None, title="NAMES", description="Games to run, between commas (default: all that are installed)"
    )
    gateways: Integer = Field(1, ge=1, le=16, description="Number of gateway processes")
    bots: Integer = Field(0, ge=0, le=1000, description="Number of bots that play in the world")
    tick_ms: Integer = Field(100, ge=10, le=MAX_TICK_MS, description="Length of a tick")
    delivery: Annotated[Literal["paced", "strict"], AnyCase] = Field(
        "paced",
        title="paced|strict",
        description="paced lets distant changes wait to share a packet; strict sends each in its tick",
    )
    grace_ms: Integer = Field(
        15_000, ge=100, le=600_000, description="How long a disconnected player stays in the world"
    )
    lease_ms: Integer = Field(
        2000, ge=200, le=600_000, description="How long a shard may be silent before its peers take its zones"
    )
    max_connections: Integer = Field(
        19_000, ge=1, le=1_000_000, description="Most connections that one gateway holds"
    )
    io_uring: bool = Field(True, description="Share system calls between packets, where Linux allows it")
    tls_cert: AnyPath | None = Field(
        None, title="FILE", description="PEM file of the certificate chain; turns TLS on"
    )
    tls_key: AnyPath | None = Field(
        None, title="FILE", description="PEM file of its private key, if that is apart"
    )
    proxies: Networks = Field("", description="Balancers whose connections start with a PROXY header")
    web_proxies: Networks = Field("", description="Proxies that name a web client in X-Forwarded-For")
    unlimited_addresses: Networks = Field("", description="Networks that the limits by address spare")
    connections_per_address: Integer = Field(
        64, ge=1, le=1_000_000, description="Most connections from one address to one gateway"
    )
    signups_per_address_hour: Integer = Field(
        60, ge=0, le=1_000_000, description="Most new accounts from one address in an hour"
    )
    logins_per_address_minute: Integer = Field(
        300, ge=1, le=1_000_000, description="Most login attempts from one address in a minute"
    )
    wrong_passwords_per_account_hour: Integer = Field(
        20, ge=1, le=1_000_000, description="Most wrong passwords for one account in an hour"
    )
    guest_expiry_days: Integer = Field(
        90,
        ge=0,
        le=MAX_DAYS,
        description="Days away after which a guest who never played is deleted; 0 for never",
    )
    played_guest_expiry_days: Integer = Field(
        0, ge=0, le=MAX_DAYS, description="Days away after which any guest is deleted; 0 for never"
    )
    match_expiry_days: Integer = Field(
        30, ge=0, le=MAX_DAYS, description="Days that a finished or unstarted match is kept; 0 for ever"
    )
    link_host: Host = Field(
        "127.0.0.1", title="HOST", description="Address where a shard listens for gateways"
    )
    link_port: Integer = Field(
        0, ge=0, le=65535, description="Port where a shard listens for gateways; 0 picks a free one"
    )
    metrics_host: Host = Field("127.0.0.1", title="HOST", description="Address where metrics are served")
    metrics_port: Integer = Field(
        0, ge=0, le=65535, description="Port where metrics are served; 0 picks a free one"
    )
    ops_host: Host = Field("127.0.0.1", title="HOST", description="Address where the ops page is served")
    ops_port: Integer = Field(
        0, ge=0, le=65535, description="Port where the ops page is served; 0 picks a free one"
    )
    public_urls: str = Field(
        "", description="Addresses that players use, such as a balancer's, for ops to probe; between commas"
    )
    log_format: Annotated[Literal["text", "json"], AnyCase] = Field(
        "text", description="text is for people; json is one object a line"
    )
    log_level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = Field(
        "info", description="Least severe kind of message that is logged"
    )

    @property
    def plugins(self) -> dict[str, GamePlugin]:
        """Of the games to run. The operator's verbs cover all that are installed."""
        if not (installed := registry.installed_games()):
            raise CommandError("no game is installed")
        return {game: installed[game] for game in (split_list(self.games) if self.games else installed)}


def _models() -> list[type[SettingsModel]]:
    """Tessera's own comes last, which lists its settings first."""
    models: list[type[SettingsModel]] = [CoreSettings]
    for game, plugin in list(registry.installed_games().items()):
        own = plugin.settings_model.model_fields if plugin.settings_model else {}
        if taken := [key for key in own if any(key in each.model_fields for each in models)]:
            registry.reject(game, ValueError(f"there is a setting {taken[0]} already"))
        elif lacking := [key for key, field in own.items() if field.is_required()]:
            registry.reject(game, ValueError(f"its setting {lacking[0]} has no default"))
        elif unknown := [key for keys in plugin.flags.values() for key in keys if key not in own]:
            registry.reject(game, ValueError(f"it has a flag for {unknown[0]}, which is not its setting"))
        elif plugin.settings_model:
            models.insert(0, plugin.settings_model)
    return models


if TYPE_CHECKING:
    Settings = CoreSettings
else:
    Settings = create_model("Settings", __base__=tuple(_models()))


def flag_of(key: str) -> str:
    return f"--{key.replace('_', '-')}"


class _Given(NamedTuple):
    value: object
    source: str


def load_settings(config: Path | None, flags: Mapping[str, object], *, fills_data: bool = False) -> Settings:
    """Merge all sources. A flag that is None, or a variable that is empty, counts as not given.

    With `fills_data`, the command puts a world into the data folder, so even an empty one names a world.
    """
    given = (_from_file(config) if config else {}) | _from_environment() | _from_flags(flags)
    settings = _validate(given)
    is_mixed = flags.get("data") and settings.redis and flags.get("redis") is None
    if is_mixed and (fills_data or os.path.lexists(settings.data / "redis")):
        raise CommandError(
            f"--data names one world, and {given['redis'].source} names a Redis: "
            "leave out one of them, or give --redis as a flag too"
        )
    return settings


def _validate(given: Mapping[str, _Given]) -> Settings:
    try:
        return Settings.model_validate({key: value for key, (value, _) in given.items()})
    except ValidationError as error:
        problem = error.errors()[0]
    key, cause = str(problem["loc"][0]), problem.get("ctx", {}).get("error")
    value, source = given[key]
    detail = f", and this {cause}" if isinstance(cause, FileError) else ""
    rule = cause if key == "games" else _describe_allowed(key) or f"it is refused: {problem['msg']}"
    raise CommandError(f"{source}: {key} is {_show(key, value)}, but {rule}{detail}")


def as_environment(settings: Settings) -> dict[str, str]:
    """Variables from which a child loads equal settings. Empty ones mask whatever it would inherit."""
    masks = dict.fromkeys(unknown_variables(Settings.model_fields), "")
    return masks | {variable_of(key): _as_text(value) for key, value in settings}


def _as_text(value: object) -> str:
    return "" if value is None else write_path(value) if isinstance(value, Path) else str(value)


def _from_flags(flags: Mapping[str, object]) -> dict[str, _Given]:
    if unknown := flags.keys() - Settings.model_fields.keys():
        raise KeyError(f"flags that are not settings: {sorted(unknown)}")
    return {key: _Given(value, f"flag {flag_of(key)}") for key, value in flags.items() if value is not None}


def _from_environment() -> dict[str, _Given]:
    given = read_variables(Settings.model_fields)
    return {key: _Given(value, f"variable {variable_of(key)}") for key, value in given.items()}


def _from_file(path: Path) -> dict[str, _Given]:
    source = f"settings file {path}"
    try:
        table = parse_toml(read_bytes(path, MAX_SETTINGS_FILE_BYTES))
    except FileError as error:
        raise CommandError(f"{source} {error}") from None
    given: dict[str, _Given] = {}
    for written, value in table.items():
        key = written.strip().lower().replace("-", "_")
        if isinstance(value, dict):
            raise CommandError(f"{source}: {written!r} is a table, but settings go at the top level")
        if key not in Settings.model_fields:
            raise CommandError(f"{source}: there is no setting {written!r}; {_suggest(key)}")
        if key in given:
            raise CommandError(f"{source}: {key} is set twice")
        given[key] = _Given(value, source)
    return given


def _suggest(key: str) -> str:
    if registry.failures:
        return "; ".join(registry.failures.values())
    if close := difflib.get_close_matches(key, Settings.model_fields, n=1):
        return f"did you mean {close[0]}?"
    return f"the settings are {', '.join(Settings.model_fields)}"


def _show(key: str, value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    text = repr(str(value)) if isinstance(value, str | Path) else str(value)
    # A malformed URL can hold its password anywhere, and a URL can land under the wrong key.
    if key == "redis" or "@" in text or "password" in text.lower():
        return "a value that is hidden as it may hold a password"
    return text if len(text) <= MAX_SHOWN_CHARACTERS else f"{text[:MAX_SHOWN_CHARACTERS]}..."


def _describe_allowed(key: str) -> str | None:
    schema = Settings.model_json_schema()["properties"][key]
    match key, schema.get("anyOf", [schema])[0]:
        case _ if schema["title"] == "DIR":
            return "it must be the path of a folder"
        case _ if schema["title"] == "FILE":
            return "it must be the path of a file"
        case "proxies" | "web_proxies" | "unlimited_addresses", _:
            return 'it must be text that looks like "10.0.0.0/8, 192.0.2.7, 2001:db8::/32"'
        case "world_id", _:
            return "it must be the 16 hexadecimal digits that 'tessera init' prints"
        case "web_origins", _:
            return 'it must be text that looks like "https://a.example, https://b.example:8443"'
        case "redis", _:
            return URL_RULE
        case _, {"enum": choices}:
            return f"it must be one of {', '.join(choices)}"
        case _, {"minimum": lowest, "maximum": highest}:
            return f"it must be a whole number from {lowest} to {highest}"
        case _, {"type": "boolean"}:
            return "it must be true or false"
        case _ if schema["title"] == "HOST":
            return "it must be a host name or an IP address, without a port"
    return None
