"""Reports are written whole or not at all."""

import signal

import pytest

from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.output import write_whole


def test_folders_are_made_and_no_draft_is_left(tmp_path):
    report = tmp_path / "a/b" / ("r" * 250)
    write_whole(report, b"old")
    write_whole(report, b"new")
    assert [(file, file.read_bytes()) for file in report.parent.iterdir()] == [(report, b"new")]


def test_a_write_that_fails_halfway_leaves_the_old_report(tmp_path):
    resource = pytest.importorskip("resource")
    report = tmp_path / "report.json"
    report.write_bytes(b"old")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(UsageError, match="cannot be written"):
            write_whole(report, bytes(5000))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(report, b"old")]


@pytest.mark.parametrize("path", ["file/report.json", "."])
def test_a_place_that_cannot_hold_a_file(tmp_path, path):
    (tmp_path / "file").touch()
    with pytest.raises(UsageError, match="cannot be written"):
        write_whole(tmp_path / path, b"new")
