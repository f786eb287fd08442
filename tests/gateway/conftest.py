import argon2
import pytest

from gateway.auth import passwords
from tests.support.login_world import LoginWorld


@pytest.fixture
def login_world(shared_redis, monkeypatch):
    """Makes a `LoginWorld`, whose hashes are real Argon2 at its lowest cost."""
    monkeypatch.setattr(passwords, "_HASHER", argon2.PasswordHasher(1, 8, 1))
    made = []

    def make(**limits):
        made.append(LoginWorld(shared_redis, **limits))
        return made[-1]

    yield make
    for each in made:
        each.close()
