"""The manual's Kubernetes commands, as written, against a real API server."""

import base64
import re
import shutil
from collections import Counter

import pytest

from tests.support import deployments
from tests.support.control_plane import ControlPlane
from tests.support.deployments import KUBERNETES, KUSTOMIZATION, row, steps

pytestmark = pytest.mark.slow

NEEDS_A_NODE = re.compile("kubectl (exec|port-forward) ")
APPLY = "kubectl apply --kustomize deploy/kubernetes"
SERVERS = ("gateway", "greed", "isles", "ops")


def script(commands):
    text = "\n".join(each for each in commands if not NEEDS_A_NODE.match(each))
    return text.replace("rollout status", "rollout status --watch=false")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with ControlPlane(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.start()
        cluster.output(script([*steps("A trial certificate"), *steps("Kubernetes")]))
        yield cluster


@pytest.fixture
def checkout(tmp_path):
    shutil.copytree(KUBERNETES, tmp_path / "deploy" / "kubernetes")
    return tmp_path


def edit(checkout, name, old, new):
    path = checkout / "deploy" / "kubernetes" / name
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def wait_for_pods(cluster, counts):
    def found():
        pods = cluster.get("pods")["items"]
        return Counter(pod["metadata"]["name"].partition("-")[0] for pod in pods) == counts and pods

    return cluster.wait_until(found)


def stated_counts():
    return Counter({name: count for name, (count, _, _) in deployments.stated_requests().items()})


def keys_used_by(pod):
    """Pairs of a Secret or ConfigMap and one of its keys, or None for all of them."""
    (container,) = pod["spec"]["containers"]
    for source in container.get("envFrom", []):
        ((kind, reference),) = source.items()
        yield f"{kind.removesuffix('Ref')}/{reference['name']}", None
    for variable in container.get("env", []):
        if reference := variable.get("valueFrom", {}).get("secretKeyRef"):
            yield f"secret/{reference['name']}", reference["key"]
    for volume in pod["spec"].get("volumes", []):
        if secret := volume.get("secret"):
            for item in secret.get("items", [{"key": None}]):
                yield f"secret/{secret['secretName']}", item["key"]


def test_every_pod_is_admitted_as_restricted_and_finds_what_it_refers_to(cluster):
    (back_up,) = row("Backups", "Kubernetes")
    cluster.output(back_up.replace("NAME", "backup"))

    pods = wait_for_pods(cluster, stated_counts())

    for name, key in {each for pod in pods for each in keys_used_by(pod)}:
        assert key in {None, *cluster.get(name)["data"]}
    claims = {claim["metadata"]["name"] for claim in cluster.get("persistentvolumeclaims")["items"]}
    volumes = [
        volume.get("persistentVolumeClaim") for pod in pods for volume in pod["spec"].get("volumes", [])
    ]
    assert {volume["claimName"] for volume in volumes if volume} == claims
    for command in filter(NEEDS_A_NODE.match, deployments.MANUAL.splitlines()):
        cluster.get(re.search(r"deploy/\w+", command)[0])


def test_a_certificate_is_renewed_by_the_same_command(cluster):
    before = cluster.get("secret/tls")["data"]
    renew = [each for each in steps("Kubernetes") if "$TLS" in each]

    printed = cluster.output(script([*steps("A trial certificate"), *renew, 'cat "$TLS/fullchain.pem"']))

    after = cluster.get("secret/tls")["data"]
    assert after["tls.key"] != before["tls.key"]
    assert printed.endswith(base64.b64decode(after["tls.crt"]).decode())


def test_the_servers_stop_for_a_restore_and_all_come_back(cluster):
    stop, _, start = row("Restoring", "Kubernetes")
    cluster.output("kubectl delete jobs,pods --selector role=backup")
    counts = stated_counts() - Counter(["backup"])
    wait_for_pods(cluster, counts)

    cluster.output(stop)
    wait_for_pods(cluster, {name: count for name, count in counts.items() if name not in SERVERS})
    cluster.output(start)
    wait_for_pods(cluster, counts)


def test_an_upgrade_takes_one_edit_and_reaches_the_shards_first(cluster, checkout):
    def upgraded():
        workloads = cluster.get("deployments,cronjobs")["items"]
        return {
            each["metadata"]["name"]: "'image': 'tessera:next'" in str(each["spec"]) for each in workloads
        }

    edit(checkout, "kustomization.yaml", KUSTOMIZATION["images"][0]["newTag"], "next")
    *first, rest = row("Upgrading with players online", "Kubernetes")

    cluster.output(script(first), checkout)
    assert {name for name, is_new in upgraded().items() if is_new} == {"greed", "isles"}
    cluster.output(rest, checkout)
    assert all(upgraded().values())


@pytest.mark.parametrize(
    ("name", "old", "new", "complaint"),
    [
        ("gateway.yaml", "readinessProbe", "readynessProbe", "unknown field"),
        ("greed.yaml", "memory: 2Gi", "memory: 2Mi", "must be less than or equal to memory limit"),
        ("isles.yaml", "capabilities: {drop: [ALL]}", "", 'would violate PodSecurity "restricted'),
        ("backup.yaml", "runAsNonRoot: true", "", 'would violate PodSecurity "restricted'),
    ],
)
def test_a_broken_manifest_fails(cluster, checkout, name, old, new, complaint):
    edit(checkout, name, old, new)

    with pytest.raises(AssertionError, match=complaint):
        cluster.output(f"{APPLY} --dry-run=server", checkout)
