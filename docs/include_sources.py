"""Copy each textbook file into its lesson, after the comment that names it. A test fails if one is out of date."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[1]
INCLUDED = re.compile(r"(<!-- (textbook/\w+\.py) -->\n```python\n).*?^```", re.DOTALL | re.MULTILINE)


def with_sources(page: str) -> str:
    def include(match):
        source = (ROOT / "minicomm" / match[2]).read_text(encoding="utf-8")
        code = source.split('"""', 2)[2].strip()  # the lesson has said what the docstring does
        return f"{match[1]}{code}\n```"

    return INCLUDED.sub(include, page)


if __name__ == "__main__":
    for path in (ROOT / "docs/methods").glob("*.md"):
        path.write_text(with_sources(path.read_text(encoding="utf-8")), encoding="utf-8")
