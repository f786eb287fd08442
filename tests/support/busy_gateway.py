"""The real `tessera` command, but its gateway keeps every login in the queue until it gets SIGUSR1."""

import signal
import sys

PROGRAM = sys.executable, "-m", "tests.support.busy_gateway"

if __name__ == "__main__":
    from gateway.auth import login_queue
    from tessera import cli

    def set_capacity(logins):
        login_queue.MAX_CONCURRENT_LOGINS = login_queue.MIN_CONCURRENT_LOGINS = logins

    set_capacity(0)
    signal.signal(signal.SIGUSR1, lambda *_: set_capacity(100))
    cli.main()
