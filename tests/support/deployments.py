"""Reads the files of deploy/ as their engines would, into the commands that those would run."""

import functools
import json
import re
import shlex
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from tests.support.live_world import ROOT

DEPLOY = ROOT / "deploy"
COMPOSE = DEPLOY / "compose" / "compose.yaml"
KUBERNETES = DEPLOY / "kubernetes"
KUSTOMIZATION = yaml.safe_load((KUBERNETES / "kustomization.yaml").read_text())
MANIFESTS = [KUBERNETES / name for name in KUSTOMIZATION["resources"]]
MANUAL = (ROOT / "docs" / "operations.md").read_text("utf-8")
UNITS = DEPLOY / "systemd"
REDIS_PASSWORD = "5ca1ab1e0ddba11"
POD_IP = "192.0.2.7"


@dataclass
class Program:
    argv: list[str]
    env: dict[str, str] = field(default_factory=dict)
    # Each is a URL to get, a port to connect to, or a command to run.
    probes: list[str | int | list[str]] = field(default_factory=list)
    # The ports that systemd listens on for it.
    sockets: list[int] = field(default_factory=list)
    # Commands that run once it has succeeded.
    then: list[list[str]] = field(default_factory=list)

    @property
    def kind(self):
        if Path(self.argv[0]).name == "redis-server":
            return "redis"
        if self.argv[0] == "sleep":
            return "tools"
        return "isles" if "isles" in self.argv else self.argv[1]


def section(heading):
    """The manual's text from this heading to the next."""
    return re.search(rf"^#+ {heading}\n(.*?)^##", MANUAL, re.MULTILINE | re.DOTALL)[1]


def steps(heading):
    """The commands in that section's blocks, each on one line."""
    script = "".join(re.findall(r"```sh\n(.*?)```", section(heading), re.DOTALL))
    return script.replace("\\\n", "").replace("|\n", "|").splitlines()


def row(heading, name):
    """The commands in a row of that section's table."""
    cells = re.search(rf"^\| {name} \|(.*)", section(heading), re.MULTILINE)[1]
    return re.findall(r"`(\w+ [^`]*)`", cells)


def stated_requests():
    """Each kind of pod's count, thousandths of a CPU and MiB."""
    rows = re.findall(r"^\| `(\w+)`.* \| (\d+) \| (\d+)m \| (\d+)Mi \|$", section("Kubernetes"), re.MULTILINE)
    return {name: tuple(map(int, numbers)) for name, *numbers in rows}


def dockerfile():
    """The arguments of each instruction, by its name."""
    found = defaultdict(list)
    for line in (DEPLOY / "Dockerfile").read_text().replace("\\\n", " ").splitlines():
        if line and not line.startswith("#"):
            name, _, arguments = line.partition(" ")
            found[name].append(arguments)
    return found


def _entrypoint(image):
    return json.loads(dockerfile()["ENTRYPOINT"][-1]) if image.partition(":")[0] == "tessera" else []


def compose_services():
    given = {"REDIS_PASSWORD": REDIS_PASSWORD, "GRAFANA_PASSWORD": "unused"}

    def interpolate(match):
        name, operator, default = match.groups()
        return given[name] if operator == "?" else default

    return yaml.safe_load(re.sub(r"\$\{(\w+):([-?])([^}]*)}", interpolate, COMPOSE.read_text()))["services"]


def compose():
    for service in compose_services().values():
        if "command" in service:
            probes = [service["healthcheck"]["test"][1:]] if "healthcheck" in service else []
            argv = _entrypoint(service["image"]) + shlex.split(service["command"])
            yield Program(argv, service["environment"], probes)


@functools.cache
def _documents():
    return [each for path in MANIFESTS for each in yaml.safe_load_all(path.read_text())]


def resources(*kinds):
    return [each for each in _documents() if each["kind"] in kinds]


def pods():
    for resource in resources("StatefulSet", "Deployment", "CronJob"):
        yield resource["metadata"]["name"], resource["spec"].get("jobTemplate", resource)["spec"]["template"]


def kubernetes():
    for name, pod in pods():
        (container,) = pod["spec"]["containers"]
        env = _environment_of(name, container)
        argv = container.get("command", _entrypoint(container["image"])) + container["args"]
        yield Program([_expand(word, env) for word in argv], env, list(_probes_of(container)))


def _expand(text, env):
    return re.sub(r"\$\((\w+)\)", lambda match: env[match[1]], text)


def _redis_secret():
    (template,) = re.findall(r"^printf '(.*?)\\n'", section("Kubernetes"), re.MULTILINE)
    return dict(line.split("=") for line in template.replace("%s", REDIS_PASSWORD).split(r"\n"))


def _environment_of(name, container):
    maps = {each["metadata"]["name"]: each["data"] for each in resources("ConfigMap")}
    secrets = {"redis": _redis_secret()}
    sources = [
        ({"secretKeyRef": {"name": "redis", "key": "REDISCLI_AUTH"}}, secrets["redis"]["REDISCLI_AUTH"]),
        ({"fieldRef": {"fieldPath": "metadata.name"}}, f"{name}-5d7f9c6b8-x2x4k"),
        ({"fieldRef": {"fieldPath": "status.podIP"}}, POD_IP),
    ]
    env = {}
    for source in container.get("envFrom", []):
        ((kind, reference),) = source.items()
        env |= {"configMapRef": maps, "secretRef": secrets}[kind][reference["name"]]
    for variable in container.get("env", []):
        if "value" in variable:
            env[variable["name"]] = _expand(variable["value"], env)
        else:
            (env[variable["name"]],) = (value for source, value in sources if source == variable["valueFrom"])
    return env


def _probes_of(container):
    ports = {each["name"]: each["containerPort"] for each in container.get("ports", [])}
    for name in ("startupProbe", "livenessProbe", "readinessProbe"):
        match container.get(name):
            case {"httpGet": {"path": path, "port": port}}:
                yield f"http://{POD_IP}:{ports[port]}{path}"
            case {"tcpSocket": {"port": port}}:
                yield ports[port]
            case {"exec": {"command": command}}:
                yield command
            case other:
                assert other is None


def unit(name):
    """Each key's values. An instance is read from its template."""
    text = (UNITS / re.sub(r"@\w+", "@", name)).read_text().replace("\\\n", " ")
    text = text.replace("%H", "host").replace("%i", name.partition("@")[2].partition(".")[0])
    keys = defaultdict(list)
    for key, value in re.findall(r"^(\w+)=(.*)$", text, re.MULTILINE):
        keys[key].append(value)
    return keys


def up():
    start = steps("`tessera up`")[-1].removeprefix("sudo -u tessera ")
    return [Program(shlex.split(each)) for each in (start, *row("Backups", "`tessera up`"))]


def systemd():
    for name in [
        "tessera-redis.service",
        "tessera-init.service",
        *" ".join(unit("tessera.target")["Wants"]).split(),
    ]:
        service = unit(name.replace(".timer", ".service"))
        argv, *then = map(shlex.split, service["ExecStart"])
        ports = [int(port) for each in service["Sockets"] for port in unit(each)["ListenStream"]]
        yield Program(argv, sockets=ports, then=then)
