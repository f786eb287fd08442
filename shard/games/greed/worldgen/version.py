"""The generator's version, apart from it so that a quick command need not import all of that."""

import contextlib
import json

from store.errors import StoreError

# Raise this with any change to what `make_land` generates from the same arguments, or saved worlds get seams.
GENERATOR_VERSION = 1


def check_generator(stored_plan: bytes) -> None:
    """Passes a plan that cannot be read at all, which is damage and not another release's."""
    with contextlib.suppress(ValueError, LookupError, TypeError):
        if (needed := json.loads(stored_plan)["generator"]) != GENERATOR_VERSION:
            raise StoreError(f"this world needs generator {needed!r:.20}, which this release does not have")
