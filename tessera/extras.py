"""Commands whose libraries a server does without."""

from importlib.util import find_spec

from tessera.errors import CommandError


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    if missing := [name for name in modules if find_spec(name) is None]:
        # Not by the project's name, which on a package index could be anyone's.
        raise CommandError(
            f"{purpose} needs {' and '.join(missing)}: in Tessera's source folder, pip install '.[{extra}]'"
        )
