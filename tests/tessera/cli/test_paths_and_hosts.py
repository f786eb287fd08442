import socket
from pathlib import Path

import pytest
import typer.main
from redis.connection import parse_url

from clients.python_bot import connect
from gateway.http.origins import normalize_origin
from tessera import cli, sockets
from tessera.settings import as_environment, load_settings
from tests.support.live_world import LiveWorld, call_tessera, error_line

pytestmark = pytest.mark.slow


def can_use_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


def parameters_of(command):
    yield from command.params
    for each in getattr(command, "commands", {}).values():
        yield from parameters_of(each)


def test_every_path_of_every_command_starts_at_home_after_a_tilde():
    paths = [
        each
        for each in parameters_of(typer.main.get_command(cli.build_app()))
        if each.type_descriptor.annotation is Path
    ]
    assert {"config", "file", "html", "certificate", "findings"} <= {each.name for each in paths}
    for each in paths:
        read = each.type_descriptor.parameter_info.parser or Path
        assert read("~/a") == Path.home() / "a", each.name


def test_a_tilde_that_the_shell_left_alone_is_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "t.toml").write_text('seed = 3\nworld_size = 64\nterrain = "open"')
    assert call_tessera("map", "~/map.png", "--config=~/t.toml").stdout.startswith("Drew seed 3")
    assert (tmp_path / "map.png").exists()
    assert f"no folder {tmp_path}/backups" in error_line(call_tessera("backup", "~/backups/"))


@pytest.mark.parametrize("path", ["", "-", "$HOME/world", "${DATA}", '"world"', "redis://db:6379"])
def test_what_was_not_meant_as_a_path_names_no_file(path):
    assert "path" in error_line(call_tessera("status", f"--data={path}"))
    assert "path" in error_line(call_tessera("status", f"--config={path}"))
    assert "path" in error_line(call_tessera("backup", "--", path))


@pytest.mark.parametrize("name", ["~", "$HOME", "-"])
def test_a_folder_with_such_a_name_is_reached_by_a_dot_and_by_child_processes(name, monkeypatch):
    settings = load_settings(None, {"data": f"./{name}"})
    for variable, value in as_environment(settings).items():
        monkeypatch.setenv(variable, value)
    assert load_settings(None, {}).data == settings.data == Path(name)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("[::]", "::"), ("::0", "::"), ("[::1]", "::1"), ("0", "0.0.0.0"), (" LocalHost ", "localhost")],
)
def test_every_host_setting_is_read_alike(typed, meant):
    keys = ("host", "link_host", "metrics_host", "ops_host")
    settings = load_settings(None, dict.fromkeys(keys, typed))
    assert {getattr(settings, key) for key in keys} == {meant}


@pytest.mark.parametrize("host", ["8000", "127.0.1", "127.0.0.010", "[::1]:7777", "1::2::3"])
def test_digits_that_are_no_address_are_refused(host):
    assert "an IP address, without a port" in error_line(call_tessera("check", host=host))


def test_an_origin_with_its_default_port_is_the_one_that_browsers_send():
    listed = ("HTTPS://a.example:443/", "http://a.example:80", "https://a.example:80")
    assert [*map(normalize_origin, listed)] == [
        "https://a.example",
        "http://a.example",
        "https://a.example:80",
    ]


def test_localhost_is_where_clients_look_by_default(monkeypatch):
    resolve = socket.getaddrinfo
    monkeypatch.setattr(
        socket,
        "getaddrinfo",
        lambda host, *rest, **more: resolve(host.replace("localhost", "::1"), *rest, **more),
    )
    with sockets.listen("localhost", 0, "--port") as listening:
        assert listening.getsockname()[0] == "127.0.0.1"


async def test_the_ipv6_wildcard_takes_ipv4_too(tmp_path):
    if not can_use_ipv6():
        pytest.skip("this machine has no IPv6 loopback")
    # Loopback is spared this limit, so nobody gets in unless an IPv4 client is seen as one.
    with LiveWorld(data=tmp_path, host="::", world_size=256, signups_per_address_hour=0) as world:
        up = world._start(["up", "--port", 0], {})
        port = int(up.wait_for_output(r"^ready at \S+:(\d+)\n")[1])
        urls = (f"tcp://127.0.0.1:{port}", f"tcp://[::1]:{port}", f"ws://127.0.0.1:{port + 1}")
        for name, url in zip(("Ada", "Bob", "Cy"), urls, strict=True):
            async with connect(url, name=name) as bot:
                await bot.wait()


def test_the_files_in_a_redis_url_are_paths_like_any_other(monkeypatch):
    monkeypatch.setenv("HOME", "/home/a b&c")
    url = "rediss://:p~@db?ssl_ca_certs=~/ca.pem&ssl_certfile=%7E/me.pem&ssl_keyfile=me.key&ssl_password=~/x"
    options = parse_url(load_settings(None, {"redis": url}).redis)
    assert [options[name] for name in ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile", "ssl_password")] == [
        *("/home/a b&c/ca.pem", "/home/a b&c/me.pem", "me.key", "~/x")
    ]
    assert (
        parse_url(load_settings(None, {"redis": "unix://~/r.sock?db=1"}).redis)["path"]
        == "/home/a b&c/r.sock"
    )
