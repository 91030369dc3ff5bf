"""Whatever is done to a game, its report is the same with the cache as with nothing reused.

That would prove little if no edit could make a result stale. So each kind of input is also left out of the keys in
turn, and the same edits must then give a wrong report.
"""

import io
import json
import re
import time
from contextlib import redirect_stdout

import pytest

from pytest_rowtether.cache import functions
from pytest_rowtether.cache.keys import key_of
from pytest_rowtether.cli.main import main
from pytest_rowtether.facts import folder_page, sweep
from pytest_rowtether.files import folder, stamps
from pytest_rowtether.project import loader
from pytest_rowtether.project.code.index import CodeIndex
from pytest_rowtether.project.inventory import Part
from pytest_rowtether.run import tasks
from pytest_rowtether.run.reuse import questions, store, views
from pytest_rowtether.tables import fitted_table
from tests.cache.changing_game import WORK, ChangingGame
from tests.support.lfs_server import serving_lfs
from tests.support.repositories import needs_lfs

pytestmark = needs_lfs

STEPS = 30
TICK_SECONDS = 0.02


def report(game, command):
    functions.recent.forget()  # as in a new process
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as output:
        code = main([*command, str(game.root), "--format", "json"])
        output.flush()
        text = output.buffer.getvalue().decode()
    return code, json.loads(re.sub(r'"runId": *"\w+"', '"runId": ""', text))


@pytest.fixture
def first_stale_step(tmp_path, monkeypatch):
    """Does some work on a game, and gives the first step after which the cache changes the report, if there is one."""
    monkeypatch.delenv("ROWTETHER_NO_CACHE", raising=False)
    monkeypatch.setattr(sweep, "_ASSETS_WORTH_THE_CACHE", 1)
    monkeypatch.setattr(loader, "_BYTES_WORTH_THE_CACHE", 0)
    monkeypatch.setattr(stamps, "_FINE_TICK", int(TICK_SECONDS * 1e9))

    def run(work, omit=lambda patch: None):
        game = ChangingGame(tmp_path / "game", server, work)
        for number in range(STEPS):
            deed, command = game.step() if number else ("nothing", ["check"])
            time.sleep(TICK_SECONDS)
            with monkeypatch.context() as patch:
                patch.setenv("ROWTETHER_NO_CACHE", "1")
                patch.setattr(tasks, "Store", lambda *given: None)
                afresh = report(game, command)
            with monkeypatch.context() as patch:
                omit(patch)
                try:
                    assert report(game, command) == afresh
                except (AssertionError, KeyError) as error:  # A stale outline names fields that are gone.
                    return number, deed, command, error
        return None

    with serving_lfs() as server:
        yield run


@pytest.mark.parametrize("work", WORK)
def test_the_cache_changes_no_report(first_stale_step, work):
    assert first_stale_step(work) is None


def without_answers(patch, *start):
    """The answers to some questions are given, and all pass for the same."""
    digest = questions.Answers.digest

    def alike(answers, question):
        return digest(answers, question) if question[: len(start)] != start else answers.to(question) and ""

    patch.setattr(questions.Answers, "digest", alike)


def without_part(patch, module, is_left_out):
    patch.setattr(module, "key_of", lambda *parts: key_of(*(part for part in parts if not is_left_out(part))))


def without_what_is_no_question(patch):
    note = views._ScopeView._note
    patch.setattr(views._ScopeView, "_note", lambda view, asked: asked is views._UNKNOWN or note(view, asked))


def without_what_other_tasks_read(patch):
    patch.setattr(views._ScopeView, "take_on", lambda view, notes: None)


def without_the_form_of_a_file(patch):
    whole = folder.Folder.blob_stamps
    patch.setattr(folder.Folder, "blob_stamps", lambda *given: [each and each.split()[0] for each in whole(*given)])


def without_stamps(patch):
    for name in ("_key_of_whole", "_keys_of_files"):
        key = getattr(folder_page, name)
        patch.setattr(folder_page, name, lambda names, _, key=key: key(names, ["same"] * len(names)))


def is_digest(part):
    return isinstance(part, str) and bool(re.fullmatch("[0-9a-f]{32}", part))


def without_the_bytes_of_tables(patch):
    def key(*parts):
        return key_of(*(part for part in parts if not (is_digest(part) and str(parts[0]).startswith("/"))))

    patch.setattr(loader, "key_of", key)


def without_the_bytes_of_code(patch):
    patch.setattr(functions, "xxh3_128_hexdigest", lambda data: str(b"USTRUCT" in data))  # which tells the files apart


OMISSIONS = {
    "a table's bytes": ("rows", without_the_bytes_of_tables),
    "Blueprint types": ("structs", lambda patch: without_part(patch, loader, lambda part: isinstance(part, dict))),
    "Core Redirects": ("structs", lambda patch: patch.setattr(loader.Loader, "_key_of", lambda *given: "")),
    "headers": ("structs", lambda patch: without_part(patch, fitted_table, lambda part: not is_digest(part))),
    "the bytes of code": ("structs", without_the_bytes_of_code),
    "the code that names are followed through": ("tags", lambda patch: patch.setattr(CodeIndex, "content_key", "")),
    "the profile": ("rules", lambda patch: without_part(patch, store, lambda part: isinstance(part, str))),
    "other tables": ("rows in use", lambda patch: without_answers(patch, "project.table")),
    "the rows of all tables": ("rows", lambda patch: without_answers(patch, "rules.remedies._first_home")),
    "redirectors": ("moves", lambda patch: without_answers(patch, "project.resolve")),
    "sources": ("imports", lambda patch: without_answers(patch, "project.source_behind")),
    "code": ("tags", lambda patch: without_answers(patch, "project.inventory.texts", Part.CODE)),
    "config": ("tags", lambda patch: without_answers(patch, "project.inventory.texts", Part.CONFIG)),
    "which assets there are": ("art", lambda patch: without_answers(patch, "project.survey")),
    ".gitignore, which is no question": ("art", without_what_is_no_question),
    "what another task read": ("rows in use", without_what_other_tasks_read),
    "a Blueprint's bytes": ("rows in use", without_stamps),
    "whether an LFS object is pulled": ("large files", without_the_form_of_a_file),
}


@pytest.mark.parametrize("omission", OMISSIONS)
def test_leaving_an_input_out_of_the_keys_changes_a_report(first_stale_step, omission):
    stale = first_stale_step(*OMISSIONS[omission])
    assert stale is not None
    assert stale[0] > 0, "The first run had nothing to reuse, so the omission itself is at fault."
