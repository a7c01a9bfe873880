"""Skips a test when a server that it runs is not installed."""

import pytest

from infra.stack.part import program
from infra.stack.stores import postgres_programs
from tilefall.failure import Failure


def needs(*names):
    missing = [name for name in names if not _installed(name)]
    return pytest.mark.skipif(bool(missing), reason=f"Not installed: {', '.join(missing)}")


def _installed(name):
    try:
        return postgres_programs() if name == "postgres" else program(name, name)
    except Failure:
        return None
