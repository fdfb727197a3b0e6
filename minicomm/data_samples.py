"""In a clone, the samples lie beside the package. An install puts them inside it, where they take this file's place."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

if spec := spec_from_file_location(__name__, Path(__file__).parents[1] / "data_samples" / "__init__.py"):
    sys.modules[__name__] = module_from_spec(spec)
