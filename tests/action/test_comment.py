"""One comment, kept up to date, whatever GitHub answers."""

import time

import pytest

from action import api
from tests.action.hub import BOT, TOKEN
from tests.action.workflow import ITEMS


def push_a_fix(flow):
    flow.game.edit(ITEMS, "bow,7", "bow,8")
    flow.open_pull()


def test_it_is_edited_only_when_it_would_change(broken, hub):
    broken.run()
    broken.run()
    assert hub.writes == ["POST"]
    push_a_fix(broken)
    assert broken.run().code == 0
    assert hub.writes == ["POST", "PATCH"]
    assert "Nothing got worse" in hub.comment


@pytest.mark.parametrize(
    ("login", "graphql"), [(BOT, True), ("studio-app[bot]", True), ("lead", True), (BOT, False), ("lead", False)]
)
def test_it_is_found_among_pages_and_copies(broken, hub, login, graphql):
    hub.login = login
    broken.run()
    own = hub.comments.pop()["body"]
    hub.add_comment(own, "copier")
    hub.add_comment(own, "other[bot]")
    hub.add_comment(own, None)
    hub.add_comment(f"Quoting: {own}", login)
    for _ in range(210):
        del hub.add_comment("", "chatty")["body"]
    others = [dict(comment) for comment in hub.comments]
    hub.add_comment(own, login)
    hub.fail("POST", "/graphql", 403, times=not graphql)
    push_a_fix(broken)
    broken.run()
    assert hub.comments[:-1] == others
    assert "Nothing got worse" in hub.comments[-1]["body"]


@pytest.mark.parametrize("status", [403, 404])
def test_an_app_that_cannot_learn_its_name_keeps_one_comment(broken, hub, status):
    hub.login = "studio-app[bot]"
    hub.fail("POST", "/graphql", status, times=9)
    hub.fail("GET", "/user", status, times=9)
    broken.run()
    copied = hub.comment
    copy = hub.add_comment(copied, "copier")
    push_a_fix(broken)
    broken.run()
    assert (hub.writes, copy["body"]) == (["POST", "PATCH"], copied)
    assert "Nothing got worse" in hub.comment


def test_an_older_commit_does_not_overwrite_a_newer(broken, hub):
    old = broken.sha, broken.pull
    push_a_fix(broken)
    broken.run()
    broken.trigger("pull_request", old[0], pull_request=old[1])
    assert broken.run().code == 1
    assert hub.writes == ["POST"]


def test_keys_keep_comments_apart(broken, hub):
    for key in ("one", "two -->", "one"):
        broken.run(comment_key=key)
    assert hub.writes == ["POST", "POST"]


def test_a_quiet_pull_request_can_go_without(flow, game, hub):
    game.write("README.md", "No table here")
    flow.open_pull()
    flow.run(comment="changes")
    assert hub.writes == []
    push_a_fix(flow)
    flow.run(comment="never")
    assert hub.writes == []
    flow.run(comment="changes")
    flow.open_pull()  # The edit is taken back, and the comment must not go stale.
    flow.run(comment="changes")
    assert hub.writes == ["POST", "PATCH"]


@pytest.mark.parametrize(
    ("source", "author", "said"),
    [
        ("studio/game", "designer", "Give the job the permission"),
        ("fan/game", "fan", "pull_request_target"),
        ("studio/game", "dependabot[bot]", "Dependabot"),
    ],
)
@pytest.mark.parametrize(("price", "code"), [(8, 0), (0, 1)])
def test_a_refusal_never_changes_the_verdict(flow, game, hub, source, author, said, price, code):
    hub.read_only = True
    game.edit(ITEMS, "bow,7", f"bow,{price}")
    flow.open_pull(user={"login": author})
    flow.payload = flow.payload.replace("studio/game", source)
    step = flow.run()
    assert (step.code, flow.waits, hub.writes) == (code, [], ["POST"])
    assert said in step.messages("warning")
    assert "No comment was written" in step.summary


@pytest.mark.parametrize(
    ("status", "message", "headers", "wait"),
    [
        (403, "You have exceeded a secondary rate limit", {"retry-after": 7}, 7),
        (429, "Too many requests", {"retry-after": 3}, 3),
        (403, "You have exceeded a secondary rate limit", {}, 60),
        (429, "Too many requests", {}, 60),
    ],
)
def test_rate_limits_are_waited_out(broken, hub, status, message, headers, wait):
    hub.fail("POST", "/comments", status, {"message": message}, headers)
    assert (broken.run().code, broken.waits, len(hub.comments)) == (1, [wait], 1)


@pytest.mark.parametrize(("seconds", "comments"), [(90, 1), (3000, 0)])
def test_the_primary_limit_is_waited_out_only_if_it_ends_soon(broken, hub, seconds, comments):
    headers = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + seconds}
    hub.fail("GET", "/comments", 403, {"message": "API rate limit exceeded"}, headers)
    assert (broken.run().code, len(hub.comments), len(broken.waits)) == (1, comments, comments)


def test_the_total_wait_is_capped(broken, hub):
    hub.fail("GET", "/comments", 429, headers={"retry-after": 50})
    hub.fail("POST", "/comments", 429, headers={"retry-after": 50}, times=9)
    step = broken.run()
    assert (step.code, broken.waits) == (1, [50, 50])
    assert "rate limit" in step.messages("warning")


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize(("times", "comments"), [(2, 1), (99, 0)])
def test_server_errors(broken, hub, method, times, comments):
    hub.fail(method, "/comments", 502, b"<html>Bad gateway</html>", times=times)
    step = broken.run()
    assert (step.code, len(hub.comments), len(step.annotations("warning"))) == (1, comments, 1 - comments)


@pytest.mark.parametrize("status", [0, 504], ids=["timeout", "gateway"])
def test_a_post_that_landed_is_not_repeated(broken, hub, monkeypatch, status):
    monkeypatch.setattr(api, "TIMEOUT", 1)
    hub.fail("POST", "/comments", status, lands=True)
    step = broken.run()
    assert (hub.writes, step.outputs["comment-url"]) == (["POST"], hub.comments[0]["html_url"])


def test_a_comment_deleted_meanwhile_is_made_again(broken, hub):
    broken.run()
    push_a_fix(broken)
    hub.fail("PATCH", "/comments", 404)
    broken.on_wait = hub.comments.clear
    broken.run()
    assert "Nothing got worse" in hub.comment


@pytest.mark.parametrize(
    ("status", "body"), [(200, b"<html>Sign in</html>"), (200, {"id": 1}), (401, {"message": f"Bad token {TOKEN}"})]
)
def test_odd_answers_are_a_warning(broken, hub, status, body):
    hub.fail("GET", "/comments", status, body)
    step = broken.run()
    assert (step.code, len(step.annotations("warning")), hub.writes) == (1, 1, [])
