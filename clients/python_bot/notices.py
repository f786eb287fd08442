"""What `bot.notices` holds, and the parts that those are made of."""

from protocol.greed.notices import *  # noqa: F403
from protocol.greed.notices import __all__ as __all__
