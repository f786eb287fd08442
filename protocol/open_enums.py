"""Choices that a later release may add to, such as the kinds of order.

A client takes an unknown one as plain text, since refusing it would cost the whole message.
"""

from typing import Any

from pydantic import ValidationInfo, ValidatorFunctionWrapHandler, WrapValidator

FROM_SERVER = object()
"""The context in which a client validates."""


def _admit(value: object, validate: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
    return value if info.context is FROM_SERVER and isinstance(value, str) else validate(value)


MAY_GROW = WrapValidator(_admit)
