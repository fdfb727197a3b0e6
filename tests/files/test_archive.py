import numpy as np
import pytest

from minicomm.files.archive import open_archive, save_archive
from minicomm.files.atomic import check_writable, replacing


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
    with pytest.raises(ValueError, match="is also an input"):
        check_writable(path, keep=[tmp_path / "." / "out.txt"])
