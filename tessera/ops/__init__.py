"""What an operator sees: health, discovery, world-wide figures and the live page."""
