"""What damage has left of a holding goes back to its holder, when `tessera repair` asks for it."""

from dataclasses import dataclass

from core_ext.greed.holding_api import HoldingApi
from shard.games.greed.messages import HoldingNews, PlayerMessage
from shard.games.greed.rules.holdings.flags import Flags
from shard.games.greed.rules.holdings.tenure import Tenure
from shard.games.greed.rules.services import Outbox

TEXT = "The record of a holding of yours was damaged. What could be saved of it is back in your hold."


@dataclass
class Salvage:
    _core: HoldingApi
    _outbox: Outbox
    _flags: Flags

    def send_back(self, entity_id: int, holder: int) -> None:
        """A unit that no flag lists, or all that a flag with unreadable notes has. Either may have gone."""
        if (flag := self._flags.get(entity_id)) is None:
            parcel = self._core.pack_stray(entity_id)
        elif _is_damaged(self._core.notes(flag.id)):
            levels = {key: unit.thing["level"] for key, unit in self._core.units(flag.id).items()}
            parcel = self._core.pack(flag.id, levels, flag.credits)
            self._flags.make_wild(flag.id, flag.x, flag.y)
        else:
            return
        if parcel:
            self._outbox.post(holder, PlayerMessage(holding=HoldingNews(text=TEXT), parcel=parcel))


def _is_damaged(notes: bytes) -> bool:
    try:
        Tenure.decode(notes)
    except ValueError:
        return True
    return False
