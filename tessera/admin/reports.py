"""What players have reported of each other."""

import json
from typing import Any

from protocol.greed import NAME
from store.accounts import moderation
from store.client.connections import BlockingConnection
from store.dates import describe_time


def read(connection: BlockingConnection, count: int) -> list[dict[str, Any]]:
    return [json.loads(report) for report in connection.call(moderation.read_reports(NAME, count))]


def describe(report: dict[str, Any]) -> str:
    """The shard has refused any text that is not printable, so none of it can steer a terminal."""
    quoted = "".join(f"\n    {report['about']}: {line}" for line in report["lines"])
    when = describe_time(report["at"])
    return f"{when}  {report['by']} reports {report['about']}: {report['reason']}{quoted}"
