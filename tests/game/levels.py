"""Levels for the game's tests. Most are the shared one, on which a test picks the outcome."""

from tests.harness.levels import LEVEL
from tilefall_starter import FOLDER

FIRST_STARTER_LEVEL = (FOLDER / "levels" / "001.toml").read_text()
ONE_MOVE = LEVEL.replace("moves = 5", "moves = 1")
ENDLESS = LEVEL.replace("moves = 5", "moves = 50").replace("red = 3", "score = 900000")
TIMED = ENDLESS + "time_limit_seconds = 30\n"
NO_MATCH = ([0, 2], [1, 2])

OBSTACLES = '''\
moves = 60
colors = 4
board = """
#  .   .  !  .  .  #
.  .   R* .  @  .  .
.  .~  B- .~ .~ G| .
.  X3  .& #  .& X  .
$  .~~ .  .  .  .~ $
.  .   .  X2 .  .  .
#  .   .  .  .  .  #
"""
[objectives]
score = 900000
ice = "all"
drop = 3
collect = 4
blocker = "all"
chain = "all"
red = 40
'''


def pair_level(first, second):
    """The two pieces sit at [2, 2] and [3, 2]."""
    rows = [". . . . . ."] * 5
    rows[2] = f". . {first} {second} . ."
    board = "\n".join(rows)
    return f'moves = 9\nboard = """\n{board}\n"""\n[objectives]\nscore = 900000\n'
