"""What has crashed or hung a game's shards. Every shard reads the list in each tick."""

from store.client.requests import Request, ignore, request

SUSPENSION_S = 3600


def record(game: str, culprit: str, now_s: int) -> Request[None]:
    until_s = now_s + SUSPENSION_S
    return request("record_crash", ignore, game=game, culprit=culprit, until_s=until_s)


def forget(game: str) -> Request[int]:
    """Lifts every suspension. Returns how many culprits were recorded."""
    return request("forget_crashes", int, game=game)
