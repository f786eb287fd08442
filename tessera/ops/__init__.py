"""What an operator sees: health, discovery, world-wide metrics and the live page."""
