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
    from tilefall.services import given_settings

    print(back_up(given_settings(data), file))
