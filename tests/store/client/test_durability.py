from unittest.mock import Mock

import pytest
import redis

from store.client.durability import check_durability
from store.errors import StoreError


def test_the_private_redis_is_durable(redis_server):
    assert check_durability(redis_server.client(), accept_weak=False) is None
    assert check_durability(redis_server.client(), accept_weak=True) is None


@pytest.mark.parametrize(
    ("name", "value", "wanted"),
    [
        ("appendonly", "no", "yes"),
        ("appendfsync", "everysec", "always"),
        ("no-appendfsync-on-rewrite", "yes", "no"),
        ("maxmemory-policy", "allkeys-lru", "noeviction"),
    ],
)
def test_a_weak_setting_is_refused_unless_accepted(redis_server, name, value, wanted):
    client = redis_server.client()
    client.config_set(name, value)
    fault = f"{name} is {value} but should be {wanted}"
    with pytest.raises(StoreError, match=f"^.*{fault}.*--allow-weak-redis$"):
        check_durability(client, accept_weak=False)
    assert fault in check_durability(client, accept_weak=True)


def test_a_server_without_config_is_refused_unless_accepted(redis_server):
    client = redis_server.client()
    client.execute_command("ACL", "SETUSER", "default", "-config")
    with pytest.raises(StoreError, match=r"CONFIG GET is disabled.*appendfsync always.*--allow-weak-redis"):
        check_durability(client, accept_weak=False)
    assert "CONFIG GET is disabled" in check_durability(client, accept_weak=True)


@pytest.mark.parametrize("reply", [{"redis_version": "6.2.6"}, redis.ResponseError("unknown command HELLO")])
def test_an_old_server_is_always_refused(reply):
    old_server = Mock(info=Mock(side_effect=[reply]))
    with pytest.raises(StoreError, match="7 or newer"):
        check_durability(old_server, accept_weak=True)
