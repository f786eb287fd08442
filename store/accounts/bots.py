"""The world's own bots. They are marked, and never ranked."""

from protocol.names import key_of_name, lookalike_key
from store.accounts.logins import hash_of_token
from store.client.requests import Request, ignore, request


def enrol_bot(token: str, new_name: str | None = None) -> Request[None]:
    """Make the token's account a bot for good. Refused as "bad_token" or "name_taken".

    With `new_name` it is created if need be. That gets brackets, which no client can put in a name.
    """
    name = new_name and f"[{new_name}]"
    return request(
        "enrol_bot",
        ignore,
        token_hash=hash_of_token(token),
        name=name,
        name_key=name and key_of_name(name),
        look=name and lookalike_key(name),
    )
