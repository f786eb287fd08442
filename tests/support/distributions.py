"""Installs packages for the commands that a test runs, by putting their metadata first on the path."""

import os
from importlib.metadata import entry_points, version

from tests.support.live_world import ROOT


def install(monkeypatch, folder, name, entries):
    """`entries` has each entry point group's names and targets. It hides an installed one of that name."""
    info = folder / f"{name}-{version('tessera-mmo')}.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(
        f"Metadata-Version: 2.1\nName: {name}\nVersion: {version('tessera-mmo')}\n"
    )
    sections = (
        f"[{group}]\n" + "".join(f"{key} = {target}\n" for key, target in targets.items())
        for group, targets in entries.items()
    )
    (info / "entry_points.txt").write_text("".join(sections))
    paths = [str(folder), str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(paths))


def uninstall_game(monkeypatch, folder, game):
    """Tessera then has no entry point for it, and none of its code can be imported."""
    others = {each.name: each.value for each in entry_points(group="tessera.games") if each.name != game}
    install(monkeypatch, folder, "tessera_mmo", {"tessera.games": others})
    modules = [f"{package}.{game}" for package in ("shard.games", "protocol", "core_ext")]
    (folder / "sitecustomize.py").write_text(f"import sys\nsys.modules.update(dict.fromkeys({modules}))\n")
