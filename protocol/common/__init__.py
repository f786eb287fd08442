"""What servers and clients share besides the wire: subcommands, paths, signals and connecting to a world."""
