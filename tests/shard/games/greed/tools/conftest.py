from tests.support.operator import admin, greed  # noqa: F401
