"""Git itself runs `rowtether hook` on merges and pushes."""

import sys
from pathlib import Path

import pytest
import yaml

from tests.merging.branches import edited
from tests.support import asset_writer as w
from tests.support.asset_games import ITEMS, SHOP, SHOP_ROW, file_of
from tests.support.projects import git

STALL = {file_of(SHOP): w.table(SHOP, SHOP_ROW, {"stall": {"Item": (ITEMS, "cap")}})}


def install(studio, name, *options):
    command = f"'{Path(sys.executable).as_posix()}' -m pytest_rowtether hook {' '.join(options)}"
    studio.write(f".git/hooks/{name}", f"#!/bin/sh\n{command}\n").chmod(0o755)


def test_pre_commit_is_told_of_every_stage():
    for hook in yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_bytes()):
        assert {"pre-commit", "pre-merge-commit", "pre-push"} <= set(hook["stages"])


def test_two_harmless_branches_cannot_merge_into_a_broken_handle(studio):
    studio.diverge(STALL, edited(cap=None))
    install(studio, "pre-merge-commit")
    done = studio.attempt("merge", "main", "-m", "Merge")
    assert (done.returncode, '"cap"' in done.stderr, studio.git("rev-parse", "HEAD")) == (1, True, studio.ours)


@pytest.mark.parametrize("hook", ["pre-merge-commit", "pre-commit"])
def test_a_loss_in_a_merge_that_has_no_message_yet_is_a_warning(studio, hook):
    studio.diverge(edited(axe={"Price": 6}), edited(bow={"Price": 70}))
    install(studio, hook)
    done = studio.attempt("merge", "-s", "ours", "main", "-m", "Merge", *["--no-commit"] * (hook == "pre-commit"))
    if hook == "pre-commit":
        done = studio.attempt("commit", "-m", "Merge")
    assert done.returncode == 0
    assert "Warning" in done.stderr
    assert f"Rowtether-Drop: DT_Items {studio.theirs[:10]}" in done.stderr


def test_a_push_is_judged_by_its_commits(studio, tmp_path):
    git(tmp_path, "init", "-q", "--bare", "remote")
    studio.git("remote", "add", "origin", tmp_path / "remote")
    studio.diverge(edited(axe={"Price": 6}), edited(bow={"Price": 70}))
    install(studio, "pre-push", "--push")
    assert studio.attempt("push", "origin", "main", "topic").returncode == 0
    studio.merge_as(edited(axe={"Price": 6}))
    for refspec in ("topic", "topic:other"):
        done = studio.attempt("push", "origin", refspec)
        assert (done.returncode, "Mara set Price to 70" in done.stdout) == (1, True)
    assert studio.attempt("push", "origin", ":topic").returncode == 0
