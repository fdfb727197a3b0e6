import json
import re
import runpy

import pytest

from minicomm.exercises.holes import EXERCISES
from minicomm.exercises.notebooks import DOCS, lessons, write_notebooks


def test_each_exercise_has_a_lesson_that_shows_the_source_as_it_is():
    with_sources = runpy.run_path(str(DOCS / "include_sources.py"))["with_sources"]
    assert {page.stem for page in lessons()} == {exercise.lesson for exercise in EXERCISES.values()}
    for page in lessons():
        text = page.read_text(encoding="utf-8")
        assert text == with_sources(text), "run docs/include_sources.py"


def test_a_notebook_s_links_and_pictures_are_beside_it_and_work_is_not_overwritten(minicomm, tmp_path):
    assert minicomm("lessons", "--out", tmp_path)[0] == 0
    for page in lessons():
        cells = json.loads((tmp_path / f"{page.stem}.ipynb").read_text())["cells"]
        prose = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "markdown")
        targets = re.findall(r"\]\(([\w./]+\.\w+)[#)]", prose)
        assert targets and all((tmp_path / target).exists() for target in targets) and "```math" not in prose
    status, _, errors = minicomm("lessons", "--out", tmp_path)
    assert status != 0 and "may hold your work" in errors


@pytest.mark.slow
def test_each_notebook_runs_from_top_to_bottom(tmp_path):
    nbformat, nbclient = pytest.importorskip("nbformat"), pytest.importorskip("nbclient")
    for path in write_notebooks(tmp_path):
        nbformat.validate(book := nbformat.read(path, as_version=4))
        nbclient.execute(book, cwd=tmp_path)
        assert all(cell.execution_count for cell in book.cells if cell.cell_type == "code")
