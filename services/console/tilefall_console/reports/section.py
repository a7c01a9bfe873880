"""The reports' place in the menu."""

from flask import render_template

from tilefall_console.reports.pages import pages
from tilefall_console.sections import Link, Section


@pages.get("/")
def overview() -> str:
    return render_template("layout.html")


SECTION = Section(pages, [Link("Understand", "Overview", "reports.overview", "overview")])
