"""The content as a world stores it: the bytes of its files."""

from functools import lru_cache
from pathlib import Path

from protocol.greed import NAME
from shard.content_files import ContentError
from shard.games.greed.content import Content, load_content
from shard.games.greed.content.loader import FEATURE_FILES, FILE_NAMES, load_files, parse_content
from store.client.connections import BlockingConnection
from store.errors import StoreError
from store.world.content import ContentVersion, read_content

STORED = Path("stored content")


@lru_cache(maxsize=2)
def content_of(version: ContentVersion) -> Content:
    if {*version.files, *FEATURE_FILES} != set(FILE_NAMES):
        raise StoreError("the world's content has other files than this release reads")
    try:
        return parse_content(version.files, {name: STORED / name for name in FILE_NAMES})
    except ContentError as error:
        raise StoreError(f"this release cannot read the world's {error}") from None


def read_content_version(folder: Path | None) -> tuple[ContentVersion, Content]:
    files, content = load_files(folder)
    return ContentVersion(files), content


def read_stored_content(connection: BlockingConnection) -> Content:
    """The shipped content stands in until a world's first shard has stored some."""
    version = connection.call(read_content(NAME))
    return load_content() if version is None else content_of(version)
