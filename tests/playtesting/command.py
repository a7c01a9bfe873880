"""Runs the command in this process, as `tilefall.main.run` does."""

import json
from typing import NamedTuple

from typer.testing import CliRunner

from tilefall.failure import Failure
from tilefall.main import app

LEVEL = '''\
# A small level.
name = "Pond"
moves = 9   # too few?
colors = 4
board = """
. .  .  .  .
. .~ .~ .~ .
. .  .  .  .
. .  .  .  .
# .  .~ .  #
"""

[objectives]
ice = "all"  # the point of it
red = 12
'''


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


def tilefall(*arguments, stdin=None):
    result = CliRunner().invoke(app, list(map(str, arguments)), input=stdin)
    if isinstance(result.exception, Failure):
        return Outcome(1, result.stdout, result.stderr + str(result.exception))
    if result.exception and not isinstance(result.exception, SystemExit):
        raise result.exception
    return Outcome(result.exit_code, result.stdout, result.stderr)


def saved(path, text=LEVEL, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path
