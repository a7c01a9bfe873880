import dataclasses
import os
from pathlib import Path
from typing import Annotated

import typer

from tilefall.options import Data

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[
        Path | None,
        typer.Argument(help="A new file, or a folder to put one in.", show_default="this folder"),
    ] = None,
    data: Data = None,
) -> None:
    """Save one moment of the embedded store, while it runs. Prints the backup's path."""
    from tilefall.backups.taking import back_up
    from tilefall_kit.settings import Settings

    settings = Settings.from_env(os.environ)
    print(back_up(dataclasses.replace(settings, data=data or settings.data), file))
