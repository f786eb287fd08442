"""The world generator: any chunk follows from the seed, the size and the content, in integers only."""
