"""The words that the sheet needs beyond the extractor's labels: one TOML file of this folder for each language."""

import tomllib
from functools import cache
from importlib.resources import files


@cache
def load_words(language: str) -> dict[str, str]:
    return tomllib.loads((files(__package__) / f"{language}.toml").read_text(encoding="utf-8"))
