"""How a command fails without a traceback."""


class Failure(Exception):
    """Printed on standard error as it stands; the exit status is 1."""
