"""History is fetched only for a change that holds a merge of someone's own."""

import pytest

from tests.action.workflow import ITEMS
from tests.support.projects import git


def is_shallow(flow):
    return git(flow.clone, "rev-parse", "--is-shallow-repository") == "true"


@pytest.fixture
def topic(flow, game):
    """A branch of three commits, which main has since left behind. The first commit of all is `flow.oldest`."""
    flow.oldest = game.git("rev-parse", "HEAD")
    for _ in range(5):
        game.commit()
    game.git("checkout", "-q", "-b", "topic")
    for number in range(3):
        game.write("Notes.txt", str(number))
        game.commit()
    game.git("checkout", "-q", "main")
    game.edit(ITEMS, "bow,7", "bow,70")
    game.commit()
    game.git("checkout", "-q", "topic")


def drop_mains_edit(game):
    game.git("merge", "-q", "-s", "ours", "main", "-m", "Merge")
    game.commit()


@pytest.mark.parametrize("event", ["pull_request", "merge_group"])
@pytest.mark.parametrize("holds_merge", [False, True])
def test_a_pull_request(flow, game, topic, event, holds_merge):
    if holds_merge:
        drop_mains_edit(game)
    flow.open_pull()
    if event == "merge_group":
        flow.trigger(event, flow.sha, merge_group={"head_sha": flow.sha, "base_ref": "refs/heads/main"})
    step = flow.run()
    assert (step.code, "set Price to 70" in step.summary) == (holds_merge, holds_merge)
    assert "Merges were not checked" not in step.summary
    assert (flow.oldest in git(flow.clone, "cat-file", "--batch-all-objects", "--batch-check")) == holds_merge


@pytest.mark.parametrize("holds_merge", [False, True])
def test_a_push(flow, game, topic, holds_merge):
    before = game.git("rev-parse", "HEAD~2")
    if holds_merge:
        drop_mains_edit(game)
    flow.trigger("push", game.commit(), before=before)
    step = flow.run()
    assert (step.code, is_shallow(flow)) == (holds_merge, not holds_merge)
    assert "Merges were not checked" not in step.summary


@pytest.mark.parametrize("holds_merge", [False, True])
def test_the_push_of_githubs_own_merge(flow, game, topic, monkeypatch, holds_merge):
    if holds_merge:
        drop_mains_edit(game)
    game.git("checkout", "-q", "main")
    before = game.git("rev-parse", "HEAD")
    monkeypatch.setenv("GIT_COMMITTER_EMAIL", "noreply@github.com")
    game.git("merge", "-q", "--no-ff", "topic", "-m", "Merge pull request #7 from studio/topic")
    flow.trigger("push", game.git("rev-parse", "HEAD"), before=before)
    assert (flow.run().code, is_shallow(flow)) == (holds_merge, not holds_merge)
