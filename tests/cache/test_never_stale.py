"""Whatever is done to a game, its report is the same with the cache as with nothing reused.

That would prove little if no edit could make a result stale. So each kind of input is also left out of the keys in
turn, and the same edits must then give a wrong report.
"""

import io
import json
import re
import time
from contextlib import contextmanager, redirect_stdout

import pytest

from pytest_rowtether.cache import functions
from pytest_rowtether.cache.keys import key_of
from pytest_rowtether.cli.main import main
from pytest_rowtether.facts import folder_page, sweep
from pytest_rowtether.files import folder, stamps
from pytest_rowtether.project import loader
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.run import tasks
from pytest_rowtether.run.reuse import questions, store, views
from pytest_rowtether.tables import fitted_table
from tests.cache.changing_game import ChangingGame
from tests.support.lfs_server import serving_lfs
from tests.support.repositories import needs_lfs

pytestmark = needs_lfs

SEED, STEPS = 1, 240
TICK_SECONDS = 0.02


def report(game, command):
    functions.recent.forget()  # as in a new process
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as output:
        code = main([*command, str(game.root), "--format", "json"])
        output.flush()
        text = output.buffer.getvalue().decode()
    return code, json.loads(re.sub(r'"runId": *"\w+"', '"runId": ""', text))


@contextmanager
def changing(root):
    """Everything is worth the cache here, and every commit has the same id in each run."""
    with pytest.MonkeyPatch.context() as patch, serving_lfs() as server:
        for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
            patch.setenv(name, "2020-01-01T00:00:00Z")
        patch.setenv("ROWTETHER_CACHE_DIR", str(root / "cache"))
        patch.delenv("ROWTETHER_NO_CACHE", raising=False)
        patch.setattr(sweep, "_ASSETS_WORTH_THE_CACHE", 1)
        patch.setattr(loader, "_BYTES_WORTH_THE_CACHE", 0)
        patch.setattr(stamps, "_FINE_TICK", int(TICK_SECONDS * 1e9))
        yield ChangingGame(root / "game", server, SEED)


def steps(game):
    for _ in range(STEPS):
        deed, command = game.step()
        time.sleep(TICK_SECONDS)
        yield deed, command


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """For each step: what was done, the report with nothing reused, and the report with the cache."""
    found = []
    with changing(tmp_path_factory.mktemp("steps")) as game:
        for deed, command in steps(game):
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("ROWTETHER_NO_CACHE", "1")
                patch.setattr(tasks, "Store", lambda *given: None)
                afresh = report(game, command)
            found.append((deed, afresh, report(game, command)))
    return found


def test_the_cache_changes_no_report(reports):
    for number, (deed, afresh, cached) in enumerate(reports):
        assert cached == afresh, f"step {number}: {deed}"
    assert {code for _, (code, _), _ in reports} == {0, 1, 3}


def without_answers(patch, *start):
    """The answers to some questions are given, and all pass for the same."""
    answer = questions.Answers.to

    def alike(answers, question):
        found = answer(answers, question)
        if question[: len(start)] == start:
            found = answers.known[question] = found._replace(digest="")
        return found

    patch.setattr(questions.Answers, "to", alike)


def without_part(patch, module, is_left_out):
    patch.setattr(module, "key_of", lambda *parts: key_of(*(part for part in parts if not is_left_out(part))))


def without_what_is_no_question(patch):
    note = views._ScopeView._note
    patch.setattr(views._ScopeView, "_note", lambda view, asked, digest: digest is None or note(view, asked, digest))


def without_the_form_of_a_file(patch):
    whole = folder.Folder.blob_stamps
    patch.setattr(folder.Folder, "blob_stamps", lambda *given: [each and each.split()[0] for each in whole(*given)])


def without_stamps(patch):
    patch.setattr(sweep, "shelve", lambda packages, _: folder_page.shelve(packages, ["same"] * len(packages)))


def is_digest(part):
    return isinstance(part, str) and bool(re.fullmatch("[0-9a-f]{32}", part))


OMISSIONS = {
    "a table's bytes": lambda patch: without_part(patch, loader, is_digest),
    "Blueprint types": lambda patch: without_part(patch, loader, lambda part: isinstance(part, dict)),
    "Core Redirects": lambda patch: patch.setattr(loader.Loader, "_key_of", lambda *given: ""),
    "headers": lambda patch: without_part(patch, fitted_table, lambda part: not is_digest(part)),
    "the profile": lambda patch: without_part(patch, store, lambda part: isinstance(part, str)),
    "other tables": lambda patch: without_answers(patch, "project.table"),
    "the rows of all tables": lambda patch: without_answers(patch, "rules.remedies._first_home"),
    "redirectors": lambda patch: without_answers(patch, "project.resolve"),
    "sources": lambda patch: without_answers(patch, "project.source_behind"),
    "code": lambda patch: without_answers(patch, "project.inventory.texts", Part.CODE),
    "config": lambda patch: without_answers(patch, "project.inventory.texts", Part.CONFIG),
    "which assets there are": lambda patch: without_answers(patch, "project.survey"),
    "what another task read": lambda patch: patch.setattr(views.Notes, "borrowed", lambda *given: {}),
    ".gitignore, and all else that is no question": without_what_is_no_question,
    "the bytes of code": lambda patch: patch.setattr(functions, "xxh3_128_hexdigest", lambda data: ""),
    "a Blueprint's bytes": without_stamps,
    "whether an LFS object is pulled": without_the_form_of_a_file,
}


@pytest.mark.parametrize("omission", OMISSIONS)
def test_leaving_an_input_out_of_the_keys_changes_a_report(reports, omission, tmp_path, monkeypatch):
    OMISSIONS[omission](monkeypatch)
    with changing(tmp_path) as game:
        pairs = zip(steps(game), reports, strict=True)
        assert any(report(game, command) != afresh for (_, command), (_, afresh, _) in pairs)
