"""What commands raise."""


class CommandError(Exception):
    """A failure told in one clear line. The command line prints it and exits with status 1."""
