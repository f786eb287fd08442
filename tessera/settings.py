"""Every setting, its limits, and where its value comes from.

A flag beats a `TESSERA_<KEY>` variable, which beats the settings file, which beats the default.
"""

import difflib
import ipaddress
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from protocol.files import FileError, parse_toml, read_bytes, read_path, write_path
from shard.registry import MAIN_GAME
from shard.timing import MAX_TICK_MS
from store.client.addresses import check_url
from tessera.errors import CommandError
from tessera.variables import read_variables, unknown_variables, variable_of

MAX_FILE_BYTES = 64 * 1024
MAX_SHOWN_CHARACTERS = 60


def _whole_number(value: object) -> object:
    # Left alone, pydantic would read both true and 1.000 as 1.
    if isinstance(value, bool | float) or (isinstance(value, str) and "." in value):
        raise ValueError("not a whole number")
    return value


def _fold_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _path(value: object) -> object:
    return read_path(value) if isinstance(value, str) else value


def read_host(text: str) -> str:
    """A name, or an IP address in its usual form. Raises ValueError, also for host:port."""
    if text == "0":
        return "0.0.0.0"
    # The system would read digits that are no address, such as 8000 or 10.0.1, as some other address.
    if re.fullmatch(r"[\w.-]+", text) and not re.fullmatch(r"[\d.]+", text):
        return text.lower()
    return str(ipaddress.ip_address(text[1:-1] if text.startswith("[") and text.endswith("]") else text))


def split_list(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _networks(text: str) -> str:
    for network in split_list(text):
        ipaddress.ip_network(network, strict=False)
    return text


Integer = Annotated[int, BeforeValidator(_whole_number)]
OptionalInteger = Annotated[int | None, BeforeValidator(_whole_number)]
AnyPath = Annotated[Path, BeforeValidator(_path)]
RedisUrl = Annotated[str, AfterValidator(check_url)]
Host = Annotated[str, AfterValidator(read_host)]
_ORIGIN = r"(?i:https?)://[\w.:\[\]-]+/?"
Origins = Annotated[str, Field(pattern=rf"^({_ORIGIN}(\s*,\s*{_ORIGIN})*)?$")]
Networks = Annotated[str, AfterValidator(_networks)]
AnyCase = BeforeValidator(_fold_case)


class Settings(BaseModel):
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, hide_input_in_errors=True
    )

    data: AnyPath = Field(Path("tessera-data"), description="Folder that holds the world's private Redis")
    redis: RedisUrl | None = Field(
        None, repr=False, description="URL of a Redis to use instead of a private one"
    )
    world_id: Annotated[str, Field(pattern="^[0-9a-f]{16}$")] | None = Field(
        None, description="Id of the only world to use, as 'tessera init' prints it"
    )
    allow_weak_redis: bool = Field(False, description="Accept a Redis that may lose confirmed writes")
    host: Host = Field("127.0.0.1", description="Address where gateways listen for players")
    port: Integer = Field(7777, ge=0, le=65534, description="TCP port for players; 0 picks a free one")
    web_origins: Origins = Field("", description="Other sites whose pages may connect, between commas")
    shards: Integer = Field(1, ge=1, le=64, description="Number of GREED's shard processes")
    isles_shards: Integer = Field(1, ge=0, le=64, description="Number of Isles of Drought's shard processes")
    gateways: Integer = Field(1, ge=1, le=16, description="Number of gateway processes")
    bots: Integer = Field(0, ge=0, le=1000, description="Number of bots that play in the world")
    seed: OptionalInteger = Field(None, ge=0, le=2**63 - 1, description="Seed of a new world")
    terrain: Annotated[Literal["wild", "open"] | None, AnyCase] = Field(
        None, description="Terrain of a new world"
    )
    world_size: OptionalInteger = Field(None, ge=16, le=65536, description="Side of a new world, in tiles")
    content: AnyPath | None = Field(None, description="Folder of content files for a new world or a reload")
    tick_ms: Integer = Field(100, ge=10, le=MAX_TICK_MS, description="Length of a tick")
    delivery: Annotated[Literal["paced", "strict"], AnyCase] = Field(
        "paced",
        description="paced lets distant changes wait to share a packet; strict sends each in its tick",
    )
    grace_ms: Integer = Field(
        15_000, ge=100, le=600_000, description="How long a disconnected mech stays in the world"
    )
    lease_ms: Integer = Field(
        2000, ge=200, le=600_000, description="How long a shard may be silent before its peers take its zones"
    )
    max_connections: Integer = Field(
        19_000, ge=1, le=1_000_000, description="Most connections that one gateway holds"
    )
    io_uring: bool = Field(True, description="Share system calls between packets, where Linux allows it")
    tls_cert: AnyPath | None = Field(None, description="PEM file of the certificate chain; turns TLS on")
    tls_key: AnyPath | None = Field(None, description="PEM file of its private key, if that is apart")
    proxies: Networks = Field("", description="Balancers whose connections start with a PROXY header")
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
        le=36_500,
        description="Days away after which a guest who never played is deleted; 0 for never",
    )
    played_guest_expiry_days: Integer = Field(
        0, ge=0, le=36_500, description="Days away after which any guest is deleted; 0 for never"
    )
    match_expiry_days: Integer = Field(
        30, ge=0, le=36_500, description="Days that a finished or unstarted match is kept; 0 for ever"
    )
    hosted_matches_per_account: Integer = Field(
        10, ge=1, le=1000, description="Most unfinished matches that one account may host"
    )
    link_host: Host = Field("127.0.0.1", description="Address where a shard listens for gateways")
    link_port: Integer = Field(
        0, ge=0, le=65535, description="Port where a shard listens for gateways; 0 picks a free one"
    )
    metrics_host: Host = Field("127.0.0.1", description="Address where metrics are served")
    metrics_port: Integer = Field(
        0, ge=0, le=65535, description="Port where metrics are served; 0 picks a free one"
    )
    ops_host: Host = Field("127.0.0.1", description="Address where the ops page is served")
    ops_port: Integer = Field(
        0, ge=0, le=65535, description="Port where the ops page is served; 0 picks a free one"
    )
    log_format: Annotated[Literal["text", "json"], AnyCase] = Field(
        "text", description="text is for people; json is one object a line"
    )
    log_level: Annotated[Literal["debug", "info", "warning", "error"], AnyCase] = Field(
        "info", description="Least severe kind of message that is logged"
    )

    def shards_of(self, game: str) -> int:
        """A game has one, unless there is a setting such as `isles_shards` for it."""
        return self.shards if game == MAIN_GAME else getattr(self, f"{game}_shards", 1)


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
    raise CommandError(f"{source}: {key} is {_show(key, value)}, but {_describe_allowed(key)}{detail}")


