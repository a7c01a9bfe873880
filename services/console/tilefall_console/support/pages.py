"""The blueprint that the support pages share."""

from tilefall_console.sections import section_pages

pages = section_pages("support")
