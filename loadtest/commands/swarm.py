"""`tessera swarm`. Locust runs as a child, since importing it patches a whole process for gevent."""

import ast
import json
import math
import signal
import socket
import subprocess
import sys
import tempfile
from importlib.resources import files
from pathlib import Path
from typing import Any

from gateway.net.file_limit import raise_file_limit
from protocol.common.cli import CommandError, require_extra
from protocol.common.files import FileError, read_path
from protocol.common.signals import handling
from shard.plugins.setting_types import read_host
from store.local.process_group import ProcessGroup

_PROBE_LIMIT_S = 10.0
_LOCUST_NAMES = {"seconds": "run-time"}


def run_swarm(url: str, flags: dict[str, Any], *, workers: int, web: bool, as_json: bool) -> None:
    """`flags` are the locustfile's options."""
    require_extra("load", "a swarm", "locust")
    if "web_host" in flags:
        try:
            flags = flags | {"web_host": read_host(flags["web_host"])}
        except ValueError:
            raise CommandError("--web-host must be a host name or an IP address, without a port") from None
    own_files = (
        [_read_locustfile(name) for name in flags["locustfile"].split(",")] if "locustfile" in flags else []
    )
    _check(url, flags, web)
    raise_file_limit()
    folder = Path(tempfile.mkdtemp(prefix="tessera-swarm-"))
    # In a group of their own, the workers do not hear Ctrl-C before they have sent their results.
    with ProcessGroup(remove=[folder]) as group:
        summary = folder / "summary.json"
        locustfiles = ",".join(map(str, [files("loadtest") / "locustfile.py", *own_files]))
        flags = flags | {"locustfile": locustfiles, "host": url, "summary": summary}
        if workers > 1:
            port = _free_port("127.0.0.1", 0)
            flags |= {"processes": workers, "master_bind_port": port, "master_port": port}
            flags["expect_workers_max_wait"] = 60
        status = _run_locust(
            group,
            *(f"--{_LOCUST_NAMES.get(key, key.replace('_', '-'))}={value}" for key, value in flags.items()),
            *([] if web else ["--headless", "--only-summary"]),
            output=sys.stderr if as_json else sys.stdout,
        )
        if not summary.exists():
            raise CommandError(f"locust ended with status {status} before it had a result; see why above")
        result = json.loads(summary.read_bytes())
    if as_json:
        print(json.dumps(result))
    if result["breaches"] or status:
        raise CommandError(
            f"the run failed: {'; '.join(result['breaches']) or f'locust exited with {status}'}"
        )


def _read_locustfile(name: str) -> Path:
    try:
        path = read_path(name.strip())
        source = path.read_bytes()
        if path.suffix != ".py":
            raise CommandError(f"the locustfile {name!r} must have a name that ends in .py")
        ast.parse(source)
    except FileError as error:
        raise CommandError(f"the locustfile {name!r} {error}") from None
    except OSError as error:
        raise CommandError(f"cannot read the locustfile {name!r}: {error.strerror}") from None
    except SyntaxError as error:
        raise CommandError(
            f"the locustfile {name!r} has a mistake in line {error.lineno}: {error.msg}"
        ) from None
    except ValueError as error:
        raise CommandError(f"the locustfile {name!r} is no Python source: {error}") from None
    return path


def _check(url: str, flags: dict[str, Any], web: bool) -> None:
    """What would otherwise fail in every user, or only at the end of the run."""
    from loadtest.users import plan, token_file
    from loadtest.users.connection import connect
    from loadtest.users.session import describe

    for key, value in flags.items():
        if isinstance(value, float) and math.isnan(value):
            raise CommandError(f"--{key.replace('_', '-')} must be a number")
    try:
        addresses = plan.parse_urls(url)
        if "locustfile" not in flags:  # Or only locust can tell, once it has loaded the file.
            plan.parse_mix(flags.get("mix", plan.DEFAULT_MIX))
            plan.parse_required(flags.get("require", ""))
    except ValueError as error:
        raise CommandError(str(error)) from error
    if web:
        _free_port(flags.get("web_host", "127.0.0.1"), flags.get("web_port", 8089))
    for address in addresses:
        try:
            connect(address, _PROBE_LIMIT_S).close()
        except (OSError, UnicodeError) as error:
            where = f"{address.host}, port {address.port}"
            raise CommandError(f"cannot reach a world at {where}: {describe(error)}") from error
    tokens = token_file.world_folder(Path(flags.get("accounts") or token_file.default_folder()), addresses[0])
    _check_writable(tokens, 0o700)
    for key in ("html", "csv"):
        if key in flags:
            _check_writable(Path(flags[key]).parent, 0o777)
    if "html" in flags and Path(flags["html"]).is_dir():
        raise CommandError(f"--html takes a file, and {flags['html']} is a folder")


def _check_writable(folder: Path, mode: int) -> None:
    try:
        folder.mkdir(mode, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise CommandError(f"cannot write in {folder}: {error.strerror}") from error


def _free_port(host: str, port: int) -> int:
    try:
        with socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        ) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise CommandError(f"cannot listen at {host}, port {port}: {error.strerror}") from error


def _run_locust(group: ProcessGroup, *arguments: str, output: Any) -> int:
    command = [sys.executable, "-P", "-m", "locust"]
    theirs, ours = socket.socketpair()
    with theirs:
        child = group.spawn(
            [*command, f"--stop-fd={theirs.fileno()}", *arguments],
            stdout=output,
            stderr=subprocess.STDOUT,
            pass_fds=[theirs.fileno()],
        )

    def stop(*_: object) -> None:
        """The first time, users log out and the run is judged."""
        if ours.fileno() < 0:
            group.kill()
        ours.close()

    with ours, handling(stop, signal.SIGINT, signal.SIGTERM):
        return child.wait()
