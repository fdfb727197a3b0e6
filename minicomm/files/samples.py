"""Where the project's own corpora, clips and models are installed."""

from importlib.resources import files
from pathlib import Path


def sample_path(name: str) -> Path:
    """The installed copy of `data_samples/<name>`."""
    return Path(str(files("minicomm.data_samples"))) / name
