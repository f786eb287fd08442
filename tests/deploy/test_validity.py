"""What can be known of the deployments without their engines."""

import shutil
import stat
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tessera.settings import Settings, load_settings
from tests.support import deployments, needs
from tests.support.deployments import COMPOSE, DEPLOY, KUBERNETES, KUSTOMIZATION, MANIFESTS, POD_IP, UNITS
from tests.support.live_world import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())


def check(name, *arguments):
    program = shutil.which(name, path=Path(sys.executable).parent) or shutil.which(name)
    if program is None:
        needs.missing(f"{name} is not installed")
    result = subprocess.run([program, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def test_the_manifests_fit_their_schemas():
    assert {*MANIFESTS, KUBERNETES / "kustomization.yaml"} == set(KUBERNETES.rglob("*"))
    lines = check("kubernetes-validate", "--strict", *MANIFESTS).splitlines()
    # It only warns of a kind that it does not know.
    assert all(" passed " in line for line in lines)
    assert len(lines) == sum(1 + path.read_text().count("\n---\n") for path in MANIFESTS)


def test_the_compose_file_fits_its_schema():
    check("check-jsonschema", "--builtin-schema", "vendor.compose-spec", COMPOSE)


def test_systemd_accepts_the_units(tmp_path):
    folder = shutil.copytree(UNITS, tmp_path / "units")
    for service in folder.glob("*.service"):  # It wants the programs to exist.
        text = service.read_text().replace("/opt/tessera/bin/tessera", "/bin/true")
        service.write_text(text.replace("/usr/bin/redis-server", "/bin/true"))
    units = [path for path in folder.iterdir() if path.suffix in (".service", ".socket", ".timer", ".target")]
    assert check("systemd-analyze", "verify", "--recursive-errors=no", *units) == ""


def test_prometheus_accepts_what_compose_mounts(tmp_path):
    for volume in deployments.compose_services()["prometheus"]["volumes"]:
        source, target, *_ = volume.split(":")
        if target.startswith("/etc/prometheus/"):
            shutil.copy(COMPOSE.parent / source, tmp_path / Path(target).name)
    assert "rules found" in check("promtool", "check", "config", tmp_path / "prometheus.yml")


def test_compose_mounts_what_exists_and_publishes_only_the_gateways():
    for name, service in deployments.compose_services().items():
        for volume in service.get("volumes", []):
            if isinstance(volume, str) and volume.startswith("."):
                assert (COMPOSE.parent / volume.partition(":")[0]).exists()
        for port in service.get("ports", []):
            assert name != "redis"
            assert port.startswith("127.0.0.1:") != name.startswith("gateway")


def test_every_setting_exists():
    programs = [*deployments.compose(), *deployments.kubernetes()]
    variables = {name for program in programs for name in program.env if name.startswith("TESSERA_")}
    assert variables <= {f"TESSERA_{key.upper()}" for key in Settings.model_fields}
    for file in DEPLOY.rglob("tessera.toml"):
        assert load_settings(file, {}) != Settings()


def test_images_name_this_release_one_redis_and_no_registry():
    images = {service["image"] for service in deployments.compose_services().values()}
    images |= {each["image"] for _, pod in deployments.pods() for each in pod["spec"]["containers"]}
    (own,) = KUSTOMIZATION["images"]
    images = images - {own["name"]} | {f"{own['newName']}:{own['newTag']}"}
    images |= {stage.split()[0] for stage in deployments.dockerfile()["FROM"]}
    tags = {}
    for name, tag in (image.split(":") for image in images):
        assert "." not in name
        tags.setdefault(name, set()).add(tag)
    assert tags["tessera"] == {PROJECT["project"]["version"]}
    assert len(tags["redis"]) == 1


def test_the_image_is_built_from_every_package_and_runs_as_the_pods_user():
    let_in = {line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")}
    packages = PROJECT["tool"]["setuptools"]["packages"]["find"]["include"]
    assert let_in >= {package.rstrip("*") for package in packages}
    user = int(deployments.dockerfile()["USER"][-1].partition(":")[0])
    others = [pod for name, pod in deployments.pods() if name != "redis"]
    assert {pod["spec"]["securityContext"]["runAsUser"] for pod in others} == {user} != {0}


@pytest.mark.parametrize("kind", ["Service", "PodDisruptionBudget", "NetworkPolicy"])
def test_every_selector_finds_pods_with_the_ports_that_it_names(kind):
    for resource in deployments.resources(kind):
        spec = resource["spec"]
        selector = spec.get("podSelector") or spec["selector"]
        labels = selector.get("matchLabels", selector).items()
        found = [pod for _, pod in deployments.pods() if labels <= pod["metadata"]["labels"].items()]
        assert found
        declared = [port for pod in found for port in pod["spec"]["containers"][0].get("ports", [])]
        named = {port["targetPort"] for port in spec.get("ports", [])}
        named |= {port["port"] for rule in spec.get("ingress", []) for port in rule["ports"]}
        assert named <= {value for port in declared for value in port.values()}


def test_servers_advertise_their_pod_s_address():
    env = {program.kind: program.env for program in deployments.kubernetes()}
    assert {env[kind]["TESSERA_METRICS_HOST"] for kind in ("shard", "isles", "gateway")} == {POD_IP}
    assert env["shard"]["TESSERA_LINK_HOST"] == env["isles"]["TESSERA_LINK_HOST"] == POD_IP


def test_no_pod_overrides_a_setting_but_for_its_own_address():
    (settings,) = deployments.resources("ConfigMap")
    for name, pod in deployments.pods():
        (container,) = pod["spec"]["containers"]
        if name != "redis":
            # The last source wins, and `env` beats them all.
            assert container["envFrom"][-1] == {"configMapRef": {"name": settings["metadata"]["name"]}}
            for variable in container.get("env", []):
                assert "fieldRef" in variable["valueFrom"]
                assert variable["name"] not in settings["data"]


def test_every_service_of_compose_has_the_same_settings():
    first, *others = (program.env for program in deployments.compose() if program.kind != "redis")
    assert all(env == first for env in others)


def test_the_requests_are_those_stated_and_fit_a_laptop():
    stated = deployments.stated_requests()
    assert {
        name: pod["spec"]["containers"][0]["resources"]["requests"] for name, pod in deployments.pods()
    } == {name: {"cpu": f"{cpu}m", "memory": f"{memory}Mi"} for name, (_, cpu, memory) in stated.items()}
    totals = [(count, count * cpu, count * memory) for count, cpu, memory in stated.values()]
    count, cpu, memory = map(sum, zip(*totals, strict=True))
    assert f"| All | {count} | {cpu}m | {memory}Mi |" in deployments.MANUAL
    # Of 2 CPUs and 2 GiB, the cluster's own pods ask for the rest.
    assert cpu <= 1000 and memory <= 1536


def test_no_unit_gives_up_or_hangs_for_good():
    for path in UNITS.glob("*.service"):
        keys = deployments.unit(path.name)
        if keys["Type"] != ["oneshot"]:
            assert (keys["Restart"], keys["StartLimitIntervalSec"]) == (["always"], ["0"]), path.name
            assert keys["RestartSec"], path.name
        elif path.with_suffix(".timer").exists():
            assert keys["TimeoutStartSec"], path.name
    for path in UNITS.glob("*.socket"):
        assert deployments.unit(path.name)["TriggerLimitIntervalSec"] == ["0"]


def test_no_container_gives_up_or_hangs_for_good():
    for service in deployments.compose_services().values():
        assert service["restart"] == "unless-stopped" or service["profiles"] == ["tools"]
    for job in deployments.resources("CronJob"):
        assert job["spec"]["jobTemplate"]["spec"]["activeDeadlineSeconds"] < 24 * 3600


def test_a_server_that_is_only_not_ready_is_not_restarted():
    containers = [pod["spec"]["containers"][0] for name, pod in deployments.pods() if name != "redis"]
    probes = [each[name] for each in containers for name in ("startupProbe", "livenessProbe") if name in each]
    assert {probe["httpGet"]["path"] for probe in probes} == {"/livez"}


def is_let_through(source, target, port):
    """By the network policies. Each end is a kind of pod, or None for outside the cluster."""
    labels = {name: pod["metadata"]["labels"] for name, pod in deployments.pods()} | {None: {}}

    def selects(peer, name):
        return "podSelector" in peer and peer["podSelector"]["matchLabels"].items() <= labels[name].items()

    def allows(name, direction, side, other):
        policies = [each["spec"] for each in deployments.resources("NetworkPolicy")]
        return name is None or any(
            (side not in rule or any(selects(peer, other) for peer in rule[side]))
            and ("ports" not in rule or port in [each["port"] for each in rule["ports"]])
            for policy in policies
            if selects(policy, name)
            for rule in policy.get(direction, [])
        )

    return allows(source, "egress", "to", target) and allows(target, "ingress", "from", source)


def test_the_network_policies_let_through_what_is_needed_and_keep_outsiders_out():
    needed = [
        *((source, "gateway", port) for source in (None, "ops") for port in (7777, 7778)),
        *(("ops", target, 7780) for target in ("gateway", "greed", "isles")),
        *(("ops", None, port) for port in (443, 7777, 7778)),
        *(("gateway", target, 7779) for target in ("greed", "isles")),
        *((name, "redis", 6379) for name, _ in deployments.pods()),
    ]
    barred = [(None, "redis", 6379), (None, "greed", 7779), (None, "gateway", 7780), ("greed", None, 443)]
    assert [path for path in needed + barred if is_let_through(*path)] == needed


def test_a_gateway_s_pod_can_read_its_key_and_gets_a_renewed_one():
    pod = dict(deployments.pods())["gateway"]["spec"]
    ((volume,), (mount,)) = pod["volumes"], pod["containers"][0]["volumeMounts"]
    # The files are root's, and belong to this group.
    assert pod["securityContext"]["fsGroup"] and volume["secret"]["defaultMode"] & stat.S_IRGRP
    assert "subPath" not in mount
