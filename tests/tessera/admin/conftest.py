from tests.shard.conftest import town  # noqa: F401
from tests.support.operator import admin, greed, islands  # noqa: F401
