import asyncio
import os
import sys
import threading

from gateway.auth import passwords
from gateway.auth.hashing import HashingThread


async def test_a_hash_runs_beside_the_loop_and_below_it():
    hashing, loop_is_free = HashingThread(), threading.Event()
    results = asyncio.Queue()

    def work():
        assert loop_is_free.wait(30)
        return os.nice(0), passwords.make_hash("correct horse", bytes(passwords.SALT_BYTES))

    niceness = os.nice(0)
    hashing.run(lambda: passwords.verify("correct horse", "a damaged hash"), results.put_nowait)
    hashing.run(work, results.put_nowait)
    assert await results.get() is None
    loop_is_free.set()
    its_niceness, made = await results.get()
    hashing.close()

    assert made.startswith("$argon2id$v=19$m=19456,t=2,p=1$")
    assert os.nice(0) == niceness
    assert its_niceness > niceness or niceness == 19 or sys.platform != "linux"
