"""A real Kubernetes API server and its controllers, on loopback. It has no nodes, so its pods never run."""

import contextlib
import json
import os
import secrets
import socket
import subprocess
import time

from loadtest.certificate import make_certificate
from tests.support import needs
from tests.support.live_world import LIMIT_S, ROOT, RunningCommand
from tests.support.tls import needs_openssl
from tests.support.wait import wait_until

PROGRAMS = ROOT / "build" / "kubernetes" / "bin"
CONTROLLERS = "serviceaccount,deployment,replicaset,statefulset,job,horizontalpodautoscaling"


class ControlPlane(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        if not (PROGRAMS / "kube-apiserver").exists():
            needs.missing("Kubernetes is not installed: run .venv/bin/python .ci/install_kubernetes.py")
        needs_openssl()
        self._folder = folder
        self._running = []
        # Nothing of the user's, so that no command can reach a cluster of theirs.
        self._variables = {
            "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}",
            "HOME": str(folder),
            "KUBECONFIG": str(folder / "kubeconfig"),
        }

    def start(self):
        certificate, token = make_certificate(self._folder), secrets.token_hex()
        (tokens := self._folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
        etcd, peer = (f"http://127.0.0.1:{self._reserve_port()}" for _ in range(2))
        port = self._reserve_port()
        self.output(f"""
            kubectl config set-cluster test --server https://127.0.0.1:{port} \
                --certificate-authority {certificate.chain}
            kubectl config set-credentials admin --token {token}
            kubectl config set-context test --cluster test --user admin
            kubectl config use-context test""")
        self._launch(
            "etcd",
            data_dir=self._folder / "etcd",
            listen_client_urls=etcd,
            advertise_client_urls=etcd,
            listen_peer_urls=peer,
        )
        self._launch(
            "kube-apiserver",
            etcd_servers=etcd,
            bind_address="127.0.0.1",
            advertise_address="127.0.0.1",
            endpoint_reconciler_type="none",
            secure_port=port,
            tls_cert_file=certificate.chain,
            tls_private_key_file=certificate.key,
            token_auth_file=tokens,
            authorization_mode="RBAC",
            service_account_issuer="test",
            service_account_key_file=certificate.chain,
            service_account_signing_key_file=certificate.key,
            service_cluster_ip_range="192.0.2.0/24",
        )
        self.wait_until(lambda: self.run("kubectl get --raw /readyz").returncode == 0)
        self._launch(
            "kube-controller-manager",
            kubeconfig=self._variables["KUBECONFIG"],
            controllers=CONTROLLERS,
            leader_elect="false",
            secure_port=0,
            horizontal_pod_autoscaler_sync_period="1s",
        )

    def run(self, script, cwd=ROOT):
        shell = ["bash", "-e", "-o", "pipefail", "-c", script]
        return subprocess.run(
            shell, env=self._variables, cwd=cwd, capture_output=True, text=True, timeout=LIMIT_S
        )

    def output(self, script, cwd=ROOT):
        """Of a script that must succeed without a warning."""
        result = self.run(script, cwd)
        assert result.returncode == 0 and "Warning" not in result.stderr, result.stderr
        return result.stdout

    def get(self, what):
        return json.loads(self.output(f"kubectl get {what} --output json"))

    def wait_until(self, predicate):
        def ask():
            for running in self._running:
                running.check_alive()
            return predicate() or time.sleep(0.5)

        return wait_until(ask, LIMIT_S)

    def _reserve_port(self):
        """Bound but not listening, a port is given to nobody who does not ask for it."""
        held = self.enter_context(socket.socket())
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))
        return held.getsockname()[1]

    def _launch(self, name, **options):
        flags = [f"--{key.replace('_', '-')}={value}" for key, value in options.items()]
        self._running.append(RunningCommand(flags, {}, self._variables, program=[PROGRAMS / name]))
        self.callback(self._running[-1].close)
