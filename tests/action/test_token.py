"""Where the token goes. That it is in no output is checked after every step, by `Workflow.finish`."""

import base64
import subprocess

import pytest

from tests.action.hub import BASIC, TOKEN
from tests.support.projects import git


@pytest.mark.parametrize("how", ["redirect", "page"])
def test_the_api_cannot_lead_it_to_another_origin(broken, hub, elsewhere, how):
    if how == "redirect":
        hub.fail("GET", "/comments", 307, headers={"Location": f"{elsewhere.url}/comments"})
    else:
        hub.fail("GET", "/comments", 200, b"[]", {"Link": f'<{elsewhere.url}/comments>; rel="next"'})
    assert "sent nowhere else" in broken.run().messages("warning")
    assert elsewhere.requests == []


def test_a_renamed_repository_is_followed(broken, hub):
    hub.fail("POST", "/repos/", 307, headers={"Location": f"{hub.url}/api/v3/repositories/1/issues/7/comments"})
    broken.run()
    assert "1 new Error" in hub.comment


def test_proxy_variables_are_honoured(broken, hub, elsewhere, monkeypatch):
    monkeypatch.setenv("http_proxy", elsewhere.url.replace("//", "//build:p%40ss@"))
    broken.run()
    assert (len(hub.comments), elsewhere.requests) == (1, [])
    monkeypatch.setenv("no_proxy", "unrelated.invalid")
    broken.run()
    assert elsewhere.requests[0].path.startswith(hub.url)
    assert elsewhere.requests[0].headers["Proxy-Authorization"] == "Basic " + base64.b64encode(b"build:p@ss").decode()


def fetch_from(server, flow):
    """The server has no repository, so the fetch fails once it has shown its headers."""
    git(flow.clone, "remote", "set-url", "origin", f"{server.url}/studio/game")
    assert flow.run(comment="never").code == 2
    return server.requests[0].headers.get_all("Authorization")


def test_git_gets_it_for_the_server_and_not_as_an_argument(broken, hub, monkeypatch):
    commands, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda command, **more: commands.append(command) or start(command, **more))
    assert fetch_from(hub, broken) == [BASIC]
    assert any("fetch" in command for command in commands)
    assert TOKEN not in str(commands)
    assert BASIC not in str(commands)


def test_git_does_not_get_it_for_another_remote(broken, elsewhere):
    assert fetch_from(elsewhere, broken) is None


def test_the_checkouts_own_credentials_are_not_doubled(broken, hub):
    git(broken.clone, "config", f"http.{hub.url}/.extraheader", "AUTHORIZATION: basic checkout")
    assert fetch_from(hub, broken) == ["basic checkout"]


def test_the_jobs_git_settings_are_kept(broken, game, monkeypatch):
    git(broken.clone, "remote", "set-url", "origin", "file:///mirrored")
    job = {"GIT_CONFIG_COUNT": "1", "GIT_CONFIG_KEY_0": f"url.{game.root.as_uri()}.insteadOf"}
    job["GIT_CONFIG_VALUE_0"] = "file:///mirrored"
    for name, value in job.items():
        monkeypatch.setenv(name, value)
    assert broken.run(job).code == 1
