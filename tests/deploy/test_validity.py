"""What can be known of the deployments without their engines."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tessera.settings import Settings, load_settings
from tests.support import deployments, needs
from tests.support.deployments import COMPOSE, DEPLOY, MANIFESTS, POD_IP, UNITS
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
            assert not volume.startswith(".") or (COMPOSE.parent / volume.partition(":")[0]).exists()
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


def test_shards_advertise_their_pod_s_address():
    shards = [program for program in deployments.kubernetes() if program.argv[1] == "shard"]
    assert [shard.env["TESSERA_LINK_HOST"] for shard in shards] == [POD_IP, POD_IP]
