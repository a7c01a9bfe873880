"""The flags that `playtest` and `tune` share."""

from enum import StrEnum
from typing import Annotated

import typer

from tilefall_rules.playtest import MAX_RUNS

MAX_JOBS = 256


class BotName(StrEnum):
    random = "random"
    casual = "casual"
    skilled = "skilled"


Bot = Annotated[BotName, typer.Option(help="The simulated player.")]
Runs = Annotated[int, typer.Option(min=1, max=MAX_RUNS, help="Attempts at a level.")]
Seed = Annotated[str, typer.Option(help="The same seed gives the same result.")]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=MAX_JOBS, help="Processes to use.", show_default="one a core"),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one line of JSON a level.")]
