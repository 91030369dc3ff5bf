"""`--watch`, in a process of its own and on real files."""

import json
import os
import queue
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest

from pytest_rowtether.cli.saves import Saves
from tests.support.projects import Game, game_rule

FILE = "Content/DT_Items.csv"
PATIENCE_SECONDS = 120


@pytest.fixture
def shop(game):
    game.write(FILE, "---,Price\naxe,5\n")
    game.profile(tablePaths=["/Game/*"], gameRules=[game_rule("/Game/DT_Items", "Price min 1")])
    return game


@contextmanager
def watching(game, *arguments):
    """Gives a function that waits for a line with some text."""
    command = [sys.executable, "-m", "pytest_rowtether", *map(str, arguments), "--watch"]
    process = subprocess.Popen(command, cwd=game.root, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    lines = queue.Queue()
    reader = threading.Thread(target=lambda: [*map(lines.put, process.stdout), lines.put(None)])
    reader.start()

    def says(text):
        while text not in (line := lines.get(timeout=PATIENCE_SECONDS) or pytest.fail("It stopped.")):
            assert "Traceback" not in line

    try:
        yield says
    finally:
        process.kill()
        process.wait()
        reader.join()
        process.stdout.close()


def test_it_answers_each_save_and_survives_half_written_files(shop):
    with watching(shop, "check") as says:
        says("Clean")
        shop.write(FILE, '---,Price\naxe,"5')
        says("Not checked")
        profile = (shop.root / "rowtether.json").read_text()
        shop.write("rowtether.json", profile[:20])
        says("error: rowtether.json")
        shop.write(FILE, "---,Price\naxe,0\n")
        shop.write("rowtether.json", profile)
        says("1 Error")
        shop.write("Content/New/DT_Cut.json", "[{")
        shop.write("rowtether.json", json.dumps(json.loads(profile) | {"tablePaths": ["/Game/**"]}))
        says("DT_Cut")


def test_a_comparison_follows_a_candidate_outside_the_project(shop, tmp_path):
    candidate = tmp_path / "new.csv"
    candidate.write_text("---,Price\naxe,6\n")
    with watching(shop, "compare", "--candidate", f"DT_Items={candidate}") as says:
        says("OK to import")
        candidate.write_text("---,Price\naxe,0\n")
        says("Do not import")


def test_only_what_a_review_could_read_counts_as_a_save(shop):
    root = shop.root.resolve()
    scratch = [".git/index", "Saved/a.ini", "Plugins/P/Intermediate/a.h", "out.json", "run.log", "Content/~$Book.xlsx"]
    wanted = ["Content/Saved/DT_A.uasset", "Build/Items.csv", ".gitignore"]
    for file in (*scratch, *wanted):
        os.utime(shop.write(file, ""), (1e9, 1e9))  # Polling tells times apart only by the second.
    with closing(Saves(root, root, [], root / "out.json")) as saves:
        saves.follow(["Build/Items.csv"], [".csv"])
        for file in (*scratch, *wanted):
            shop.write(file, "new")
        seen = set()
        while root / wanted[-1] not in seen:
            seen |= saves.wait()
    assert seen == {root / file for file in wanted}


def test_a_project_may_lie_in_a_folder_that_is_named_like_scratch(tmp_path):
    game = Game(tmp_path.resolve() / "Build/Game")
    os.utime(file := game.write(FILE, ""), (1e9, 1e9))
    with closing(Saves(tmp_path.resolve(), game.root, [], None)) as saves:
        file.write_text("---,Price")
        assert saves.wait() == {file}


@pytest.mark.parametrize(
    "arguments", [["check", "--staged"], ["compare", "--base", "HEAD", "--head", "HEAD"], ["compare", "--base", "nope"]]
)
def test_what_no_save_could_mend_is_refused(shop, cli, arguments):
    shop.commit()
    assert cli(*arguments, shop.root, "--watch").code == 2
