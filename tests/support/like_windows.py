"""Hides what Windows lacks from the SDK and the desktop client. It needs only the standard library.

Other code sees all of it, since Python and pyglet still have to work on this system.
"""

import builtins
from types import SimpleNamespace

PACKAGES = ("clients", "protocol")
MISSING_MODULES = {
    *("_posixsubprocess", "crypt", "curses", "fcntl", "grp", "nis", "posix", "pty", "pwd", "readline"),
    *("resource", "spwd", "syslog", "termios", "tty", "uvloop"),
}
MISSING_ATTRIBUTES = {
    "os": {
        *("O_CLOEXEC", "O_DIRECTORY", "O_NOFOLLOW", "O_NONBLOCK", "chown", "fchmod", "fchown", "fdatasync"),
        *("fork", "geteuid", "getgid", "getuid", "killpg", "lockf", "mkfifo", "pread", "setsid", "uname"),
    },
    "select": {"epoll", "poll"},
    "signal": {"SIGALRM", "SIGCHLD", "SIGHUP", "SIGKILL", "SIGPIPE", "SIGQUIT", "SIGUSR1", "alarm"},
    "socket": {"AF_UNIX", "MSG_DONTWAIT", "SO_REUSEPORT", "TCP_KEEPIDLE", "TCP_USER_TIMEOUT"},
    "time": {"clock_gettime", "tzset"},
}


def install():
    usual = builtins.__import__

    def restricted(name, globals=None, locals=None, fromlist=(), level=0):
        is_ours = (globals or {}).get("__name__", "").partition(".")[0] in PACKAGES
        if is_ours and name.partition(".")[0] in MISSING_MODULES:
            raise ModuleNotFoundError(f"Windows has no module named {name!r}")
        module = usual(name, globals, locals, fromlist, level)
        if is_ours and (missing := MISSING_ATTRIBUTES.get(name)):
            return SimpleNamespace(**{key: each for key, each in vars(module).items() if key not in missing})
        return module

    builtins.__import__ = restricted
