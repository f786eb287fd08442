"""`make dist`: builds the sdist, builds the wheel from it, and tries the wheel in a clean environment."""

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

ROOT = Path(__file__).resolve().parents[1]
DIST = ROOT / "dist"
CONSTRAINTS = ROOT / "constraints.txt"
SETUPTOOLS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]
PACKAGES = {pattern.rstrip("*") for pattern in SETUPTOOLS["packages"]["find"]["include"]}
BUILD_ONLY = (".pyx", ".pxd", ".h")
WEB_CLIENT = Path("clients/web")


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
    sources = {path.relative_to(unpacked) for path in unpacked.rglob("*") if path.is_file()}
    modules = compiled_modules(sources)
    lend_build(modules, unpacked)
    wheel = build("wheel", unpacked, "*.whl")
    with zipfile.ZipFile(wheel) as archive:
        found = {Path(name) for name in archive.namelist() if ".dist-info/" not in name}
    require_same(wheel, found, set(filter(is_needed_to_run, sources)) | modules)
    return wheel


def try_wheel(wheel: Path, environment: Path) -> None:
    venv.create(environment, symlinks=True)
    python = environment / "bin" / "python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", "-c", CONSTRAINTS, wheel)
    print(run(python, ROOT / ".ci" / "try_installed.py", cwd=environment), end="")


def main() -> None:
    os.environ.pop("PYTHONPATH", None)
    shutil.rmtree(DIST, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="tessera-dist-") as folder:
        try_wheel(build_wheel(build_sdist(Path(folder))), Path(folder, "environment"))


if __name__ == "__main__":
    main()
