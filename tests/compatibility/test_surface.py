"""The public surface only grows. `test_releases` checks the part that takes a running world."""

import pytest

from tests.compatibility import surface


def test_nothing_public_has_been_removed_or_renamed():
    listed = {group: facts for group, facts in surface.read().items() if not group.startswith("served.")}

    assert {"sdk.connect", "tessera admin teleport", "settings", "keys.isles.races"} <= listed.keys()
    assert list(surface.breaches(listed, surface.of_the_code())) == []


@pytest.mark.parametrize(
    ("later", "is_breach"),
    [
        (lambda x, y, *, fast=False, far=False: None, False),
        (lambda x, y=0, z=0, *, fast=False: None, False),
        (lambda y, x, *, fast=False: None, True),
        (lambda x, y, *, quick=False: None, True),
        (lambda x, y, z, *, fast=False: None, True),
        (lambda x, y, *, fast: None, True),
    ],
)
def test_only_an_optional_addition_to_a_signature_passes(later, is_breach):
    listed = {"go": surface._signature(lambda x, y, *, fast=False: None)}

    assert any(surface.breaches(listed, {"go": surface._signature(later)})) == is_breach
