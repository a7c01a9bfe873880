from tilefall_console.sections import section_pages

pages = section_pages("operate")
