"""Fill each lesson's page with the textbook's code, hints and solutions. A test fails if one is out of date."""

from minicomm.exercises.notebooks import LESSONS, filled

for page in LESSONS.values():
    page.write_text(filled(page.read_text(encoding="utf-8"), "page"), encoding="utf-8")
