"""The cache spares work, and never changes a result."""

import json
import os
import random
import re
import sqlite3
import sys
import time
from contextlib import closing
from functools import wraps

import pytest

from pytest_rowtether.cache import database as cache
from pytest_rowtether.facts import sweep
from pytest_rowtether.facts.asset_headers import headers_of
from pytest_rowtether.files import head_start, stamps
from pytest_rowtether.files.folder import Folder
from pytest_rowtether.files.git import Git
from pytest_rowtether.files.revision import Revision
from pytest_rowtether.unreal.assets import header
from tests.support import asset_writer as w
from tests.support.graph_writer import get_row, objects
from tests.support.lfs_server import serving_lfs
from tests.support.repositories import clone, fetches_traced, needs_lfs, pointer_to

TABLE, ASSETS = "/Game/DT", 12


def blueprint(name, row):
    return w.asset(f"/Game/{name}", {TABLE: [row]})


@pytest.fixture(autouse=True)
def cache_file(tmp_path, monkeypatch):
    monkeypatch.setenv("ROWTETHER_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("ROWTETHER_NO_CACHE", raising=False)
    monkeypatch.setattr(sweep, "_ASSETS_WORTH_THE_CACHE", 5)
    return tmp_path / "cache" / cache.FILE_NAME


def fill(game, stored=bytes):
    """One Blueprint names a row that the table lacks."""
    game.write("Content/DT.uasset", stored(w.table(TABLE, w.Struct("Row", {"Value": w.INT}), {"a": {}, "b": {}})))
    for number in range(ASSETS):
        name = f"F{number % 3}/BP_{number}"
        game.write(f"Content/{name}.uasset", stored(blueprint(name, "a" if number else "x")))
    return game


def settle():
    time.sleep(stamps._FINE_TICK / 1e9)


@pytest.fixture
def report(cli):
    def run(*arguments):
        ran = cli(*arguments, "--format", "json")
        return ran.code, json.loads(re.sub(r'"runId": *"\w+"', '"runId": ""', ran.out)), ran.err

    return run


@pytest.fixture
def scanned(monkeypatch):
    """The Blueprints whose headers have been read."""
    packages, scan = [], header.scan_header

    def counted(read_at, size, package):
        packages.extend([package] if package != TABLE else [])
        return scan(read_at, size, package)

    monkeypatch.setattr(header, "scan_header", wraps(scan)(counted))
    return packages


def test_only_what_has_changed_is_scanned_again(game, report, scanned):
    fill(game)
    settle()
    first = report("check", game.root)
    assert (first[0], len(scanned)) == (1, ASSETS)
    scanned.clear()
    assert (report("check", game.root), scanned) == (first, [])
    game.write("Content/F0/BP_0.uasset", blueprint("F0/BP_0", "b"))
    assert (report("check", game.root)[0], scanned) == (0, ["/Game/F0/BP_0"])


def test_both_sides_of_a_comparison_share_their_scans_with_no_cache(game, report, scanned, monkeypatch, cache_file):
    monkeypatch.setenv("ROWTETHER_NO_CACHE", "1")
    fill(game).commit()
    settle()
    for head in ([], ["--head", "HEAD"]):
        scanned.clear()
        assert (report("compare", game.root, "--base", "HEAD", *head)[0], len(scanned)) == (0, ASSETS)
    assert not cache_file.parent.exists()


@pytest.mark.parametrize("command", [["check"], ["compare", "--base", "HEAD~1", "--head", "HEAD"]])
def test_several_processes_give_what_one_does(game, report, monkeypatch, command):
    game.commit()
    game.write("Content/Unfetched.uasset", pointer_to(b"content"))
    game.write("Content/Z/Malformed.uasset", pointer_to(b"content")[:50])
    fill(game).commit()
    settle()
    with monkeypatch.context() as patch:
        patch.setenv("ROWTETHER_NO_CACHE", "1")
        alone = report(*command, game.root)
    monkeypatch.setattr(sweep, "processes_for", lambda work, worth_one: 3 if sys.platform == "linux" else 1)
    assert report(*command, game.root) == report(*command, game.root) == alone


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux forks.")
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_baseline_is_read_from_the_checkout_after_a_head_start_too(game, report, monkeypatch):
    fill(game).commit()
    settle()
    unpacked, blob = [], Revision._blob
    monkeypatch.setattr(Revision, "_blob", lambda files, file: unpacked.append(file) or blob(files, file))
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1})
    head_start.start(str(game.root))
    assert report("compare", game.root, "--base", "HEAD")[0] == 0
    assert {file for file in unpacked if "/BP_" in file} <= {"Content/F0/BP_0.uasset"}  # which has the fault


