"""pyproject.toml declares ranges, and constraints.txt pins the tested version of each package."""

import re
import tomllib
from importlib.metadata import PackageNotFoundError, requires
from itertools import chain
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
DECLARED = [
    Requirement(line)
    for line in chain(
        PYPROJECT["build-system"]["requires"],
        PYPROJECT["project"]["dependencies"],
        *PYPROJECT["project"]["optional-dependencies"].values(),
    )
]
LINES = (ROOT / "constraints.txt").read_text().splitlines()
PINS = {canonicalize_name(name): version for name, _, version in (line.partition("==") for line in LINES)}


def test_the_pins_are_only_names_and_versions():
    assert [line for line in LINES if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []
    assert len(PINS) == len(LINES)


def test_each_dependency_is_a_range_that_holds_its_pin():
    for requirement in DECLARED:
        assert {each.operator for each in requirement.specifier} in ({">="}, {">=", "<"}), requirement
        assert PINS[canonicalize_name(requirement.name)] in requirement.specifier, requirement


def test_what_the_installed_packages_need_is_pinned_too():
    needed = set()
    for name in PINS:
        try:
            requirements = map(Requirement, requires(name) or ())
        except PackageNotFoundError:  # One that only another version of Python needs.
            continue
        needed |= {
            each.name for each in requirements if not each.marker or each.marker.evaluate({"extra": ""})
        }
    assert needed
    assert set(map(canonicalize_name, needed)) - set(PINS) == set()
