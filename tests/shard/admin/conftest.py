from tests.support.operator import admin, greed, islands  # noqa: F401
