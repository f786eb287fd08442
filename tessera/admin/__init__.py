"""What the operator's commands do, whichever games a world has."""
