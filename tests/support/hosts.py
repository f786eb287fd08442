"""Several hosts on one machine: a network namespace for each, joined by a bridge.

The namespaces have no names and no way out, so they touch nothing else and end with this process.
"""

import contextlib
import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.needs import missing

CLONE_NEWNET = 0x40000000
NOBODY = "02:00:00:00:00:ff"
_OWN = "/proc/thread-self/ns/net"


def _check(result):
    if result != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


class Hosts(contextlib.ExitStack):
    def __init__(self, names):
        super().__init__()
        if sys.platform != "linux" or not shutil.which("ip"):
            missing("network namespaces need Linux and iproute2")
        self._libc = ctypes.CDLL(None, use_errno=True)
        self.address = {name: f"10.77.0.{number}" for number, name in enumerate(names, 1)}
        self._namespaces = {name: self._create() for name in ("switch", *names)}
        self._ip("switch", "link add switch0 up type bridge")
        for name, address in self.address.items():
            namespace = f"/proc/{os.getpid()}/fd/{self._namespaces[name]}"
            self._ip("switch", f"link add {name} up master switch0 type veth peer eth0 netns {namespace}")
            self._ip(name, "link set lo up", f"address add {address}/24 dev eth0", "link set eth0 up")

    @contextlib.contextmanager
    def inside(self, name):
        """This thread, and the threads and processes that it starts meanwhile, are on that host."""
        with self._returning():
            _check(self._libc.setns(self._namespaces[name], CLONE_NEWNET))
            yield

    @contextlib.contextmanager
    def cut(self, one, *others):
        """Drops all packets between a host and the others, or by default all hosts, and tells neither end."""
        others = others or [name for name in self.address if name != one]
        ends = [pair for other in others for pair in ((one, other), (other, one))]
        for near, far in ends:
            self._ip(near, f"neighbour replace {self.address[far]} lladdr {NOBODY} dev eth0 nud permanent")
        try:
            yield
        finally:
            for near, far in ends:
                self._ip(near, f"neighbour delete {self.address[far]} dev eth0")

    @contextlib.contextmanager
    def _returning(self):
        with Path(_OWN).open("rb") as before:
            try:
                yield
            finally:
                _check(self._libc.setns(before.fileno(), CLONE_NEWNET))

    def _create(self):
        try:
            with self._returning():
                _check(self._libc.unshare(CLONE_NEWNET))
                namespace = os.open(_OWN, os.O_RDONLY)
        except PermissionError:
            missing("network namespaces need root")
        self.callback(os.close, namespace)
        return namespace

    def _ip(self, name, *commands):
        with self.inside(name):
            subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)
