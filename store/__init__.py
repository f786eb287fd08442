"""All that knows Redis. Game records are opaque bytes here."""
