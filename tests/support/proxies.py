"""Real HAProxy and nginx, run from the shipped files with only names, ports and paths replaced."""

import contextlib
import re
import shutil
import socket
import subprocess
from pathlib import Path

from tests.support import needs
from tests.support.live_world import LIMIT_S, ROOT
from tests.support.wait import wait_until

HOST = "127.0.0.1"
SUB_PATH = "/games/isles"


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server((HOST, 0))).getsockname()[1] for _ in range(count)]


def _shipped(name, changes):
    """All are replaced in one pass, since a free port may contain a shipped one."""
    text = (ROOT / "deploy" / name).read_text()
    assert [old for old in changes if old not in text] == []
    return re.sub("|".join(map(re.escape, changes)), lambda old: str(changes[old[0]]), text)


def _program(name):
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return path or needs.missing(f"{name} is not installed")


@contextlib.contextmanager
def _running(command, log, ports):
    def is_listening(port):
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex((HOST, port)) == 0

    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output)
    try:
        wait_until(lambda: all(map(is_listening, ports)))
        process.log = log
        yield process
    finally:
        process.terminate()
        process.wait(LIMIT_S)
        print(log.read_text())  # pytest shows it if the test failed


@contextlib.contextmanager
def haproxy(folder, certificates, gateways):
    """`gateways` has the players' port and the metrics port of each. Gives `port`, `web_port` and `log`."""
    both, config = folder / "both.pem", folder / "haproxy.cfg"
    _, chain, key = vars(certificates).values()
    both.write_text(chain.read_text() + key.read_text())
    port, web_port = free_ports(2)
    changes = {"/etc/tessera/both.pem": both, "bind :7777": f"bind {HOST}:{port}"}
    changes["bind :7778"] = f"bind {HOST}:{web_port}"
    for name, (players, metrics) in zip("ab", gateways, strict=True):
        for shipped, own in {7777: players, 7778: players + 1, 7780: metrics}.items():
            changes[f"gateway-{name}:{shipped}"] = f"{HOST}:{own}"
    config.write_text(_shipped("haproxy/haproxy.cfg", changes))
    command = [_program("haproxy"), "-db", "-n", "500", "-f", config]
    with _running(command, folder / "haproxy.log", [port, web_port]) as process:
        process.port, process.web_port = port, web_port
        yield process


@contextlib.contextmanager
def nginx(folder, certificates, gateway_port, more_changes=()):
    """Gives `port` for TCP, and a port for each of the two sites: `root_port` and `sub_port`."""
    program, (_, chain, key) = _program("nginx"), vars(certificates).values()
    if not any(Path("/etc/nginx/modules-enabled").glob("*stream.conf")):
        needs.missing("nginx's stream module is not installed")
    ports = port, root_port, sub_port = free_ports(3)
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    changes = {
        "user www-data;": "daemon off; master_process off;",
        "/run/nginx.pid": folder / "nginx.pid",
        "/var/log/nginx/error.log": "stderr",
        "worker_rlimit_nofile 65536;": "",
        "access_log off;": "access_log off;" + "".join(f"{each}_temp_path {folder};" for each in kinds),
        "/etc/tessera/fullchain.pem": chain,
        "/etc/tessera/privkey.pem": key,
        "443 ssl;\n    server_name play": f"{HOST}:{root_port} ssl;\n    server_name play",
        "443 ssl;\n    server_name www": f"{HOST}:{sub_port} ssl;\n    server_name www",
        "listen 7777": f"listen {HOST}:{port}",
        ":8777": f":{gateway_port}",
        ":8778": f":{gateway_port + 1}",
    }
    config = folder / "nginx.conf"
    config.write_text(_shipped("nginx/nginx.conf", changes | dict(more_changes)))
    with _running([program, "-e", "stderr", "-c", config], folder / "nginx.log", ports) as process:
        process.port, process.root_port, process.sub_port = ports
        yield process
