"""What is reviewed, and that a change cannot switch off its own check."""

import json
import shutil

import pytest

from tests.action.workflow import ITEMS, PROFILE, write_project
from tests.support.asset_writer import HANDLE, Struct, table

LABEL = "rowtether:accept-profile-change"


def break_and_loosen(game):
    game.edit(ITEMS, "bow,7", "bow,0")
    game.profile(**PROFILE | {"gameRules": []})


def test_a_hidden_error_needs_the_label(flow, game, hub):
    break_and_loosen(game)
    flow.open_pull(labels=["art"])
    step = flow.run()
    assert (step.code, step.outputs["verdict"]) == (3, "incomplete")
    assert LABEL in hub.comment
    hub.pulls[7]["labels"] = [{"name": LABEL}]  # The job is run again with its old payload.
    assert flow.run().code == 0
    assert flow.run(accept_label="other").code == 3


def test_a_label_in_the_payload_needs_no_token(flow, game, hub):
    break_and_loosen(game)
    flow.open_pull(labels=[LABEL])
    assert (flow.run(github_token="").code, hub.requests) == (0, [])


def test_the_label_does_not_excuse_an_error_that_still_shows(flow, game):
    break_and_loosen(game)
    game.edit(ITEMS, "axe,5\n", "")
    flow.open_pull(labels=[LABEL])
    assert flow.run().code == 1


def test_the_label_holds_in_the_merge_queue(flow, game, hub):
    break_and_loosen(game)
    flow.open_pull(labels=[LABEL])
    base = game.git("rev-parse", "main")
    group = {"base_sha": base, "head_sha": flow.sha, "head_ref": f"refs/heads/gh-readonly-queue/main/pr-7-{base}"}
    flow.trigger("merge_group", flow.sha, merge_group=group)
    assert flow.run().code == 0
    hub.fail("GET", "/pulls/7", 403)
    step = flow.run()
    assert step.code == 3
    assert "pull-requests: read" in step.messages("error")


def test_the_label_holds_on_the_push_that_merges(flow, game, hub):
    break_and_loosen(game)
    flow.open_pull(labels=[LABEL])
    before, merge = game.git("rev-parse", "main"), flow.sha
    game.git("merge", "-q", "--ff-only", merge)
    flow.trigger("push", game.commit(), before=before, ref="refs/heads/main", commits=[{"id": merge}])
    hub.pulls_of[merge] = [flow.pull]
    assert flow.run().code == 3
    assert flow.run(accept_profile_change="true").code == 0
    flow.pull["merged_at"] = "2026-05-01T10:00:00Z"
    assert flow.run().code == 0


@pytest.mark.parametrize("path", [".", "rowtether.json"])
def test_deleting_the_profile_is_not_green(flow, game, hub, path):
    (game.root / "rowtether.json").unlink()
    flow.open_pull()
    assert flow.run(path=path).code == 3
    assert "was deleted" in hub.comment
    assert flow.run(path=path, accept_profile_change="true").code == 0


def test_deleting_one_of_two_profiles_shows_what_it_hides(flow, game):
    game.write("shop.rowtether.json", json.dumps(PROFILE | {"gameRules": []}))
    game.commit()
    (game.root / "rowtether.json").unlink()
    game.edit(ITEMS, "bow,7", "bow,0")
    flow.open_pull()
    step = flow.run()
    assert step.code == 3
    assert "Error: priced" in [error.properties["title"] for error in step.annotations("error")]


@pytest.mark.parametrize(
    "moves",
    [
        {"rowtether.json": "Config/game.rowtether.yaml"},
        {n: f"Moved/{n}" for n in ("Content", "Game.uproject", "rowtether.json")},
    ],
    ids=["profile", "project"],
)
def test_a_move_is_no_deletion_and_keeps_old_errors_old(flow, game, moves):
    game.edit(ITEMS, "bow,7", "bow,0")
    game.commit()
    for old, new in moves.items():
        (game.root / new).parent.mkdir(exist_ok=True)
        game.git("mv", old, new)
    flow.open_pull()
    step = flow.run()
    assert (step.code, step.outputs["errors"]) == (0, "1")


def test_a_broken_profile_is_in_the_comment_and_on_its_line(flow, game, hub):
    game.edit("rowtether.json", '"min"', '"minn"')
    lines = (game.root / "rowtether.json").read_text().splitlines()
    flow.open_pull()
    step = flow.run()
    (error,) = step.annotations("error")
    assert (step.code, error.properties["file"]) == (2, "rowtether.json")
    assert "minn" in lines[int(error.properties["line"]) - 1]
    assert "minn" in hub.comment


def test_mending_a_broken_profile_is_green(flow, game):
    game.write("rowtether.json", "{")
    game.commit()
    game.profile(**PROFILE)
    flow.open_pull()
    assert flow.run().code == 0


def handle_table(row):
    return table("/Game/DT_Next", Struct("Row", {"Next": HANDLE}), {"a": {"Next": ("/Game/DT_Next", row)}, "b": {}})


@pytest.fixture
def monorepo(flow, game):
    shutil.rmtree(game.root / "Content")
    game.git("rm", "-q", "Game.uproject", "rowtether.json")
    for folder in ("Alpha/", "Beta/", "Gamma/"):
        write_project(game, folder)
    game.write("Bare/Bare.uproject", "{}")
    game.write("Bare/Content/DT_Next.uasset", handle_table("b"))
    game.write("Tools/Tools.uplugin", "{}")
    game.commit()
    return flow


def test_several_projects_share_one_comment(monorepo, game, hub):
    game.write("Alpha/rowtether.json", "{")
    game.edit(f"Beta/{ITEMS}", "bow,7", "bow,0")
    game.write("Bare/Content/DT_Next.uasset", handle_table("absent"))
    monorepo.open_pull()
    step = monorepo.run()
    assert step.code == 2
    assert "3 of 4 reviews did not pass" in hub.comment
    assert "**No change:** `Gamma/rowtether.json`" in hub.comment
    files = {error.properties["file"] for error in step.annotations("error")}
    assert files == {"Alpha/rowtether.json", f"Beta/{ITEMS}", "Bare/Content/DT_Next.uasset"}
    assert len(step.outputs["html-report"].splitlines()) == 3


def test_each_path_has_a_comment_of_its_own(monorepo, game, hub):
    game.edit(f"Beta/{ITEMS}", "bow,7", "bow,0")
    monorepo.open_pull()
    assert [monorepo.run(path=path).code for path in ("Alpha", "Beta", "./Beta/")] == [0, 1, 1]
    assert hub.writes == ["POST", "POST"]


def test_deleting_a_whole_project_is_not_green(monorepo, game):
    shutil.rmtree(game.root / "Beta")
    monorepo.open_pull()
    assert "Beta/rowtether.json was deleted" in monorepo.run().messages("error")
    step = monorepo.run(accept_profile_change="true")
    assert step.code == 0
    assert "accepted as such: `Beta/rowtether.json`" in step.summary
    assert monorepo.run(path="Beta", accept_profile_change="true").code == 3


def test_a_project_with_no_tables_is_not_green_by_itself(monorepo):
    monorepo.open_pull()
    assert [monorepo.run(path=path).code for path in (".", "Tools")] == [0, 3]
