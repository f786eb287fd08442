"""What the browser clients take from the Python side, so that each fact has one source."""
