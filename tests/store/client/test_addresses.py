import ssl

import pytest

from store.client.addresses import check_url, cluster_in, sentinels_in, split_url, without_password


def test_a_sentinel_url_keeps_the_two_passwords_apart():
    found = sentinels_in(
        "rediss+sentinel://me:p%40ss@a:1,[::1]:2,c/my%20world/3?sentinel_password=other&ssl_ca_certs=ca.pem"
    )
    tls = {"ssl": True, "ssl_ca_certs": "ca.pem", "ssl_exclude_verify_flags": [ssl.VERIFY_X509_STRICT]}
    assert (found.hosts, found.service) == ([("a", 1), ("::1", 2), ("c", 26379)], "my world")
    assert found.own_options == {"password": "other", **tls}
    assert found.primary_options == {"username": "me", "password": "p@ss", "db": 3, **tls}
    assert "p@ss" not in repr(found) and "other" not in repr(found)


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("redis://me:hun@ter2@db:1/2", "redis://db:1/2"),
        ("redis://db?password=hun@ter2", "redis://db"),
        ("redis+cluster://:hunter2@a,b?password=x&world=eu", "redis+cluster://a,b?world=eu"),
        ("unix://:hunter2@/run/redis.sock", "unix:///run/redis.sock"),
        ("redis+sentinel://:hunter2@a:1,b:2/world?sentinel_password=x", "redis+sentinel://a:1,b:2/world"),
    ],
)
def test_an_address_is_shown_without_its_secrets(url, shown):
    assert without_password(url) == shown


def test_a_cluster_url_lists_nodes_and_waits_for_a_replica():
    url, own = split_url(check_url("redis+cluster://me:p%40ss@a:1,[::1]:2,c?world=eu-1"))
    found = cluster_in(url)
    assert found.hosts == [("a", 1), ("::1", 2), ("c", 6379)]
    assert found.node_options == {"username": "me", "password": "p@ss", "ssl": False}
    assert own == ("{tessera:eu-1}:", 1, False) and "p@ss" not in repr(found)
    assert split_url("redis://a/2?assume_durable=true&password=x") == (
        "redis://a/2?password=x",
        ("{tessera}:", None, True),
    )


@pytest.mark.parametrize(
    "url",
    [
        *(f"redis://a?world={name}" for name in ("", "a}b", "a*", "a:b", "a%7D", "a&world=b", "x" * 65)),
        "redis://a?assume_durable=maybe",
        "redis+cluster://a/1",
        "redis+cluster://a,",
        "redis+cluster://a?ssl_ca_certs=ca.pem",
    ],
)
def test_an_option_that_could_be_misread_is_refused(url):
    with pytest.raises(ValueError):
        check_url(url)
