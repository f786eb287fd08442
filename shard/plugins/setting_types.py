"""The types of settings, for Tessera's own and for a game's."""

import ipaddress
import re
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict

from protocol.common.files import read_path


class SettingsModel(BaseModel):
    """A group of settings. Each has a default and a description; its `title` is its flag's metavar."""

    # Only the model that joins all groups is ever built.
    model_config = ConfigDict(
        frozen=True, extra="forbid", str_strip_whitespace=True, hide_input_in_errors=True, defer_build=True
    )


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


def _whole_number(value: object) -> object:
    # Left alone, pydantic would read both true and 1.000 as 1.
    if isinstance(value, bool | float) or (isinstance(value, str) and "." in value):
        raise ValueError("not a whole number")
    return value


Integer = Annotated[int, BeforeValidator(_whole_number)]
OptionalInteger = Annotated[int | None, BeforeValidator(_whole_number)]
AnyPath = Annotated[
    Path, BeforeValidator(lambda value: read_path(value) if isinstance(value, str) else value)
]
Host = Annotated[str, AfterValidator(read_host)]
AnyCase = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
