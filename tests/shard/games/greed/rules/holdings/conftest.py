from functools import partial

import pytest

from tests.support.greed.holding_content import Site


@pytest.fixture
def site(town):
    return partial(Site, town)


@pytest.fixture
def held(site):
    """A has claimed the flag, from the west."""

    def make(drawing="Af", **legend):
        made = site(drawing, **legend)
        made.world.play("e")
        assert made.view().holdings[made.flag].stance == "own"
        return made

    return make
