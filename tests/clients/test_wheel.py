"""What the client's own wheel is made of. `make dist` builds it, and plays from it."""

import runpy
import tomllib

import pytest

from tests.support.like_windows import MISSING_MODULES
from tests.support.live_world import ROOT

WHEEL = runpy.run_path(str(ROOT / ".ci/client_wheel.py"))
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def source_with(folder, text):
    for package in ("clients", "clients/desktop", "clients/web", "protocol", "store"):
        (folder / package).mkdir()
        (folder / package / "__init__.py").touch()
    for module in ("used", "unused"):
        (folder / f"protocol/{module}.py").write_text("import msgpack")
    (folder / "clients/desktop/app.py").write_text(text)
    return folder


def test_it_imports_nothing_that_windows_lacks_and_only_what_is_declared():
    _, imported = WHEEL["trace"](ROOT)
    assert imported & MISSING_MODULES == set()
    assert set(PROJECT["optional-dependencies"]["play"]) < set(WHEEL["requirements"](PROJECT, imported))


def test_imports_are_followed_into_functions_and_only_those_modules_are_taken(tmp_path):
    source = source_with(tmp_path, "def later():\n    import fcntl, pwd\n    from protocol import used")
    files, imported = WHEEL["trace"](source)
    assert imported == {"fcntl", "pwd", "msgpack"}
    assert {path.name for path in files if path.parts[0] == "protocol"} == {
        "__init__.py",
        "py.typed",
        "used.py",
    }


@pytest.mark.parametrize("module", ["store", "clients.web"])
def test_it_cannot_take_in_the_server(tmp_path, module):
    with pytest.raises(SystemExit, match="may not hold"):
        WHEEL["trace"](source_with(tmp_path, f"import {module}"))


def test_a_library_that_is_installed_only_for_development_is_refused():
    with pytest.raises(SystemExit, match="imports pytest"):
        WHEEL["requirements"](PROJECT, {"json", "pytest"})
