import typer

from tilefall.options import Data

app = typer.Typer()


@app.command()
def beat(data: Data = None) -> None:
    """Tell the workers when their periodic jobs are due. Run exactly one."""
    from tilefall import workers

    workers.beat(data)
