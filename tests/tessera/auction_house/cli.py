from protocol.common.cli import WORLD, subcommand
from shard.plugins.base import CliContext
from store.world.reader import WorldReader


@subcommand("admin lots", *WORLD, "auction_lots")
def lots(context: CliContext) -> None:
    """Count the lots."""
    count = len(WorldReader(context.connect().client, "auction").listing_ids())
    print(f"{count} of {context.settings.auction_lots}")
