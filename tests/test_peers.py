"""Our methods give the answers of the standard libraries. Their speed is measured in benchmarks/peers.py, not here."""

import pytest

from benchmarks.cases import modules_with

CASES = modules_with("beside_peer")


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_its_peer(name):
    for peer in ("cv2", "pycrfsuite", "skimage", "sklearn", "torch"):
        pytest.importorskip(peer, reason="needs the `peers` extra")
    CASES[name].beside_peer(None).verify()  # on the samples: CRFsuite takes minutes on the real data
