"""Installs a Kubernetes control plane into build/kubernetes, where tests/deploy looks for it."""

import asyncio
from pathlib import Path

import rattler

PREFIX = Path(__file__).resolve().parents[1] / "build" / "kubernetes"
PACKAGES = ["kubernetes-server 1.34.*", "kubernetes-client 1.34.*", "etcd"]


async def install() -> None:
    records = await rattler.solve(["conda-forge"], PACKAGES, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, PREFIX, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install())
