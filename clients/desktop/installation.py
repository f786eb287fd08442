"""The client comes with the whole of Tessera, or in a wheel of its own."""

from importlib.util import find_spec


def has_server() -> bool:
    # Any folder of that name on the path is found too, but has no origin.
    return (spec := find_spec("tessera")) is not None and spec.origin is not None
