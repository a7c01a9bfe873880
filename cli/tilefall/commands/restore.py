from pathlib import Path
from typing import Annotated

import typer

from tilefall.failure import Failure
from tilefall.options import Data

app = typer.Typer()


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="A file from `tilefall backup`.")],
    data: Data = None,
) -> None:
    """Load a backup into a new folder, or into empty databases at TILEFALL_DATABASE_URL."""
    from tilefall.backups import restoring
    from tilefall.services import given_settings

    settings = given_settings(data)
    if data and not settings.embedded:
        raise Failure("Nothing was restored. Drop --data, or unset the database settings.")
    taken_at = restoring.restore(settings, file)
    where = settings.data if settings.embedded else "Postgres"
    print(f"Restored the game as it was at {taken_at:%Y-%m-%d %H:%M:%S} UTC into {where}")
