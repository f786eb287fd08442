import argon2
import pytest

from gateway import passwords
from tests.support.lobby import Lobby
from tests.support.redis_server import RedisServer


@pytest.fixture(scope="session")
def lobby_redis(tmp_path_factory):
    server = RedisServer(tmp_path_factory.mktemp("lobbies"))
    try:
        server.start()
        yield server
    finally:
        server.kill()


@pytest.fixture
def lobby(lobby_redis, monkeypatch):
    """Makes a `Lobby`, whose hashes are real Argon2 at its lowest cost."""
    monkeypatch.setattr(passwords, "_HASHER", argon2.PasswordHasher(1, 8, 1))
    made = []

    def make(**limits):
        made.append(Lobby(lobby_redis, **limits))
        return made[-1]

    yield make
    for each in made:
        each.close()
