"""`make dist`: builds the sdist, builds both wheels from it, and tries each in a clean environment."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import venv
import zipfile
from pathlib import Path

import client_wheel

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
CONSTRAINTS = ROOT / "constraints.txt"
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
PACKAGES = {pattern.rstrip("*") for pattern in SETUPTOOLS["packages"]["find"]["include"]}
BUILD_ONLY = (".pyx", ".pxd", ".h")
WEB_CLIENT = Path("clients/web")
WEB_SDK_TOOLING = {WEB_CLIENT / "sdk" / name for name in ("package.json", "tsconfig.json", "README.md")}
GENERATED = WEB_CLIENT / "greed/generated"
PIP = sys.executable, "-m", "pip"


def run(*command: str | Path, cwd: Path = ROOT) -> str:
    """Quiet unless it fails."""
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{result.stdout}{result.stderr}error: {' '.join(map(str, command))} failed")
    return result.stdout


def git_files(*options: str) -> set[Path]:
    listed = run("git", "ls-files", "-z", *options)
    return {Path(name) for name in listed.split("\0") if (ROOT / name).is_file()}


def compiled_modules(sources: set[Path]) -> set[Path]:
    suffix = sysconfig.get_config_var("EXT_SUFFIX")
    return {path.with_suffix(suffix) for path in sources if path.suffix == ".pyx"}


def is_needed_to_run(path: Path) -> bool:
    is_web_tooling = path.parent == WEB_CLIENT and path.suffix != ".py"
    return path.parts[0] in PACKAGES and path.suffix not in BUILD_ONLY and not is_web_tooling


def is_optional(path: Path) -> bool:
    return path in WEB_SDK_TOOLING or (path.is_relative_to(WEB_CLIENT) and path.suffix == ".ts")


def files_in(root: Path, folder: Path = Path()) -> set[Path]:
    return {path.relative_to(root) for path in (root / folder).rglob("*") if path.is_file()}


def files_in_wheel(wheel: Path) -> set[Path]:
    with zipfile.ZipFile(wheel) as archive:
        return {Path(name) for name in archive.namelist() if ".dist-info/" not in name}


def require_same(archive: Path, found: set[Path], wanted: set[Path]) -> None:
    problems = [f"lacks {path}" for path in sorted(wanted - found)]
    problems += [f"should not hold {path}" for path in sorted(found - wanted)]
    if problems:
        sys.exit("\n".join(f"error: {archive.name} {problem}" for problem in problems))
    print(f"{archive.relative_to(ROOT)} holds the {len(found)} files that it should")


def build(kind: str, source: Path, pattern: str) -> Path:
    program = f"import sys, setuptools.build_meta as backend; backend.build_{kind}(sys.argv[1])"
    run(sys.executable, "-c", program, DIST, cwd=source)
    (archive,) = DIST.glob(pattern)
    return archive


def build_sdist(scratch: Path) -> Path:
    """Returns where it is unpacked."""
    # Or setuptools would add whatever an earlier build listed.
    for listing in ROOT.glob("*.egg-info/SOURCES.txt"):
        listing.unlink()
    sdist = build("sdist", ROOT, "*.tar.gz")
    with tarfile.open(sdist) as archive:
        found = {Path(*Path(member.name).parts[1:]) for member in archive if member.isfile()}
    found = {path for path in found if not path.parts[0].endswith((".egg-info", "PKG-INFO", "setup.cfg"))}
    # A file that is not committed yet may be in it, and one that git ignores may not.
    require_same(sdist, found, git_files() | (found & git_files("--others", "--exclude-standard")))
    run("tar", "-xzf", sdist, cwd=scratch)
    return scratch / sdist.name.removesuffix(".tar.gz")


def lend_build(modules: set[Path], unpacked: Path) -> None:
    """Copies what `make build` made, each file after those it is made from, so that none is made again."""
    headers = [*ROOT.glob("core_ext/**/wire.pxd"), ROOT / "core_ext/greed/commands.pxd"]
    c_files = ROOT.glob("build/cython/**/*.[ch]")
    built = [path for module in modules for path in ROOT.glob(f"build/lib*/{module}")]
    for path in (*headers, *c_files, *built):
        copy = unpacked / path.relative_to(ROOT)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)


def build_wheel(unpacked: Path) -> Path:
    sources = files_in(unpacked)
    modules = compiled_modules(sources)
    lend_build(modules, unpacked)
    wheel = build("wheel", unpacked, "tessera_mmo-*.whl")
    found = files_in_wheel(wheel)
    wanted = set(filter(is_needed_to_run, sources)) | modules | files_in(ROOT, GENERATED)
    require_same(wheel, found, {path for path in wanted if path in found or not is_optional(path)})
    return wheel


def build_client_wheel(unpacked: Path, project: Path) -> Path:
    wanted = client_wheel.lay_out(unpacked, project)
    wheel = build("wheel", project, "*-py3-none-any.whl")
    require_same(wheel, files_in_wheel(wheel), wanted)
    return wheel


def try_wheel(wheel: Path, environment: Path) -> None:
    venv.create(environment, symlinks=True)
    python = environment / "bin" / "python"
    run(*PIP, "--python", python, "install", "--no-compile", "-c", CONSTRAINTS, wheel)
    print(run(python, ROOT / ".ci" / "try_installed.py", cwd=environment), end="")


def try_client_wheel(wheel: Path, scratch: Path) -> None:
    for_windows = "--platform", "win_amd64", "--only-binary=:all:"
    run(*PIP, "download", *for_windows, "-c", CONSTRAINTS, "--dest", scratch / "windows", wheel)
    print("All that it depends on has a wheel for Windows")
    print(run(sys.executable, "-m", "pytest", "--quiet", ".ci/try_client_wheel.py"), end="")


def main() -> None:
    os.environ.pop("PYTHONPATH", None)
    shutil.rmtree(DIST, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="tessera-dist-") as folder:
        scratch = Path(folder)
        unpacked = build_sdist(scratch)
        try_client_wheel(build_client_wheel(unpacked, scratch / "client"), scratch)
        try_wheel(build_wheel(unpacked), scratch / "environment")


if __name__ == "__main__":
    main()
