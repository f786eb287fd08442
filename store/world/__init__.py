"""What a world stores: zones, commits, ownership, content and listings."""
