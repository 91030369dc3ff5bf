"""The hints that need more than the two versions of a table: its history, and the enum that its rows mirror."""

import pytest

from tests.support import asset_writer as w
from tests.support.repositories import clone

FIELDS = {"Speed": w.INT}
OLD = {"Archer": {"Speed": 3}, "Knight": {"Speed": 4}, "Mage": {"Speed": 5}}
ANAS = OLD | {"Knight": {"Speed": 6}, "Pike": {"Speed": 7}}


def commit_as(game, author, rows):
    game.save(FIELDS, rows)
    game.git("add", "-A")
    game.git("commit", "-qm", "Edit", f"--author={author} <{author}@example.invalid>")


def hints_after_ana(game, author, rows):
    game.save(FIELDS, OLD)
    game.commit()
    commit_as(game, "Ana", ANAS)
    commit_as(game, author, rows)
    return game.compare(base="HEAD~1").json["hints"]


def test_a_stale_copy_undoes_another_authors_edit(units):
    [hint] = hints_after_ana(units, "Bo", OLD | {"Mage": {"Speed": 8}})
    assert (hint["kind"], hint["rows"]) == ("undone-edit", ["Knight", "Pike"])
    assert '"Ana"' in hint["message"]
    assert units.git("rev-parse", "HEAD~1")[:10] in hint["message"]


@pytest.mark.parametrize(
    ("author", "rows"),
    [("Ana", OLD), ("Bo", ANAS | {"Knight": {"Speed": 4}}), ("Bo", OLD | {"Knight": {"Speed": 9}})],
    ids=["her own edit", "a part of it", "a new value"],
)
def test_taking_an_edit_back_knowingly(text, author, rows):
    assert hints_after_ana(text, author, rows) == []


@pytest.mark.parametrize(("user", "wanted"), [("Bo", ["undone-edit"]), ("Ana", [])])
def test_what_is_not_committed_is_by_the_user(text, monkeypatch, user, wanted):
    hints_after_ana(text, "Bo", OLD)
    text.git("reset", "-q", "HEAD~1")
    monkeypatch.setenv("GIT_AUTHOR_NAME", user)
    monkeypatch.setenv("GIT_AUTHOR_EMAIL", f"{user}@example.invalid")
    assert [hint["kind"] for hint in text.compare().json["hints"]] == wanted


def test_a_shallow_clone_has_no_history_to_go_by(text, cli, tmp_path):
    assert hints_after_ana(text, "Bo", OLD)
    clone(text, tmp_path / "clone", "--depth=2")
    ran = cli("compare", tmp_path / "clone", "--base", "HEAD~1", "--format", "json")
    assert (ran.code, ran.json["hints"]) == (0, [])


def declare(game, language, entries):
    if language == "C++":
        game.write("Source/Game/Unit.h", f"UENUM(BlueprintType)\nenum class EUnit : uint8 {{ {', '.join(entries)} }};")
        return "EUnit"
    game.write("Content/EUnit.uasset", w.blueprint_enum(w.Enum("/Game/EUnit", entries)))
    return "/Game/EUnit"


@pytest.mark.parametrize("language", ["C++", "Blueprint"])
def test_a_new_entry_with_no_row(assets, language):
    declare(assets, language, list(OLD))
    assets.save(FIELDS, OLD)
    assets.commit()
    enum = declare(assets, language, [*OLD, "Pike"])
    [hint] = assets.compare().json["hints"]
    assert hint["message"] == "EUnit gains Pike, with no row here. 3 of its 3 other entries have one."
    assert (hint["rows"], hint["rule"]["requiredRows"]) == (["Pike"], enum)
    assert "Pike" in assets.compare("--format", "markdown").out
    assets.save(FIELDS, ANAS)
    assert assets.compare().json["hints"] == []


@pytest.mark.parametrize(
    ("before", "added"),
    [([*OLD, "Ship", "Tower"], "Pike"), (list(OLD), "Count"), (list(OLD), "Invalid")],
    ids=["the rows do not mirror it", "it counts the others", "it stands for no thing"],
)
def test_a_new_entry_that_needs_no_row(assets, before, added):
    declare(assets, "C++", before)
    assets.save(FIELDS, OLD)
    assets.commit()
    declare(assets, "C++", [*before, added])
    assert assets.compare().json["hints"] == []