def test_a_small_project_leaves_the_cache_alone(game, report, cache_file, monkeypatch):
    monkeypatch.setattr(sweep, "_ASSETS_WORTH_THE_CACHE", 100)
    assert report("check", fill(game).root)[0] == 1
    assert not cache_file.parent.exists()


@pytest.mark.parametrize("seed", range(3))
def test_edits_moves_and_deletions_give_the_same_report_with_and_without_it(game, report, monkeypatch, seed):
    chance = random.Random(seed)
    fill(game).commit()
    for _ in range(10):
        file, other = chance.sample(sorted(game.root.glob("Content/F*/*")), 2)
        before = file.stat()
        match chance.choice(["edit", "edit", "disguise", "disguise", "swap", "move", "delete", "commit"]):
            case "edit" | "disguise" as kind:  # Neither changes the size.
                file.write_bytes(blueprint(f"{file.parent.name}/{file.stem}", chance.choice("abxy")))
                if kind == "disguise" and sys.platform != "win32":  # There, nothing would record the change.
                    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
            case "swap":
                spare = file.rename(game.root / "spare")
                other.rename(file)
                spare.rename(other)
            case "move":
                file.replace(other.with_name(file.name))
            case "delete":
                file.unlink()
            case "commit":
                game.commit()
        if chance.random() < 0.5:
            settle()
        command = chance.choice(
            [["check"], ["compare", "--base", "HEAD"], ["compare", "--base", "HEAD", "--head", "HEAD"]]
        )
        remembered = report(*command, game.root)
        with monkeypatch.context() as patch:
            patch.setenv("ROWTETHER_NO_CACHE", "1")
            assert report(*command, game.root) == remembered


@pytest.mark.parametrize("tick", [16_000_000, 2_000_000_000])
def test_a_file_that_could_change_again_within_its_tick_has_no_stamp(game, monkeypatch, tick):
    """On a file system whose clock ticks as NTFS's or FAT's does, a second write would leave the same times."""
    game.write("A", "a")
    written = 1_600_000_000 * 10**9 + tick
    status = os.stat_result((0,) * 10, {"st_mtime_ns": written, "st_ctime_ns": written})
    files, found = Folder(game.root), []
    with monkeypatch.context() as patch:
        patch.setattr(os, "lstat", lambda path: status)
        for age in (-tick, 0, tick, 10 * tick):
            patch.setattr(time, "time_ns", lambda age=age: written + age)
            found.append(files.stamp("A", now=True))
    assert list(map(bool, found)) == [False, False, False, True]


def flip_a_row(file):
    data = file.read_bytes()
    row = b"\x8c\x01x"  # as pickle writes it
    assert row in data
    file.write_bytes(data.replace(row, b"\x8c\x01a"))


def replace_the_schema(file):
    with closing(sqlite3.connect(file)) as database:
        database.executescript("DROP TABLE pages; CREATE TABLE pages (other)")


@pytest.mark.parametrize(
    "damage",
    [
        flip_a_row,
        replace_the_schema,
        lambda file: file.write_bytes(b"no database" * 100),
        lambda file: file.write_bytes(file.read_bytes()[:5000]),
    ],
)
def test_a_damaged_cache_is_passed_over_and_mended(game, report, cache_file, scanned, damage):
    fill(game)
    settle()
    right = report("check", game.root)
    damage(cache_file)
    assert report("check", game.root) == right
    scanned.clear()
    assert (report("check", game.root), scanned) == (right, [])


def test_garbling_any_part_of_the_cache_loses_pages_and_alters_none(cache_file):
    pages, chance = {f"page {number}": b"%d," % number * 300 for number in range(20)}, random.Random(0)
    cache.write_pages(pages)
    whole = cache_file.read_bytes()
    for _ in range(300):
        garbled = bytearray(whole)
        for _ in range(8):
            garbled[chance.randrange(chance.choice([4096, len(whole)]))] = chance.randrange(256)
        cache_file.write_bytes(garbled)
        assert cache.read_pages(pages).items() <= pages.items()
        cache.write_pages({"new": b"1"})


