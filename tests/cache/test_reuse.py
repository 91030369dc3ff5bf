"""What is not done again, and what always is."""

import gc
import weakref
from dataclasses import replace
from hashlib import md5

import pytest

from pytest_rowtether import open_project
from pytest_rowtether.cache import functions
from pytest_rowtether.extensions import Check, load_extensions
from pytest_rowtether.facts import sweep
from pytest_rowtether.files import patterns
from pytest_rowtether.project import loader, outlines
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.code.index import CodeIndex
from pytest_rowtether.project.sources import Source
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.run.reuse import store
from pytest_rowtether.run.tasks import Task
from pytest_rowtether.tables import summaries
from pytest_rowtether.tables.table import Table
from pytest_rowtether.tables.text.csv_reader import read_csv
from pytest_rowtether.unreal import assets
from pytest_rowtether.workspace import Workspace
from tests.cache.changing_game import VERSIONS
from tests.support import asset_writer as w
from tests.support.projects import game_rule

ROW = w.Struct("Row", {"Value": w.INT, "Next": w.HANDLE, "Title": w.TEXT})


@pytest.fixture(autouse=True)
def _worth_the_cache(monkeypatch):
    monkeypatch.delenv("ROWTETHER_NO_CACHE", raising=False)
    monkeypatch.setattr(loader, "_BYTES_WORTH_THE_CACHE", 0)


@pytest.fixture
def ran(monkeypatch):
    """The rule and the table of each task that has run."""
    tasks, fill = set(), Task.fill
    monkeypatch.setattr(
        Task, "fill", lambda task, *given: tasks.add((task.outcome.rule_id, task.table.name)) or fill(task, *given)
    )
    return tasks


def write_ring(game, edited=""):
    """Each table points at the next."""
    for name, following in zip("ABCD", "BCDA", strict=True):
        row = {"Value": int(name == edited), "Next": (f"/Game/{following}", "a"), "Title": ("Ring", name, "Ring")}
        game.write(f"Content/{name}.uasset", w.table(f"/Game/{name}", ROW, {"a": row}))
    return game


def test_an_edit_costs_its_table_and_the_checks_that_look_into_it(game, ran, monkeypatch):
    write_ring(game).review()
    ran.clear()
    parsed, read = [], assets.read_table
    monkeypatch.setattr(assets, "read_table", lambda *given: parsed.append(given[1]) or read(*given))
    assert (game.review().clean, ran, parsed) == (True, set(), [])
    write_ring(game, edited="B").review()
    assert ({task for task in ran if task[1] != "B"}, sorted(parsed)) == ({("handles", "A")}, ["/Game/A", "/Game/B"])


def test_text_that_has_not_changed_is_not_parsed_again(game, monkeypatch):
    game.write("Content/T.csv", "---,Value\na,1\nb,-1\n")
    game.profile(gameRules=[game_rule("/Game/T", "Value min 0")])
    first = game.review().findings
    monkeypatch.setattr(loader.Loader, "sheet", lambda *given: pytest.fail("It was parsed."))
    assert (game.review().findings, [finding.line for finding in first]) == (first, [3])


def test_names_are_followed_through_code_only_when_it_changes(game, monkeypatch):
    write_ring(game).write("Source/Game/Ids.h", 'const FName Start = "a";')
    game.write("Source/Game/A.cpp", 'void F() { LoadObject<UDataTable>(0, "/Game/A.A")->FindRow<FRow>(Start, ""); }')
    assert game.review().clean
    functions.recent.forget()  # as in a new process
    with monkeypatch.context() as patch:
        patch.setattr(CodeIndex, "facts", lambda *given: pytest.fail("Code was read."))
        assert write_ring(game, edited="B").review().clean
    game.edit("Source/Game/Ids.h", '"a"', '"b"')
    assert [(each.rule_id, each.value) for each in game.review().findings] == [("row-names", "b")]


def test_a_column_that_is_no_reference_is_not_decoded_again_to_guess_so(game, monkeypatch):
    row = w.Struct("Row", {"SoundId": w.NAME})
    game.write("Content/Items.uasset", w.table("/Game/Items", row, {"axe": {"SoundId": "chop"}}))
    first = game.review()
    monkeypatch.setattr(assets, "read_table", lambda *given: pytest.fail("It was parsed."))
    assert game.review().tables == first.tables


def test_git_is_asked_once_whether_it_ignores_the_tables_that_a_change_adds(game, monkeypatch):
    game.write(".gitignore", "Saved/")
    game.commit()
    asked, ignored = [], patterns.ignored
    monkeypatch.setattr(patterns, "ignored", lambda rules, paths: asked.append(paths) or ignored(rules, paths))
    comparison = open_project(write_ring(game).root).compare("HEAD")
    assert ([table.change for table in comparison.tables], list(map(len, asked))) == (["added"] * 4, [4])


def test_what_git_ignores_is_unknown_without_git_whatever_is_kept(game, monkeypatch):
    write_ring(game).write(".gitignore", "Saved/")
    (game.root / "Content/B.uasset").unlink()
    assert game.review().exit_code == 1
    monkeypatch.setenv("PATH", "")
    assert game.review().exit_code == 3


def test_a_few_chosen_tables_among_many_assets_are_not_parsed_again(game, monkeypatch):
    monkeypatch.setattr(loader, "_BYTES_WORTH_THE_CACHE", 10**9)
    monkeypatch.setattr(sweep, "_ASSETS_WORTH_THE_CACHE", 4)
    write_ring(game).profile(tablePaths=["/Game/A"])
    game.review()
    monkeypatch.setattr(assets, "read_table", lambda *given: pytest.fail("It was parsed."))
    assert game.review().clean


