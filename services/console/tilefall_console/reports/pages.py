"""The blueprint that the report pages share."""

from tilefall_console.sections import section_pages

pages = section_pages("reports")
