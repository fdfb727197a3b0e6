import errno
import os
import subprocess
import sys
import warnings
from contextlib import closing

import pytest

from minicomm.files.journal import Journal

RECORDS = [{"text": "più ⚽\n"}, {"text": "line\u2028separator"}, {"number": 3}]


def opened(path, version=1):
    return closing(Journal(path, "notes", version, {"language": "it"}))


def records(path):
    with opened(path) as journal:
        return list(journal.records.values())


@pytest.fixture
def path(tmp_path):
    with opened(tmp_path / "journal.jsonl") as journal:
        for record in RECORDS:
            journal.append(record)
    return journal.path


def test_records_and_header_come_back(path):
    with closing(Journal(path, "notes", 2, {"language": "en"})) as journal:
        assert journal.header == {"kind": "notes", "version": 1, "language": "it"}
        assert journal.records == dict(enumerate(RECORDS, 2))


def test_a_file_cut_at_any_byte_keeps_its_whole_records_and_goes_on(path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    whole = path.read_bytes()
    for length in range(len(whole) + 1):
        path.write_bytes(whole[:length])
        with warnings.catch_warnings(action="ignore"), opened(path) as journal:
            journal.append({"next": True})
        finished = max(whole[:length].count(b"}") - 1, 0)
        assert records(path) == [*RECORDS[:finished], {"next": True}]


def test_a_torn_line_is_reported_once(path):
    path.write_bytes(path.read_bytes()[:-4])
    with pytest.warns(UserWarning, match="line 4 was cut short"):
        assert records(path) == RECORDS[:2]
    with warnings.catch_warnings(action="error"):
        assert records(path) == RECORDS[:2]


def test_a_file_saved_by_a_windows_editor_is_read(path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert records(path) == RECORDS


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content: content.replace(b'"line', b"line"), "line 3 is damaged"),
        (lambda content: content.replace(b'"version": 1', b'"version": 2'), "version 2; upgrade"),
        (lambda content: content.replace(b"notes", b"other"), "not a journal of kind 'notes'"),
        (lambda content: b"somebody's shopping list", "line 1 is damaged"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_and_left_alone(path, change, message):
    path.write_bytes(content := change(path.read_bytes()))
    with pytest.raises(ValueError, match=message):
        records(path)
    assert path.read_bytes() == content


def test_a_full_disk_leaves_no_part_of_the_record(path):
    resource = pytest.importorskip("resource")
    before, limits = path.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    with opened(path) as journal:
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 5, limits[1]))
        try:
            with pytest.raises(OSError) as failure:
                journal.append({"text": "no room for this"})
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        assert (failure.value.errno, failure.value.filename) == (errno.EFBIG, str(path))
        assert path.read_bytes() == before
        journal.append({"text": "room again"})
    assert records(path) == [*RECORDS, {"text": "room again"}]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be removed")
def test_writing_to_a_removed_or_replaced_file_fails(path):
    with opened(path) as journal:
        path.unlink()
        with pytest.raises(FileNotFoundError):
            journal.append({})
        path.touch()
        with pytest.raises(OSError, match="replaced"):
            journal.append({})


def test_the_lock_holds_until_its_process_is_killed(path):
    script = "import sys; from minicomm.files.journal import Journal; j = Journal(sys.argv[1], 'notes', 1, {})\n"
    script += "j.append({'last': 1}); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", script, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        with pytest.raises(ValueError, match="in use by another process"):
            records(path)
        other.kill()
    assert records(path) == [*RECORDS, {"last": 1}]