def test_both_sides_share_their_results_with_no_cache(game, ran, cli, monkeypatch):
    monkeypatch.setenv("ROWTETHER_NO_CACHE", "1")
    write_ring(game).commit()
    write_ring(game, edited="B")
    tables, fill = [], Task.fill
    monkeypatch.setattr(Task, "fill", lambda task, *given: tables.append(task.table.name) or fill(task, *given))
    assert cli("compare", game.root, "--base", "HEAD").code == 0
    once = tables.count("D")
    assert [tables.count(name) for name in "ABC"] == [once + 1, 2 * once, once]


def test_no_task_of_a_sound_game_runs_twice(game, ran):
    """It fails if a check comes to read something that `run/reuse/questions.py` lacks, which is safe, but slow."""
    for file, versions in VERSIONS.items():
        game.write(file, versions[0])
    game.review()
    assert len(ran) > 20
    ran.clear()
    game.review()
    assert ran == set()


def test_the_results_of_extensions_are_never_kept(game, ran):
    class Plugin:
        def rowtether_checks(self):
            return [Check("ours", "It is ours", lambda scope, table, outcome: None)]

        def rowtether_operators(self):
            return [replace(load_extensions().operators["min"], name="least")]

    write_ring(game).profile(gameRules=[game_rule("/Game/A", f"Value {name} 0", id=name) for name in ("min", "least")])
    for _ in range(2):
        ran.clear()
        Workspace.open(game.root, extensions=load_extensions(Plugin())).review()
    assert {rule for rule, _ in ran} == {"ours", "least"}


def test_nothing_outlives_its_project(game):
    def alive():
        gc.collect()
        return weakref.WeakSet(each for each in gc.get_objects() if isinstance(each, (Project, Scope, Table)))

    for file, versions in VERSIONS.items():
        game.write(file, versions[0])
    game.write("Content/Data/Spare.csv", "---,Price,Weight,Tag,Icon,Title\na,1,1,,,\n")
    game.write("rowtether.json", VERSIONS["rowtether.json"][0].replace("{", '{"tablePaths": ["/Game/**"], ', 1))
    game.commit()
    game.write("Content/Data/DT_Items.uasset", VERSIONS["Content/Data/DT_Items.uasset"][1])
    before = alive()
    assert open_project(game.root).compare("HEAD").exit_code == 1
    assert list(alive() - before) == []


@pytest.mark.parametrize("baseline", ["none", "revision", "opened"])
def test_the_gate_takes_no_table_or_result_from_the_cache(game, ran, monkeypatch, baseline):
    write_ring(game).commit()
    game.review()
    every_task, project, other = set(ran), open_project(game.root), open_project(game.root, revision="HEAD")
    assert (project.check().clean, other.check().clean) == (True, True)
    ran.clear()
    for module in (store, outlines, summaries):
        monkeypatch.setattr(module, "read_pages", lambda names: pytest.fail("The cache was read."))
    assert project.gate({"none": None, "revision": "HEAD", "opened": other}[baseline]).ready
    assert ran == every_task


def test_a_header_that_changes_what_a_nested_field_loads_makes_another_table(game, cli):
    """The field keeps its name and type, but its struct loses the base for which its redirect was written."""

    def declare(stats):
        structs = {"FBase": "", stats: "int32 Cost = 0", "FRow : public FTableRowBase": "FStats Stats"}
        declared = (
            f"USTRUCT()\nstruct {name} {{\nGENERATED_BODY()\n{member and f'UPROPERTY() {member};'}\n}};\n"
            for name, member in structs.items()
        )
        game.write("Source/Game/Row.h", "".join(declared))

    def fails(*command):
        return "costs-something" in cli(*command, game.root).out

    row = w.Struct("/Script/Game.Row", {"Stats": w.Struct("/Script/Game.Stats", {"Price": w.INT})})
    game.write("Content/T.uasset", w.table("/Game/T", row, {"a": {"Stats": {"Price": 5}}}))
    redirect = '+PropertyRedirects=(OldName="/Script/Game.Base.Price",NewName="Cost")'
    game.write("Config/DefaultEngine.ini", f"[CoreRedirects]\n{redirect}\n")
    game.profile(gameRules=[game_rule("/Game/T", "Stats.Cost min 1", id="costs-something")])
    declare("FStats : public FBase")
    game.commit()
    assert not fails("check")
    declare("FStats")
    assert (fails("check"), fails("compare", "--base", "HEAD")) == (True, True)


def test_a_preview_is_not_kept_if_an_extension_read_the_text_that_shows_its_defaults(game):
    class Plugin:
        def rowtether_table_formats(self):
            return {".txt": lambda data, hints: read_csv(data, hints)}

    text = b"---,Value\na,1\n"
    for name, source in ("Ours", "Ours.csv"), ("Theirs", "Theirs.txt"):
        game.write(f"Content/{source}", text)
        table = w.table(f"/Game/{name}", ROW, {"a": {"Value": 1}}, source=source, md5=md5(text).hexdigest())
        game.write(f"Content/{name}.uasset", table)
    project = Workspace.open(game.root, extensions=load_extensions(Plugin())).project()
    previews = [
        project.imported(f"/Game/{name}", Source("New.csv", b"---,Value\na,2\n")) for name in ("Ours", "Theirs")
    ]
    assert [bool(table.content_key) for table in previews] == [True, False]
