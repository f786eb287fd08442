"""How a process logs."""

import logging

from tessera.settings import Settings


def start_logging(settings: Settings, name: str) -> None:
    logging.basicConfig(
        level=settings.log_level.upper(),
        format=f"%(asctime)s {name.replace('%', '%%')}: %(message)s",
        datefmt="%H:%M:%S",
    )
