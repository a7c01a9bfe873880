"""Differences, as a terminal shows them."""

import re

import typer

from tilefall_kit.jsons import Json

_COLORS = {"+": "green", "-": "red", "@": "cyan"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def show_diff(preview: Json) -> None:
    for change in preview["changes"]:
        old = "/dev/null" if change["change"] == "added" else f"live/{change['file']}"
        new = "/dev/null" if change["change"] == "removed" else f"local/{change['file']}"
        typer.secho(f"--- {old}\n+++ {new}", bold=True)
        for line in change["diff"].splitlines():
            typer.secho(_CONTROL.sub("?", line), fg=_COLORS.get(line[:1]))


def show_warnings(warnings: list[str]) -> None:
    for warning in warnings:
        typer.secho(f"warning: {warning}", fg="yellow")


def named(paths: list[str], most: int = 10) -> str:
    return ", ".join(paths[:most]) + (f" and {len(paths) - most} more" if paths[most:] else "")
