"""CSV files that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from flask import Response

from tilefall_console.formats import plain_json

# Spreadsheets skip leading blanks before they look for a formula, and accept full-width signs.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")


def csv_download(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Response:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_cell, row) for row in (header, *rows))
    # Without the byte order mark, Excel reads UTF-8 as the local code page.
    response = Response(text.getvalue().encode("utf-8-sig"), mimetype="text/csv")
    file_name = re.sub(r"[^A-Za-z0-9_.-]+", "-", name)[:120]
    response.headers["Content-Disposition"] = f'attachment; filename="{file_name}.csv"'
    return response


def _cell(value: object) -> object:
    if isinstance(value, dict | list | bool):
        return plain_json(value)
    if isinstance(value, str) and _FORMULA.match(value):
        return f"'{value}"
    return value
