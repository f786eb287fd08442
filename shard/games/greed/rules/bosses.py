"""What a boss says to those who fight it, and the ending that follows the last one."""

from dataclasses import dataclass

from core_ext.greed.results import EntityInfo
from protocol.greed.calls import BossSpoke
from protocol.greed.notices import Banner, Voice
from shard.games.greed.content import Content
from shard.games.greed.rules.services import Outbox
from shard.games.greed.rules.text import fill_in
from shard.games.greed.worldgen.land import Land


@dataclass
class BossVoices:
    _content: Content
    _land: Land
    _outbox: Outbox

    def speak(self, call: BossSpoke, mech: EntityInfo) -> None:
        assert self._content.bosses, "the core has bosses only if the content has"
        boss, name = self._content.bosses.enemies[call.enemy], self._content.enemies[call.enemy].name
        line = boss.phases[call.phase - 1].says if call.phase else boss.last_words
        self._outbox.notify(
            mech.account, Voice(call.unit_id, name, fill_in(line, mech, self._land), call.phase)
        )
        if boss.ending and not call.phase:
            text = fill_in(boss.ending.text, mech, self._land)
            self._outbox.notify(mech.account, Banner("ending", boss.ending.title, text))
            self._outbox.inform(mech.account, text)
