import pytest

from store.client.addresses import sentinels_in, without_password


def test_a_sentinel_url_keeps_the_two_passwords_apart():
    found = sentinels_in(
        "rediss+sentinel://me:p%40ss@a:1,[::1]:2,c/my%20world/3?sentinel_password=other&ssl_ca_certs=ca.pem"
    )
    tls = {"ssl": True, "ssl_ca_certs": "ca.pem"}
    assert (found.hosts, found.service) == ([("a", 1), ("::1", 2), ("c", 26379)], "my world")
    assert found.own_options == {"password": "other", **tls}
    assert found.primary_options == {"username": "me", "password": "p@ss", "db": 3, **tls}
    assert "p@ss" not in repr(found) and "other" not in repr(found)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("redis://me:hun@ter2@db:1/2", "redis://db:1/2"),
        ("redis://db?password=hun@ter2", "redis://db"),
        ("unix://:hunter2@/run/redis.sock", "unix:///run/redis.sock"),
        ("redis+sentinel://:hunter2@a:1,b:2/world?sentinel_password=x", "redis+sentinel://a:1,b:2/world"),
    ],
)
def test_an_address_is_shown_without_its_secrets(url, shown):
    assert without_password(url) == shown
