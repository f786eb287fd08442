"""What servers and clients share besides the wire: subcommands, paths and signals."""
