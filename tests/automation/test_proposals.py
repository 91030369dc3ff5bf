"""From ProposeProfile to the saved file."""

import os

import pytest

from tests.automation.support import ITEMS, Client, files_of
from tests.support.projects import game_rule


def tighten(profile):
    profile["gameRules"][3]["checks"][1]["value"] = "20"
    profile["gameRules"][3]["message"] = "Lower it."
    profile["gameRules"].append(game_rule(ITEMS, "Price max 500", id="affordable"))


def test_a_person_shows_previews_and_applies_a_proposal(client, cli):
    root, file = client.game.root, client.game.root / "rowtether.yaml"
    text, proposal = file.read_text(encoding="utf-8"), client.propose(tighten, title="Tighten weapons")
    assert [each["proposalId"] for each in Client(client.game).data("GetConnection")["pendingProposals"]] == [proposal]
    assert "Tighten weapons" in cli("proposals", "list", root).out
    shown = cli("proposals", "show", proposal, root).out
    assert 'gameRules[weapons-deal-damage].checks[1].value\n  before  "50"\n  after   "20"\n' in shown
    assert 'gameRules[weapons-deal-damage].message\n  before  ""\n' in shown
    assert 'gameRules[affordable].checks[0].operator\n  before  (absent)\n  after   "max"\n' in shown
    previewed = cli("proposals", "preview", proposal, root, "--format", "json")
    assert (previewed.code, [each["row"] for each in previewed.json["findings"]]) == (1, ["heron_spear"])
    assert file.read_text(encoding="utf-8") == text

    assert cli("proposals", "apply", proposal, root).code == 0
    assert file.read_text(encoding="utf-8") == text.replace("value: 50}\n", "value: 20}\n    message: Lower it.\n") + (
        f"\n  - id: affordable\n    tablePath: {ITEMS}\n    conditions: []\n    checks:\n"
        "      - {field: Price, operator: max, value: '500'}\n"
    )
    assert cli("proposals", "list", root).out == "No proposals are waiting.\n"
    assert cli("proposals", "apply", proposal, root).code == 2


def test_a_stale_proposal_is_refused_when_queued_and_when_applied(client, cli):
    root, draft, proposal = client.game.root, client.draft(), client.propose()
    client.game.edit("rowtether.yaml", "value: 50}", "value: 51}")
    before = files_of(root)
    assert client.code("ProposeProfile", **draft) == "STALE_CONFIGURATION"
    assert cli("proposals", "show", proposal, root, "--format", "json").json["stale"]
    for command in ("preview", "apply"):
        refused = cli("proposals", command, proposal, root)
        assert (refused.code, "has changed since" in refused.err) == (2, True)
    assert files_of(root) == before
    assert cli("proposals", "apply", client.propose(), root).code == 0
    assert "value: 51}" in (root / "rowtether.yaml").read_text(encoding="utf-8")


def test_a_new_comment_makes_nothing_stale_and_is_kept(client, cli):
    proposal = client.propose()
    client.game.edit("rowtether.yaml", "schemaVersion: 2", "schemaVersion: 2 # ask first")
    assert cli("proposals", "apply", proposal, client.game.root).code == 0
    assert "# ask first" in client.game.workspace().document.text


def test_applying_creates_a_profile_if_there_is_none(client, cli):
    (client.game.root / "rowtether.yaml").unlink()
    assert not client.data("GetConfiguration")["hasSavedProfile"]
    first, second = (client.propose(lambda profile: profile.update(tablePaths=[ITEMS]), title=each) for each in "ab")
    assert cli("proposals", "apply", first, client.game.root).code == 0
    assert client.game.workspace().document.text == f"tablePaths:\n  - {ITEMS}\n"
    assert cli("proposals", "apply", second, client.game.root).code == 2


def test_a_read_only_profile_is_left_alone_and_the_proposal_waits(client, cli):
    root, proposal = client.game.root, client.propose()
    (root / "rowtether.yaml").chmod(0o444)
    before, refused = files_of(root), cli("proposals", "apply", proposal, root)
    assert (refused.code, "Check it out" in refused.err, files_of(root)) == (2, True, before)
    (root / "rowtether.yaml").chmod(0o644)
    assert cli("proposals", "apply", proposal, root).code == 0


def test_a_full_queue_discards_nothing(client, cli):
    waiting = [client.propose(title=f"Draft {number}") for number in range(8)]
    assert client.code("ProposeProfile", **client.draft()) == "PROPOSAL_QUEUE_FULL"
    assert client.propose(title="Draft 3") == waiting[3]
    assert {each["proposalId"] for each in client.data("GetConnection")["pendingProposals"]} == set(waiting)
    assert cli("proposals", "dismiss", waiting[0], client.game.root).code == 0
    client.propose()


def test_a_proposal_expires_after_30_minutes(client, cli, state):
    client.clock.now -= 1800
    proposal = client.propose()
    assert cli("proposals", "apply", proposal, client.game.root).code == 2
    client.clock.now += 1799
    assert len(client.data("GetConnection")["pendingProposals"]) == 1
    client.clock.now += 1
    fresh = client.propose(title="Again")
    assert [file.stem for file in state.rglob("*.json")] == [fresh]


def test_each_project_has_its_own_queue(client, game, cli):
    assert cli("proposals", "show", client.propose(), game.root).code == 2


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_proposals_are_private(client, state):
    client.propose()
    assert {path.stat().st_mode & 0o077 for path in state.rglob("*")} == {0}


@pytest.mark.parametrize("wrong", [{"title": ""}, {"title": " "}, {"title": "t" * 121}, {"summary": "s" * 2001}])
def test_title_and_summary_are_bounded(client, wrong):
    assert client.code("ProposeProfile", **client.draft() | wrong) == "INVALID_ARGUMENT"


def test_a_draft_must_change_something_and_fit_the_tables(client):
    assert client.code("ProposeProfile", **client.draft(lambda profile: None)) == "INVALID_ARGUMENT"
    misfit = client.draft(lambda profile: profile["gameRules"].append(game_rule(ITEMS, "Prise min 0")))
    assert client.code("ProposeProfile", **misfit) == "PROFILE_INVALID"
    huge = client.draft(lambda profile: profile.update(externalPaths=["x" * 2**20]))
    assert "1 MiB" in client.call("ProposeProfile", **huge)["error"]
    assert client.data("GetConnection")["pendingProposals"] == []


def test_an_assistants_text_cannot_act_on_the_terminal(client, cli):
    proposal = client.data("ProposeProfile", **client.draft(title="a\x1b[2J\nb"), summary="x\n::error::y")["proposalId"]
    lines = cli("proposals", "show", proposal, client.game.root).out.splitlines()
    assert lines[0].endswith(r"a\x1b[2J\nb")
    assert lines[1:3] == ["  > x", "  > ::error::y"]
