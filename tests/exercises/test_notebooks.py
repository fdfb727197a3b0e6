import json
import re
import shlex
import sys

import pytest

from minicomm.exercises import EXERCISES, CheckFailed, check_exercise, function_source, start_exercise
from minicomm.exercises.notebooks import LESSONS, filled, notebook, write_notebooks, your_methods
from minicomm.files.samples import sample_path

nbformat = pytest.importorskip("nbformat")
pytest.importorskip("jupytext")

ORDER = ["The idea", "The equations", "Write it", "See it", "Vary it", "In the pipeline", "Where it breaks"]


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("solved")
    assert len(list(write_notebooks(folder, solved=True))) == 16
    return folder


def sources(book, kind):
    return [cell.source for cell in book.cells if cell.cell_type == kind]


def run(book, folder):
    nbclient = pytest.importorskip("nbclient")
    nbclient.execute(book, cwd=folder, timeout=600)


@pytest.mark.parametrize("name", LESSONS)
def test_a_page_shows_the_textbook_as_it_is(name):
    page = LESSONS[name].read_text(encoding="utf-8")
    assert page == filled(page, "page"), "run python docs/include_sources.py"


@pytest.mark.parametrize("name", EXERCISES)
def test_a_workbook_has_each_hole_with_its_check_next_and_no_solution(name):
    book, page = notebook(name), LESSONS[name].read_text(encoding="utf-8")
    cells, prose = [cell.source for cell in book.cells], "\n".join(sources(book, "markdown"))
    assert re.findall(r"^## (.*)", prose, re.MULTILINE) == ORDER
    assert "**Question.**" in prose and "<details" not in prose and "<summary>Answer" in page
    assert "%pip install" in cells[0] and any(cell.get("outputs") for cell in book.cells[:3])
    for function in EXERCISES[name].hints:
        hole, solution = function_source(name, function), function_source(name, function, solved=True)
        assert cells[cells.index(hole) + 1] == f'check("{name}", "{function}")'
        assert not any(cell.get("outputs") for cell in book.cells[cells.index(hole) :])
        assert solution.split("\n")[-1] not in "\n".join(cells).split("\n")
        assert page.index(hole) < page.index(f"<summary>Solution</summary>\n\n```python\n{solution}")


def test_notebooks_are_valid_and_link_only_to_each_other(solved):
    for name in LESSONS:
        nbformat.validate(book := nbformat.read(solved / f"{name}.ipynb", as_version=4))
        prose = "\n".join(sources(book, "markdown"))
        targets = re.findall(r"\]\(([\w./]+\.\w+)[#)]", prose)
        assert targets and all((solved / target).exists() for target in targets)
        assert "```math" not in prose and "$`" not in prose and "<!--" not in prose


def test_an_edited_workbook_is_never_replaced(minicomm, tmp_path):
    assert minicomm("lessons", "--out", tmp_path)[0] == minicomm("lessons", "--out", tmp_path)[0] == 0
    path = tmp_path / "ransac.ipynb"
    path.write_text(path.read_text(encoding="utf-8").replace("raise NotImplementedError", "return 1"), encoding="utf-8")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for flags in [], ["--solutions"]:
        status, _, errors = minicomm("lessons", "--out", tmp_path, *flags)
        assert status == 1 and "ransac.ipynb" in errors
    assert before == {file: file.read_bytes() for file in tmp_path.iterdir()}


def test_without_jupytext_the_command_says_what_to_install(minicomm, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupytext", None)
    status, _, errors = minicomm("lessons", "--out", tmp_path / "new")
    assert status == 1 and "pip install jupytext" in errors and not (tmp_path / "new").exists()


def test_only_work_that_passes_is_built_on(tmp_path, capsys):
    start_exercise("viterbi", tmp_path, solution=True)
    nbformat.write(notebook("tfidf"), tmp_path / "tfidf.ipynb")
    methods = your_methods("viterbi", "tfidf", "cca", folder=tmp_path)
    assert [own.name for own in methods.user_functions()] == ["viterbi"]
    assert re.findall(r"(\w+): minicomm's own", capsys.readouterr().out) == ["tfidf", "cca"]
    with pytest.raises(CheckFailed, match="tfidf.ipynb does not pass"):
        your_methods("viterbi", "tfidf", folder=tmp_path, required=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", EXERCISES)
def test_a_workbook_fails_its_check_until_it_is_filled(name, tmp_path):
    nbformat.write(notebook(name), path := tmp_path / f"{name}.ipynb")
    results = {result.function: result.passed for result in check_exercise(path)}
    assert [results[function] for function in EXERCISES[name].hints] == [False] * len(EXERCISES[name].hints)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "message"), [("tfidf", "not written yet"), ("capstone_soccer", "no svm.ipynb")])
def test_in_a_kernel_a_workbook_stops_at_its_first_check(name, message, tmp_path):
    with pytest.raises(pytest.importorskip("nbclient.exceptions").CellExecutionError, match=message):
        run(notebook(name), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("name", LESSONS)
def test_a_solved_notebook_runs_twice_over_and_draws(name, solved):
    """The second pass goes backwards, so each cell runs again after all the later ones have had their say."""
    book = nbformat.read(solved / f"{name}.ipynb", as_version=4)
    cells = [cell for cell in book.cells if cell.cell_type == "code"]
    book.cells = [nbformat.v4.new_code_cell(cell.source, metadata=cell.metadata) for cell in [*cells, *cells[::-1]]]
    run(book, solved)
    for cell in book.cells:
        pictures = [output for output in cell.outputs if "image/png" in output.get("data", {})]
        assert len(pictures) == ("picture" in cell.metadata), cell.source
    assert any("picture" in cell.metadata for cell in cells)
    assert "minicomm's own" not in json.dumps([cell.outputs for cell in book.cells])  # each earlier notebook passed


@pytest.mark.slow
@pytest.mark.parametrize(("name", "result"), [("capstone_tennis", "serve"), ("capstone_soccer", "Kelderby Town")])
def test_a_capstone_s_commands_run_on_a_folder_of_workbooks(name, result, solved, minicomm, tmp_path, monkeypatch):
    """The samples are cut short, to be quick."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").symlink_to(solved)
    for sample, lines in ("tennis/points.csv", 31), ("soccer/en.jsonl", 30), ("tennis/out.mp4", None):
        (copy := tmp_path / "data_samples" / sample).parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(b"".join(sample_path(sample).read_bytes().splitlines(keepends=True)[:lines]))
    for command in re.findall(r"^\$ minicomm (.*--use mine/)", LESSONS[name].read_text(encoding="utf-8"), re.MULTILINE):
        status, out, errors = minicomm(*shlex.split(command))
        assert status == 0 and re.search(r"\.ipynb: [1-9][\d,]* calls?", errors), errors
    assert result in out and "the net" not in out  # the clip ends out
