"""Our methods give the answers of the standard libraries. Their speed is measured in benchmarks/peers.py, not here."""

import os
from pathlib import Path

import pytest

from benchmarks.cases import modules_with

CASES = modules_with("beside_peer")


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_its_peer(name):
    for peer in ("cv2", "pycrfsuite", "skimage", "sklearn", "torch"):
        pytest.importorskip(peer, reason="needs the `peers` extra")
    data = os.environ.get("MINICOMM_DATA")
    CASES[name].beside_peer(Path(data) if data else None).verify()
