import os
import signal
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before NumPy loads: on small matrices, more threads only spin

import numpy as np
import pytest

from minicomm.cli import main


@pytest.fixture(scope="session", autouse=True)
def receipts_of_our_own(tmp_path_factory):
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session", autouse=True)
def interruptible():
    """A background job ignores SIGINT, by which the exercises' timer stops an endless loop."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(scope="session")
def data():
    """The folder of real footage and text."""
    if not os.environ.get("MINICOMM_DATA"):
        pytest.skip("needs real data: set MINICOMM_DATA to its folder")
    return Path(os.environ["MINICOMM_DATA"])


@pytest.fixture(scope="session")
def fixtures():
    """The folder of files that were written by a release, and must always open."""
    return Path(__file__).parent / "fixtures"


@pytest.fixture
def minicomm(capsys):
    """Run the command in this process: `status, out, err = minicomm("tennis", "court", path)`."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run
