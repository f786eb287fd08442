"""Runs many seeds, on as many cores as asked, each core with a scratch Redis of its own."""

import contextlib
import logging
import multiprocessing
import signal
from collections.abc import Iterator
from multiprocessing.queues import SimpleQueue

from loadtest.verify.simulation.run import SeedResult, run_seed
from store.backup.snapshot import open_empty
from store.client.connections import BlockingConnection
from store.local.redis_program import find_redis

_connection: BlockingConnection


def run_seeds(seeds: range, jobs: int, *, with_logs: bool) -> Iterator[SeedResult]:
    """Yield each seed's result, in order."""
    context = multiprocessing.get_context("spawn")
    urls: SimpleQueue[str] = context.SimpleQueue()
    program = find_redis()
    with contextlib.ExitStack() as held:
        for _ in range(jobs):
            urls.put(held.enter_context(open_empty(program)))
        pool = held.enter_context(context.Pool(jobs, _start_worker, (urls, with_logs)))
        yield from pool.imap(_run, seeds)


def _start_worker(urls: "SimpleQueue[str]", with_logs: bool) -> None:
    global _connection
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    logging.basicConfig(level=logging.INFO if with_logs else logging.CRITICAL, format="%(message)s")
    _connection = BlockingConnection(urls.get())


def _run(seed: int) -> SeedResult:
    return run_seed(_connection, seed)