def as_environment(settings: Settings) -> dict[str, str]:
    """Variables from which a child loads equal settings. Empty ones mask whatever it would inherit."""
    masks = dict.fromkeys(unknown_variables(Settings.model_fields), "")
    return masks | {variable_of(key): _as_text(value) for key, value in settings}


def _as_text(value: object) -> str:
    return "" if value is None else write_path(value) if isinstance(value, Path) else str(value)


def _from_flags(flags: Mapping[str, object]) -> dict[str, _Given]:
    if unknown := flags.keys() - Settings.model_fields.keys():
        raise KeyError(f"flags that are not settings: {sorted(unknown)}")
    return {
        key: _Given(value, f"flag --{key.replace('_', '-')}")
        for key, value in flags.items()
        if value is not None
    }


def _from_environment() -> dict[str, _Given]:
    given = read_variables(Settings.model_fields)
    return {key: _Given(value, f"variable {variable_of(key)}") for key, value in given.items()}


def _from_file(path: Path) -> dict[str, _Given]:
    source = f"settings file {path}"
    try:
        table = parse_toml(read_bytes(path, MAX_FILE_BYTES))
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


def _describe_allowed(key: str) -> str:
    schema = Settings.model_json_schema()["properties"][key]
    match key, schema.get("anyOf", [schema])[0]:
        case "data" | "content", _:
            return "it must be the path of a folder"
        case "tls_cert" | "tls_key", _:
            return "it must be the path of a file"
        case "proxies" | "unlimited_addresses", _:
            return 'it must be text that looks like "10.0.0.0/8, 192.0.2.7, 2001:db8::/32"'
        case "world_id", _:
            return "it must be the 16 hexadecimal digits that 'tessera init' prints"
        case "web_origins", _:
            return 'it must be text that looks like "https://a.example, https://b.example:8443"'
        case "redis", _:
            return (
                "it must look like redis://[user:password@]host[:port][/db], rediss://..., unix:///path or "
                "redis+sentinel://[user:password@]host:port[,host:port...]/service[/db], with punctuation "
                "in the password percent-encoded, and only the ?options that docs/redis.md lists"
            )
        case _, {"enum": choices}:
            return f"it must be one of {', '.join(choices)}"
        case _, {"minimum": lowest, "maximum": highest}:
            return f"it must be a whole number from {lowest} to {highest}"
        case _, {"type": "boolean"}:
            return "it must be true or false"
        case _:
            return "it must be a host name or an IP address, without a port"
