import codecs
import os
from pathlib import Path

import pydantic
import pytest

from protocol.common.cli import CommandError
from tessera.settings import Settings, as_environment, load_settings


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    for name in [name for name in os.environ if name.startswith("TESSERA_")]:
        monkeypatch.delenv(name)


@pytest.fixture
def file_of(tmp_path):
    def file_of(content):
        path = tmp_path / "world.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return file_of


def refusal(config=None, **flags):
    with pytest.raises(CommandError) as caught:
        load_settings(config, flags)
    (line,) = str(caught.value).splitlines()
    return line


def test_defaults_are_described_frozen_and_on_loopback():
    settings = load_settings(None, {})
    assert (settings.data, settings.port, settings.redis) == (Path("tessera-data"), 7777, None)
    assert {settings.host, settings.link_host, settings.metrics_host} == {"127.0.0.1"}
    assert all(field.description for field in Settings.model_fields.values())
    with pytest.raises(pydantic.ValidationError):
        settings.port = 1


def test_flags_beat_variables_which_beat_the_file(file_of, monkeypatch):
    config = file_of("port = 1\nbots = 1\nseed = 1")
    monkeypatch.setenv("TESSERA_PORT", "2")
    monkeypatch.setenv("TESSERA_BOTS", "2")
    monkeypatch.setenv("TESSERA_SEED", "")
    settings = load_settings(config, {"port": 0, "bots": None})
    assert (settings.port, settings.bots, settings.seed) == (0, 2, 1)


def test_a_refusal_names_its_source(file_of, monkeypatch):
    complaint = "tick_ms is {}, but it must be a whole number from 10 to 1000"
    config = file_of("tick_ms = 9")
    assert refusal(config) == f"settings file {config}: {complaint.format(9)}"
    monkeypatch.setenv("TESSERA_TICK_MS", "fast")
    assert refusal(config) == f"variable TESSERA_TICK_MS: {complaint.format(repr('fast'))}"
    assert refusal(config, tick_ms=1001) == f"flag --tick-ms: {complaint.format(1001)}"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("port = 65535", "from 0 to 65534"),
        ("bots = true", "bots is true, but it must be a whole number"),
        ("bots = 1.000", "must be a whole number"),
        ('bots = "1.000"', "must be a whole number"),
        ("seed = -1", f"from 0 to {2**63 - 1}"),
        ("world_size = [16]", "from 16 to 65536"),
        ("shards = 0", "from 1 to 64"),
        ("shards = 65", "from 1 to 64"),
        ("lease_ms = 199", "from 200 to 600000"),
        ('terrain = "flat"', "one of wild, open"),
        ('log_level = "a\\nb"', "one of debug, info, warning, error"),
        ('allow_weak_redis = "maybe"', "true or false"),
        ('host = "localhost:7777"', "without a port"),
        ('host = ""', "host name or an IP address"),
        ('data = ""', "path of a folder"),
        ('data = "~no-such-user/world"', "path of a folder"),
        ("prot = 1", "no setting 'prot'; did you mean port?"),
        ("zzz = 1", "the settings are data, redis"),
        ("port = 1\nPort = 2", "port is set twice"),
        ("[server]\nport = 1", "'server' is a table"),
        ("port = 1\nterrain = open", "not valid TOML: Invalid value (at line 2"),
        ("port = 1".encode("utf-16"), "save it as UTF-8"),
        ("port = 1".encode("utf-16-le"), "a control code"),
        ("\n# café".encode("cp1252"), "not UTF-8 (at line 2)"),
        pytest.param("#" * 100_000, "too large", id="huge"),
        pytest.param("port = " + "[" * 5000, "not valid TOML", id="deep"),
    ],
)
def test_a_wrong_file_is_explained(file_of, content, expected):
    assert expected in refusal(file_of(content))


def test_an_unreadable_file_is_explained(tmp_path):
    assert "No such file" in refusal(tmp_path / "absent.toml")
    assert "Is a directory" in refusal(tmp_path)


def test_a_file_as_people_write_it(file_of):
    text = 'PORT = 80\r\nTerrain = "Open"\r\nlog-level = "DEBUG"\r\ndata = "~/мир"\r\nhost = "::1"\r\n'
    assert load_settings(file_of(codecs.BOM_UTF8 + text.encode()), {}) == Settings(
        port=80, terrain="open", log_level="debug", data=Path.home() / "мир", host="::1"
    )


def test_games_are_those_installed_unless_some_are_named(file_of, monkeypatch):
    monkeypatch.setenv("TESSERA_BEST_GAME", "someone else's")
    assert [*load_settings(None, {}).plugins] == ["greed", "isles"]
    assert [*load_settings(None, {"games": " Isles, greed,isles"}).plugins] == ["isles", "greed"]
    assert [*load_settings(file_of('games = ["isles"]'), {}).plugins] == ["isles"]
    for wrong in ("chess", "greed,chess", "", ","):
        assert "some of the installed games, between commas: greed, isles" in refusal(games=wrong)


def test_many_shards_and_their_lease(file_of):
    settings = load_settings(file_of("shards = 64\nlease_ms = 200"), {})
    assert (settings.shards, settings.lease_ms) == (64, 200)


@pytest.mark.parametrize(
    "url",
    [
        "redis://db",
        "rediss://me:p%40ss@db:6380/2?ssl_ca_certs=/etc/ca.pem",
        "unix:///run/a%20b.sock?db=1",
        "redis+sentinel://a/world",
        "rediss+sentinel://me:pw@a:1,[::1]:2/world/3?sentinel_password=other&ssl_ca_certs=ca.pem",
    ],
)
def test_redis_urls_are_kept(url):
    assert load_settings(None, {"redis": url}).redis == url


@pytest.mark.parametrize(
    "url",
    [
        "http://:hunter2@db",
        "redis://:hunter2@db:port",
        "redis://:hunter2@",
        "redis://:hunter2@db/zero",
        "redis://me:12#hunter2@db",
        "redis://me:hunter2/x@db",
        "unix://run/redis.sock?password=hunter2",
        "redis://me:12?hunter2@db",
        "redis://:hunter2@db?ssl_ca_certs=ca.pem",
        "redis://:hunter2@db?retry_on_timeout=yes",
        "redis://db?sentinel_password=hunter2",
        "rediss://:hunter2@db?ssl_cert_reqs=perhaps",
        "redis+sentinel://:hunter2@a:1",
        "redis+sentinel://:hunter2@a:1,/world",
        "redis+sentinel://:hunter2@a:1,b:port/world",
        "redis+sentinel://:hunter2@a:1/world/zero",
        "redis+sentinel://me:12/hunter2@a:1",
    ],
)
def test_a_password_is_never_echoed(url):
    assert "must look like redis://" in refusal(redis=url)
    assert "hunter2" not in refusal(redis=url) + refusal(host=url)


def test_a_password_stays_out_of_the_repr():
    assert "hunter2" not in repr(Settings(redis="redis://:hunter2@db"))


@pytest.mark.parametrize(
    "settings",
    [
        Settings(),
        Settings(data="a b/ю", redis="redis://:pw@db", allow_weak_redis=True, seed=2**63 - 1, terrain="open"),
    ],
)
def test_a_child_loads_equal_settings(monkeypatch, settings):
    monkeypatch.setenv("TESSERA_WORLD_SIZE", "64")
    for name, value in as_environment(settings).items():
        monkeypatch.setenv(name, value)
    assert load_settings(None, {}) == settings
