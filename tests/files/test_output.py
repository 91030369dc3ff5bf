"""Reports are written whole or not at all."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_rowtether.errors import UsageError
from pytest_rowtether.files.output import write_all, write_whole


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


@pytest.fixture
def three(tmp_path):
    """Two files that are there, and one that is not."""
    for name in ("a.csv", "c.csv"):
        (tmp_path / name).write_bytes(b"old")
    return {tmp_path / name: b"new" for name in ("a.csv", "b.csv", "c.csv")}


def held(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_several_files_are_written_and_keep_their_modes(tmp_path, three):
    (tmp_path / "a.csv").chmod(0o755)
    mode = (tmp_path / "a.csv").stat().st_mode
    write_all(three)
    assert held(tmp_path) == dict.fromkeys(("a.csv", "b.csv", "c.csv"), b"new")
    assert (tmp_path / "a.csv").stat().st_mode == mode


def test_every_read_only_file_is_named_before_any_is_written(tmp_path, three):
    before = held(tmp_path)
    for name in before:
        (tmp_path / name).chmod(0o444)
    with pytest.raises(UsageError, match=r"(?s)read-only.*a\.csv.*c\.csv"):
        write_all(three)
    assert held(tmp_path) == before


def test_no_asset_is_written(tmp_path):
    with pytest.raises(UsageError, match="asset"):
        write_all({tmp_path / "a.csv": b"", tmp_path / "DT_Items.UASSET": b""})
    assert held(tmp_path) == {}


@pytest.mark.parametrize(("failure", "raised"), [(PermissionError, UsageError), (KeyboardInterrupt, KeyboardInterrupt)])
def test_a_failure_at_the_last_file_undoes_the_others(tmp_path, three, monkeypatch, failure, raised):
    before, replace = held(tmp_path), os.replace

    def locked(source, target):
        if Path(target).name == "c.csv":
            raise failure
        replace(source, target)

    monkeypatch.setattr(os, "replace", locked)
    with pytest.raises(raised):
        write_all(three)
    assert held(tmp_path) == before


def test_a_kill_between_two_files_loses_no_version(tmp_path, three):
    script = """
import os, pathlib
from pytest_rowtether.files.output import write_all
replace = os.replace
os.replace = lambda source, target: os._exit(9) if str(target).endswith("c.csv") else replace(source, target)
write_all({pathlib.Path("a.csv"): b"new", pathlib.Path("c.csv"): b"new"})
"""
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=False).returncode == 9
    [backup] = tmp_path.glob(".rowtether-*.a.csv.old")
    assert [file.read_bytes() for file in (tmp_path / "a.csv", backup, tmp_path / "c.csv")] == [b"new", b"old", b"old"]
