"""Real processes against a Redis that has passwords, TLS or a sentinel."""

import json
import os
from types import SimpleNamespace
from urllib.parse import quote

import psutil
import pytest

import tessera.connect
from clients.python_bot import connect
from loadtest.world import throwaway_world
from protocol.common.cli import CommandError
from tessera.settings import Settings
from tests.support.external_redis import SERVICE, ExternalRedis, make_certificates
from tests.support.live_world import call_tessera, output_of, run_tessera
from tests.support.wait import wait_until

pytestmark = pytest.mark.slow

# Each holds this word, so that one search finds any of them, encoded or not.
SECRET = "hunter2"
PASSWORD = f"{SECRET}@/:?#%"
# The rule that docs/redis.md gives.
ACL_RULE = "~{tessera}:* +@all -@dangerous +info +config|get"


@pytest.fixture(autouse=True)
def no_public_authorities(monkeypatch):
    """Each TLS connection would spend a tenth of a second reading them."""
    monkeypatch.setenv("SSL_CERT_FILE", os.devnull)


@pytest.fixture(scope="module")
def outside(tmp_path_factory):
    folder = tmp_path_factory.mktemp("outside")
    tls = make_certificates(folder)
    with ExternalRedis(folder) as servers:
        primary = servers.redis(f"user game on >{SECRET}-game {ACL_RULE}", password=PASSWORD, tls=tls)
        sentinel = servers.sentinel(
            primary.port, f'sentinel auth-pass {SERVICE} "{PASSWORD}"', password=f"{SECRET}-watch", tls=tls
        )
        servers.redis(f"replicaof 127.0.0.1 {primary.port}", f'masterauth "{PASSWORD}"', tls=tls)
        plain = servers.redis(password=PASSWORD)
        replica = servers.redis(f"replicaof 127.0.0.1 {plain.port}")
        wait_until(lambda: primary.client.info("replication").get("slave0", {}).get("state") == "online")
        yield SimpleNamespace(
            primary=primary.address,
            sentinel=sentinel.address,
            plain=plain.address,
            replica=replica.address,
            password=quote(PASSWORD, safe=""),
            secret=SECRET,
            service=SERVICE,
            trust=f"ssl_ca_certs={quote(str(tls.authority))}",
            identity=f"ssl_certfile={quote(str(tls.certificate))}&ssl_keyfile={quote(str(tls.key))}",
        )


@pytest.mark.parametrize(
    "template",
    [
        "rediss://:{password}@{primary}/1?{trust}&{identity}",
        "rediss+sentinel://game:{secret}-game@{sentinel}/{service}/2?{trust}&sentinel_password={secret}-watch",
    ],
    ids=["password and TLS", "ACL user and sentinel"],
)
async def test_a_world_runs_and_shows_no_password(outside, template):
    url = template.format_map(vars(outside))
    created = call_tessera("init", redis=url)
    assert created.returncode == 0 and SECRET not in created.stdout, created.stderr
    with throwaway_world({"redis": url, "terrain": "open", "log_level": "debug"}) as world:
        async with connect(world.url, name="Ada") as bot:
            await bot.wait()
            status = output_of("status", "--json", "--redis", url, "--data", world.data)
            audit = json.loads(output_of("audit", "--json", "--redis", url, "--data", world.data))
        servers = [each["pid"] for each in json.loads(status)["processes"] if each["role"] != "redis"]
        arguments = [psutil.Process(pid).cmdline() for pid in servers]
        assert (audit["sound"], audit["counts"]["units"], len(servers)) == (True, 1, 2)
        assert SECRET not in f"{status} {arguments} {world.log()}"


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("redis://:{secret}-wrong@{plain}", "it refused the user name or the password"),
        ("redis://{plain}", "it wants a password"),
        ("redis://:{secret}@{replica}", "it has no password"),
        ("redis://{replica}", "it is a replica; give its primary, {plain}"),
        ("rediss://:{password}@{primary}", "its certificate is not trusted"),
        ("rediss://:{password}@{primary}?ssl_ca_certs=absent.pem", "cannot read absent.pem"),
        ("rediss://:{secret}-watch@{sentinel}?{trust}", "it is a sentinel"),
        ("redis+sentinel://{replica}/{service}", "it is a Redis server, not a sentinel"),
        ("rediss+sentinel://:{password}@{sentinel}/{service}", "its certificate is not trusted"),
        ("rediss+sentinel://:{password}@{sentinel}/{service}?{trust}", "add sentinel_password"),
        (
            "rediss+sentinel://{sentinel}/other?{trust}&sentinel_password={secret}-watch",
            "it knows no service called 'other'",
        ),
    ],
)
def test_a_mistake_is_explained(outside, template, expected):
    with pytest.raises(CommandError) as caught:
        tessera.connect.connect(Settings(redis=template.format_map(vars(outside))))
    (line,) = str(caught.value).splitlines()
    assert expected.format_map(vars(outside)) in line
    assert SECRET not in line


@pytest.mark.parametrize("command", [("up", "--port", "0"), ("shard",), ("audit", "--json")])
def test_a_wrong_password_ends_a_command_with_one_line(outside, command):
    done = run_tessera(*command, "--redis", f"redis://:{SECRET}-wrong@{outside.plain}")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == (
        f"error: cannot use the Redis at redis://{outside.plain}: it refused the user name or the password\n"
    )
