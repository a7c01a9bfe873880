"""The rules of Tilefall and its bots, as a pure library: no I/O and no clock."""

from tilefall_rules import play as _play
from tilefall_rules.actions import BOOSTERS
from tilefall_rules.bots import BOTS, Bot
from tilefall_rules.errors import ActionError, LevelError, LevelProblem
from tilefall_rules.game import Game
from tilefall_rules.level import Level
from tilefall_rules.level_file.parsing import parse_level
from tilefall_rules.pieces import MECHANICS
from tilefall_rules.playtest import Report, playtest
from tilefall_rules.replay import RULES_VERSION, replay

COMPILED = not _play.__file__.endswith(".py")

__all__ = [
    "BOOSTERS",
    "BOTS",
    "COMPILED",
    "MECHANICS",
    "RULES_VERSION",
    "ActionError",
    "Bot",
    "Game",
    "Level",
    "LevelError",
    "LevelProblem",
    "Report",
    "parse_level",
    "playtest",
    "replay",
]
