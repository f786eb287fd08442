import subprocess

from tests.clients.web.sdk.node import HERE, program


def test_a_connection_on_fake_sockets_and_a_fake_clock():
    ran = subprocess.run([program("node"), HERE / "connection.test.mjs"], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
