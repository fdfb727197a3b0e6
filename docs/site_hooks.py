"""MkDocs hooks. The pages are written for a code host, so the site converts their maths and shows linked source."""

import re
from pathlib import Path

from mkdocs.structure.files import File

from minicomm.exercises.notebooks import with_dollars

ROOT = Path(__file__).resolve().parents[1]
LINK = re.compile(r"(?<=\])\((\.\./[^)#\s]*)(#[^)\s]*)?\)")


def outside(page: Path, link: re.Match) -> Path | None:
    """The link's target from the root, if it is not among the docs."""
    target = (page.parent / link[1]).resolve().relative_to(ROOT)
    return None if target.parts[0] == "docs" else target


def on_files(files, config):
    pages = [Path(file.abs_src_path) for file in files.documentation_pages()]
    links = ((page, link) for page in pages for link in LINK.finditer(page.read_text(encoding="utf-8")))
    for target in {outside(*link) for link in links} - {None}:
        path = ROOT / target
        content = f"---\nsearch:\n  exclude: true\n---\n# {target}\n\n"
        if path.suffix == ".mp4":
            files.append(File.generated(config, f"source/{target.parent}/clip.{path.name}", abs_src_path=str(path)))
            content += f'<video controls src="../clip.{path.name}"></video>\n'
        else:
            body = "\n".join(sorted(p.name for p in path.iterdir())) if path.is_dir() else path.read_text("utf-8")
            content += f"`````{path.suffix[1:]}\n{body}\n`````\n"
        files.append(File.generated(config, f"source/{target}.md", content=content))
    return files


def on_page_markdown(markdown, page, config, files):
    if page.file.src_uri.startswith("source/"):
        return markdown

    def relinked(link):
        target = outside(Path(page.file.abs_src_path), link)
        return f"({'../' * page.file.src_uri.count('/')}source/{target}.md)" if target else link[0]

    return LINK.sub(relinked, with_dollars(markdown))
