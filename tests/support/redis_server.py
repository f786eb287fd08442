"""A real private Redis that a test can kill and start again."""

import functools
import subprocess
from pathlib import Path
from typing import Any, Self

import redis

from store.local.redis_program import find_redis
from store.local.server import LocalRedis
from tests.support.wait import wait_until


@functools.cache
def redis_program() -> Path:
    return find_redis(print)


class RedisServer:
    def __init__(self, data: Path) -> None:
        self._local = LocalRedis(data)
        self._process: subprocess.Popen[bytes] | None = None
        self.url = self._local.url
        self.socket = self._local.socket

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()

    @property
    def pid(self) -> int:
        assert self._process is not None, "Redis was never started"
        return self._process.pid

    def start(self, **popen_kwargs: Any) -> None:
        """Start the server on whatever the folder holds, and wait until it is ready."""
        process = self._process = subprocess.Popen(self._local.command(redis_program()), **popen_kwargs)
        wait_until(lambda: process.poll() is not None or self._local.is_ready())
        assert process.returncode is None, f"Redis exited: {self._local.exit_reason()}"

    def kill(self) -> None:
        """Send SIGKILL, if the server is running, and wait until it has gone."""
        if self._process is not None:
            self._process.kill()
            self._process.wait()

    def client(self) -> redis.Redis:
        return redis.Redis.from_url(self.url)
