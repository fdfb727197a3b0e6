"""Build the site with Zensical, so that it needs no network: python docs/build_site.py [--out site]

The pages are written for a code host. So a copy of them is built, in which each linked source file has a page and
the mathematics has Zensical's marks. Afterwards each formula becomes MathML, which a browser sets by itself.
"""

import argparse
import html
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from math_core import LatexToMathML

ROOT = Path(__file__).resolve().parents[1]
LINK = re.compile(r"(?<=\])\((\.\./[^)#\s]*)(#[^)\s]*)?\)")
DOCTEST = re.compile(r'^( *)>>> (?:(?! *(?:""")?$).*\n)+', re.MULTILINE)
FORMULA = re.compile(r'<(span|div) class="arithmatex">\s*\\[(\[](.*?)\\[)\]]\s*</\1>', re.DOTALL)


def copy_page(page: Path, docs: Path) -> None:
    def relinked(link: re.Match) -> str:
        target = (page.parent / link[1]).resolve().relative_to(ROOT)
        if not (ROOT / target).exists() or (target.parts[0] == "docs" and target.suffix != ".py"):
            return link[0]  # tests/test_docs.py reports one that leads nowhere
        write_source_page(ROOT / target, shown := docs / "source" / f"{target}.md")
        return f"({Path(os.path.relpath(shown, copy.parent)).as_posix()})"

    copy, text = docs / page.relative_to(ROOT / "docs"), page.read_text(encoding="utf-8")
    text = re.sub(r"^( *)```math\n(.*?)^ *```", r"\1$$\n\2\1$$", text, flags=re.DOTALL | re.MULTILINE)
    copy.write_text(LINK.sub(relinked, re.sub(r"\$`(.*?)`\$", r"$\1$", text)), encoding="utf-8")


def write_source_page(path: Path, page: Path) -> None:
    page.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".mp4":
        shutil.copyfile(path, page.with_name(path.name))
        body = f'<video controls src="{path.name}"></video>'
    else:
        text = "\n".join(sorted(file.name for file in path.iterdir())) if path.is_dir() else path.read_text("utf-8")
        body = f"`````{path.suffix[1:]}\n{text}\n`````"
    page.write_text(f"---\nsearch:\n  exclude: true\n---\n# `{path.relative_to(ROOT)}`\n\n{body}\n", encoding="utf-8")


def mathml(formula: re.Match) -> str:
    tag, latex = formula[1], html.unescape(formula[2]).strip()
    math = LatexToMathML(allow_unreliable_rendering=True).convert_with_local_state(latex, displaystyle=tag == "div")
    return f'<{tag} class="formula">{math}</{tag}>'


def build(out: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        docs, site = Path(folder, "docs"), Path(folder, "site")
        shutil.copytree(ROOT / "docs", docs, ignore=shutil.ignore_patterns("*.py", "__pycache__", "*.txt"))
        shutil.copy(ROOT / "mkdocs.yml", folder)
        for page in ROOT.glob("docs/**/*.md"):
            copy_page(page, docs)
        for module in ROOT.glob("minicomm/**/*.py"):  # the reference reads a docstring as Markdown
            (copy := Path(folder, module.relative_to(ROOT))).parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(DOCTEST.sub(r"\1```pycon\n\g<0>\1```\n", module.read_text("utf-8")), encoding="utf-8")
        if status := subprocess.run([sys.executable, "-m", "zensical", "build", "--strict"], cwd=folder).returncode:
            raise SystemExit(status)
        for page in site.rglob("*.html"):
            page.write_text(FORMULA.sub(mathml, page.read_text(encoding="utf-8")), encoding="utf-8")
        shutil.copytree(site, out, dirs_exist_ok=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("site"), metavar="DIR")
    build(parser.parse_args().out)
