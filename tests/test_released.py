"""The names of an earlier release lead to today's code."""

from importlib import import_module

import pytest

from minicomm._released import OLD_NAMES


@pytest.mark.parametrize(("old", "new"), OLD_NAMES.items())
def test_a_module_that_moved_still_has_its_names(old, new):
    was, now = import_module(f"minicomm.{old}"), import_module(f"minicomm.{new}")
    names = [name for name, value in vars(now).items() if getattr(value, "__module__", None) == now.__name__]
    assert names and all(getattr(was, name) is getattr(now, name) for name in names)


def test_a_name_that_never_was_is_an_import_error():
    with pytest.raises(ImportError):
        from minicomm.learning.svm import no_such_name  # noqa: F401