def test_a_cache_that_cannot_be_written_or_is_locked_changes_nothing(game, report, cache_file, monkeypatch):
    monkeypatch.setattr(cache, "_WAIT_SECONDS", 0.01)
    fill(game)
    settle()
    right = report("check", game.root)
    with closing(sqlite3.connect(cache_file)) as other_run:
        other_run.execute("BEGIN EXCLUSIVE")
        assert report("check", game.root) == right
    assert cache_file.exists()
    cache_file.chmod(0o444)
    os.utime(game.root / "Content/DT.uasset", (1e9 + 0.5, 1e9 + 0.5))
    settle()
    assert report("check", game.root) == right
    monkeypatch.setenv("ROWTETHER_CACHE_DIR", str(cache_file / "below a file"))
    assert report("check", game.root) == right


def test_another_version_takes_nothing_from_it(game, report, scanned, monkeypatch):
    fill(game)
    settle()
    report("check", game.root)
    monkeypatch.setattr(cache, "program_id", lambda: b"another")
    report("check", game.root)
    assert len(scanned) == 2 * ASSETS


def test_it_stays_within_its_limit_and_keeps_what_is_used(cache_file, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_BYTES", 100_000)
    for day in range(100):
        monkeypatch.setattr(cache, "_today", lambda day=day: day)
        cache.read_pages(["0"])
        cache.write_pages({str(day): b"x" * 5000})
    assert cache_file.stat().st_size < 110_000
    assert set(cache.read_pages(["0", "1", "99"])) == {"0", "99"}


@pytest.fixture
def server():
    with serving_lfs() as serving:
        yield serving


@pytest.fixture
def fresh_clone(game, server, tmp_path):
    """Every asset is a pointer, as in a CI job."""
    fill(game, server.add).commit()
    numbers = iter(range(9))
    return lambda: clone(game, tmp_path / f"clone{next(numbers)}", "--config", f"lfs.url={server.url}")


@needs_lfs
def test_objects_come_in_one_batch_and_only_tables_and_faulty_assets_come_again(fresh_clone, server, report):
    first = report("check", fresh_clone().root, "--fetch-lfs")
    assert (first[0], server.batches, len(server.downloads)) == (1, [ASSETS + 1], ASSETS + 1)
    assert (report("check", fresh_clone().root, "--fetch-lfs"), server.batches[1:]) == (first, [1, 1])


@needs_lfs
def test_a_remembered_object_is_no_reason_to_pass_without_leave_to_fetch(fresh_clone, report):
    unfetched = report("check", fresh_clone().root)
    report("check", fresh_clone().root, "--fetch-lfs")
    assert (unfetched[0], report("check", fresh_clone().root)) == (3, unfetched)


@needs_lfs
def test_an_object_whose_download_was_spared_can_still_be_read(fresh_clone, server):
    located = [(f"Content/F0/BP_{number}.uasset", f"/Game/F0/BP_{number}") for number in (0, 3, 6)]
    for _ in range(2):
        git = Git(fresh_clone().root)
        files = Revision(git, "HEAD")
        headers_of(sweep.Scanner(), files, located, download=True)
    files.prefetch([located[0][0], located[1][0], "Content/DT.uasset"], download=False)
    assert files.read(located[2][0], download=False) == blueprint("F0/BP_6", "a")
    assert server.batches == [3, 2, 1]


@needs_lfs
def test_nothing_under_skip_paths_is_downloaded(fresh_clone, server, report):
    game = fresh_clone()
    game.profile(skipPaths=["/Game/F0/**"])
    assert report("check", game.root, "--fetch-lfs")[0] == 0
    assert len(server.downloads) == 1 + ASSETS * 2 // 3
    assert not any(b"/F0/" in data for data in server.downloads)


@needs_lfs
def test_an_object_that_the_server_lacks_costs_only_its_file(fresh_clone, server, report):
    server.objects = {oid: data for oid, data in server.objects.items() if b"BP_0" not in data}
    code, review, _ = report("check", fresh_clone().root, "--fetch-lfs")
    assert (code, review["coverage"]["assetsNotScanned"], len(server.batches)) == (3, 1, 1)


def test_a_partial_clone_fetches_its_assets_at_once_and_then_only_what_it_must(game, report, tmp_path, monkeypatch):
    fill(game).commit()
    reports, absent = [], []
    for name in ("first", "second"):
        copy = clone(game, tmp_path / name, "--no-checkout", "--filter=blob:none")
        with monkeypatch.context() as patch:
            patch.setenv("GIT_TRACE", str(tmp_path / f"{name}.trace"))
            reports.append(report("compare", copy.root, "--base", "HEAD", "--head", "HEAD"))
        assert 1 <= fetches_traced(tmp_path / f"{name}.trace") <= 3
        absent.append(copy.git("rev-list", "--objects", "--missing=print", "HEAD").count("?"))
    assert (reports[0][0], reports[1], absent[1] - absent[0]) == (0, reports[0], ASSETS - 1)


def package_and_size(read_at, size, package):
    return package, size


def test_a_fact_belongs_to_the_name_of_an_asset_as_well_as_to_its_content(game):
    """Each is a copy of the others, and then the folder gains one more."""
    for names in ("ABCDE", "ABCDEF", "BCDEFG"):
        for name in names:
            game.write(f"Content/{name}.uasset", b"the same")
        game.commit()
        located = [(f"Content/{name}.uasset", f"/Game/{name}") for name in names]
        facts = sweep.Scanner().facts(package_and_size, Revision(Git(game.root), "HEAD"), located, download=False)
        assert facts == [(package, 8) for _, package in located]


def test_a_header_comes_back_from_the_cache_with_its_types(game, scanned):
    located = [(f"Content/BP_{number}.uasset", f"/Game/BP_{number}") for number in range(5)]
    for file, package in located:
        game.write(file, objects(package, get_row(TABLE, "a")))
    settle()
    first, again = (headers_of(sweep.Scanner(), Folder(game.root), located, download=False) for _ in range(2))
    assert (again, again[0].row_lookups[0].table, again[0].held_tables, len(scanned)) == (first, TABLE, (TABLE,), 5)


def test_a_new_clone_finds_its_files_by_their_blob_ids(game, report, scanned, tmp_path):
    fill(game).commit()
    settle()
    first = report("check", game.root)
    copy = clone(game, tmp_path / "copy")
    settle()
    scanned.clear()
    assert (report("check", copy.root), scanned) == (first, [])


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_a_file_that_git_overlooks_is_not_taken_for_its_blob(game, report, tmp_path, flag):
    fill(game).commit()
    settle()
    assert report("check", game.root)[0] == 1
    copy = clone(game, tmp_path / "copy")
    copy.write("Content/F0/BP_0.uasset", blueprint("F0/BP_0", "b"))
    settle()
    copy.git("update-index", flag, "Content/F0/BP_0.uasset")
    assert report("check", copy.root)[0] == 0


def test_a_file_that_is_saved_while_it_is_read_leaves_nothing_under_its_blob_id(game, report, monkeypatch, tmp_path):
    fill(game).commit()
    settle()
    open_stored = Folder.open_stored

    def save_first(files, path, **options):
        if path.endswith("/BP_0.uasset"):
            game.write(path, blueprint("F0/BP_0", "b"))
        return open_stored(files, path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Folder, "open_stored", save_first)
        report("compare", game.root, "--base", "HEAD")
    copy = clone(game, tmp_path / "copy")
    settle()
    assert report("check", copy.root)[0] == 1
    assert report("compare", copy.root, "--base", "HEAD", "--head", "HEAD")[1]["findings"]


@needs_lfs
def test_a_pointer_is_not_taken_for_the_content_that_has_its_blob_id(game, server, tmp_path, report, monkeypatch):
    monkeypatch.setenv("GIT_LFS_SKIP_SMUDGE", "1")
    game.write(".gitattributes", "*.uasset filter=lfs -text\n")
    fill(game, server.add).commit()
    pulled, bare = (clone(game, tmp_path / name, "--config", f"lfs.url={server.url}") for name in ("pulled", "bare"))
    pulled.git("lfs", "install", "--local")
    pulled.git("lfs", "pull")
    settle()
    assert [report("check", copy.root)[0] for copy in (pulled, bare, pulled)] == [1, 3, 1]


@pytest.mark.skipif(sys.platform == "win32", reason="Making a link needs a privilege.")
def test_a_link_is_not_known_by_its_own_blob_id(game, report):
    """That id says where it leads, and nothing of what is there."""
    (fill(game).root / "Content/F0/BP_0.uasset").unlink()
    (game.root / "Content/F0/BP_0.uasset").symlink_to("../../Shared/BP_0.uasset")
    for row, code in ("b", 0), ("x", 1):
        game.write("Shared/BP_0.uasset", blueprint("F0/BP_0", row))
        for number in range(1, ASSETS):  # as in a new clone
            os.utime(game.root / f"Content/F{number % 3}/BP_{number}.uasset")
        settle()
        game.commit()
        assert report("check", game.root)[0] == code


def test_a_python_that_was_built_without_sqlite_has_no_cache(game, report, monkeypatch, cache_file):
    monkeypatch.setitem(sys.modules, "sqlite3", None)
    assert (report("check", fill(game).root)[0], cache_file.exists()) == (1, False)
