"""Imports run one way, and each outside library stays in its layer."""

import ast
import sys
from pathlib import Path

import pytest

from minicomm.methods import DEFAULTS

SOURCE = Path(__file__).parents[1] / "minicomm"
MODULES = sorted(path.relative_to(SOURCE) for path in SOURCE.glob("*/**/*.py"))

BASE = {"arrays", "vision", "learning", "files", "progress", "methods", "textbook"}
MAY_IMPORT = {
    "vision": {"arrays", "textbook"},
    "learning": {"arrays", "textbook"},
    "files": set(),
    "textbook": set(),
    "exercises": BASE | {"__version__"},
    "tennis": BASE,
    "soccer": BASE,
    "figures": BASE | {"tennis", "soccer"},
    "demos": BASE | {"tennis", "soccer", "figures"},
    "cli": BASE | {"tennis", "soccer", "figures", "demos", "exercises", "tagging", "__version__"},
}
ONLY_IN = {"matplotlib": "figures", "argparse": "cli", "imageio": "files", "imageio_ffmpeg": "files"}


def imports(module):
    for node in ast.walk(ast.parse((SOURCE / module).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_imports_keep_to_the_layers(module):
    layer = module.parts[0]
    for top, *rest in imports(module):
        if top == "minicomm":
            assert rest[0] in MAY_IMPORT[layer] | {layer}
            assert {module.parts[1], *rest[1:2]} != {"watch", "tell"}
        elif top in ONLY_IN:
            assert layer == ONLY_IN[top]
        else:
            assert top in sys.stdlib_module_names | {"numpy", "scipy"}


@pytest.mark.parametrize("module", [module for module in MODULES if module.parts[0] in ("tennis", "soccer")], ids=str)
def test_a_pipeline_takes_each_method_from_its_methods(module):
    assert not {rest[-1] for top, *rest in imports(module) if top == "minicomm"} & set(DEFAULTS)
