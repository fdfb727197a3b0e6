import numpy as np
import pytest

from minicomm.files.archive import open_archive, save_archive
from minicomm.files.atomic import replacing


def weights(path, kind="toy", version=2, name="w"):
    with open_archive(path, kind, version) as (header, arrays):
        return header["words"], arrays[name].tolist()


def test_a_model_comes_back_under_the_name_it_was_given(tmp_path):
    save_archive(tmp_path / "model", "toy", 2, {"words": ["più"]}, {"w": np.arange(3)})
    assert weights(tmp_path / "model") == (["più"], [0, 1, 2])


def test_another_kind_a_newer_version_and_damage_are_refused(tmp_path):
    save_archive(path := tmp_path / "m.npz", "toy", 2, {"words": []}, {"w": np.arange(300)})
    for options, why in ({"kind": "vision"}, "kind 'toy'"), ({"version": 1}, "upgrade"), ({"name": "b"}, "lacks 'b'"):
        with pytest.raises(ValueError, match=why):
            weights(path, **options)
    whole = path.read_bytes()
    for content in b"", whole[: len(whole) // 2], whole[:250] + bytes(99) + whole[349:]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match="not a minicomm model"):
            weights(path)


def test_a_pickle_is_never_loaded(tmp_path):
    save_archive(tmp_path / "m.npz", "toy", 2, {"words": []}, {"w": np.array([{}], dtype=object)})
    with pytest.raises(ValueError, match="not a minicomm model"):
        weights(tmp_path / "m.npz")


def test_a_failed_write_keeps_the_old_file(tmp_path):
    (path := tmp_path / "out.txt").write_text("old")
    with pytest.raises(RuntimeError), replacing(path) as scratch:
        scratch.write_text("half of the new")
        raise RuntimeError
    assert list(tmp_path.iterdir()) == [path] and path.read_text() == "old"


@pytest.mark.parametrize(
    "changes, why",
    [
        ({"spare": None}, "lacks 'spare'"),
        ({"w": np.ones(2)}, "w has the wrong shape"),
        ({"w": np.full(3, np.nan)}, "w holds NaN"),
        ({"spare": np.array([np.inf])}, "spare holds NaN or infinity"),
    ],
)
def test_an_array_that_is_lost_or_spoilt_is_refused_even_if_nobody_asks_for_it(tmp_path, changes, why):
    save_archive(path := tmp_path / "m.npz", "toy", 1, {}, {"w": np.ones(3), "spare": np.array([np.nan])})
    with open_archive(path, "toy", 1, with_nan=["spare"]):
        arrays = dict(np.load(path)) | changes
    np.savez(path, **{name: array for name, array in arrays.items() if array is not None})
    with pytest.raises(ValueError, match=f"m.npz: a damaged model.*{why}"), open_archive(path, "toy", 1, ["spare"]):
        pass
