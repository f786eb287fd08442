import argon2
import pytest

from gateway.auth import passwords
from tests.support.lobby import Lobby


@pytest.fixture
def lobby(shared_redis, monkeypatch):
    """Makes a `Lobby`, whose hashes are real Argon2 at its lowest cost."""
    monkeypatch.setattr(passwords, "_HASHER", argon2.PasswordHasher(1, 8, 1))
    made = []

    def make(**limits):
        made.append(Lobby(shared_redis, **limits))
        return made[-1]

    yield make
    for each in made:
        each.close()
