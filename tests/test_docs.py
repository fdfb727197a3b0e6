"""The docs' snippets run, their commands parse, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from minicomm.cli import build_parser
from minicomm.exercises.notebooks import PAGE_ONLY

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data_samples/README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def arguments_of(line):
    words = shlex.split(line, comments=True)
    return words[1 : next((k for k, word in enumerate(words) if word in ("|", ">")), None)]


@each_page
@pytest.mark.slow
def test_snippets_run(page, tmp_path, monkeypatch, minicomm):
    """Python and `sh` blocks run in order. `console` blocks need the reader's own files, so they are only parsed."""
    (tmp_path / "data_samples").symlink_to(ROOT / "data_samples")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": "docs"}
    text = page.read_text(encoding="utf-8")
    for language, code in BLOCK.findall(text):
        if language == "python" and code not in text.rpartition(PAGE_ONLY)[0]:  # a lesson's cells run in its notebook
            exec(compile(code, page.name, "exec"), namespace)
        for line in code.replace("\\\n", " ").split("\n"):
            if language == "console" and line.startswith("$ minicomm "):
                build_parser().parse_args(arguments_of(line[2:]))
            elif language == "sh" and line.startswith("minicomm "):
                if re.fullmatch(r"minicomm demo [\w-]+", line):  # each of these has a test of its own
                    assert (ROOT / f"tests/demos/test_{line.split()[2].replace('-', '_')}.py").exists()
                else:
                    status, _, errors = minicomm(*arguments_of(line))
                    assert status == 0, errors


@each_page
def test_links_lead_to_files_headings_and_names(page):
    """A link whose text is one name in backticks must lead to a source file that holds that name."""
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for label, target in re.findall(r"\[([^\[\]$]*)\]\((?!https?:)([^)\s]+)\)", text):
        file, _, anchor = target.partition("#")
        path = page.parent / file if file else page
        assert path.exists(), target
        if anchor and path.suffix == ".md":
            headings = re.findall(r"^#+ (.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], target
        if path.suffix == ".py" and (name := re.fullmatch(r"`(?:\w+\.)*(\w+)`", label)) and name[1] != "py":
            assert re.search(rf"\b{name[1]}\b", path.read_text(encoding="utf-8")), f"{name[1]} is not in {target}"
