"""A text names its numbers in braces, so that tuning one cannot leave the words behind."""

from shard.games.isles.content.numbers import TomlTable
from shard.games.isles.content.schema import Content, Magic


def fill_in(text: str, table: TomlTable) -> str:
    return text.format_map(vars(table))


def magic_text(content: Content, magic: Magic) -> str:
    """It may also name the numbers of the effect that it gives."""
    effect = magic.friend_effect or magic.foe_effect or magic.region_effect
    return magic.text.format_map((vars(content.effects[effect]) if effect else {}) | vars(magic))
