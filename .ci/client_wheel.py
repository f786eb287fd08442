"""The project of the client's own wheel. It is derived from the root one, and from what the code imports."""

import shutil
import sys
import tomllib
from importlib.metadata import packages_distributions
from modulefinder import ModuleFinder
from pathlib import Path
from typing import Any

import tomli_w
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

WHOLE_FOLDERS = ("clients/python_bot", "clients/desktop")
TYPE_MARKERS = {Path("clients/py.typed"), Path("protocol/py.typed")}
# Of these it takes the modules that are imported.
SHARED = ("clients/__init__.py", "protocol")


def trace(source: Path) -> tuple[set[Path], set[str]]:
    """The wheel's files, and the top-level modules that they import from elsewhere, even in a function."""
    found = {path for folder in WHOLE_FOLDERS for path in (source / folder).rglob("*") if path.is_file()}
    files = {path.relative_to(source) for path in found if "__pycache__" not in path.parts}
    finder = ModuleFinder([str(source)])
    for path in files:
        if path.suffix == ".py":
            finder.import_hook(".".join(path.with_suffix("").parts).removesuffix(".__init__"))
    files |= {Path(each.__file__).relative_to(source) for each in finder.modules.values() if each.__file__}
    if strays := [path for path in files if not any(map(path.is_relative_to, (*WHOLE_FOLDERS, *SHARED)))]:
        sys.exit(f"error: the client imports {min(strays)}, which its wheel may not hold")
    imported = {name.partition(".")[0] for name in (*finder.modules, *finder.badmodules)}
    return files | TYPE_MARKERS, imported - {path.parts[0] for path in files}


def requirements(project: dict[str, Any], imported: set[str]) -> list[str]:
    """The root project's range for each library."""
    declared = *project["dependencies"], *project["optional-dependencies"]["play"]
    ranges = {canonicalize_name(Requirement(line).name): line for line in declared}
    providers, lines = packages_distributions(), set()
    for module in imported - sys.stdlib_module_names:
        if not (names := ranges.keys() & map(canonicalize_name, providers.get(module, ()))):
            sys.exit(f"error: the client imports {module}, which pyproject.toml does not declare for it")
        lines |= {ranges[name] for name in names}
    return sorted(lines)


def lay_out(source: Path, folder: Path) -> set[Path]:
    """Makes `folder` a project that setuptools can build, and returns what its wheel must hold."""
    files, imported = trace(source)
    for path in files:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source / path, folder / path)
    root = tomllib.loads((source / "pyproject.toml").read_text())["project"]
    project = {
        "name": "tessera-client",
        "version": root["version"],
        "description": "Tessera's desktop client and Python SDK, without the server",
        "requires-python": root["requires-python"],
        "dependencies": requirements(root, imported),
        "scripts": {"tessera-play": "clients.desktop.__main__:main"},
    }
    setuptools = {"packages": {"find": {"namespaces": False}}, "package-data": {"*": ["*"]}}
    text = tomli_w.dumps({"project": project, "tool": {"setuptools": setuptools}})
    (folder / "pyproject.toml").write_text(text)
    return files
