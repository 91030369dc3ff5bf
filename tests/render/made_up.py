"""Reports of real reviews, which tests then fill with whatever text or bulk they need."""

from dataclasses import replace
from pathlib import Path

from pytest_rowtether.comparison.baselines import open_baseline
from pytest_rowtether.comparison.compare import compare
from pytest_rowtether.comparison.gate import decide
from pytest_rowtether.results.comparison import (
    ChangedCell,
    Classification,
    ComparedGap,
    EmptiedField,
    Hint,
    Minded,
    ProfileChange,
    RemovedKey,
    TableChange,
    TestEvidence,
)
from pytest_rowtether.results.review import Gap
from pytest_rowtether.results.use import Origin, Use
from tests.support.projects import Game, column_rule, copy_writable, game_rule

ITEMS, LOOT = "Content/Items.csv", "Content/Loot.csv"
NO_RULES = {"rules": [], "gameRules": [], "builtins": {"row-names": "Off"}}
LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 9000\n"


def shop(root, **profile):
    """A clean project."""
    game = Game(root)
    game.write(ITEMS, '---,Price,Stats,Note\naxe,5,"(Damage=3,Weight=2)",Sharp\nbow,7,"(Damage=2,Weight=1)",Long\n')
    game.write(LOOT, "---,Item\nchest,axe\nbarrel,bow\n")
    rules = {
        "rules": [column_rule("/Game/Loot", "Item", "/Game/Items")],
        "gameRules": [game_rule("/Game/Items", "Price min 1", id="priced")],
    }
    game.profile(schemaVersion=2, tablePaths=["/Game/Items", "/Game/Loot"], **rules | profile)
    return game


def example(root):
    """A committed copy of the example project, which is clean."""
    game = Game(copy_writable(Path(__file__).parents[2] / "example_project", root))
    game.commit()
    return game


def against_head(game):
    workspace = game.workspace()
    return compare(open_baseline(workspace, "HEAD"), workspace)[0]


def renamed_axe(root):
    """A review and a comparison, after `axe` became `hatchet` and a stat of `bow` changed."""
    game = shop(root)
    game.commit()
    game.edit(ITEMS, "axe,", "hatchet,")
    game.edit(ITEMS, "Weight=1", "Weight=4")
    return game.review(), against_head(game)


def filled_with(text, review, comparison, copies=1):
    """A review, a comparison and a gate that have `text` wherever a user's text can be."""
    texts = [text, *(f"{text}{number}" for number in range(1, copies))]
    words = {"rule_id": text, "table_path": f"/Game/{text}", "field": text, "value": text, "file": text}
    failed = [replace(comparison.findings[0], **words, row=row, message=row) for row in texts]
    findings = [*failed, replace(failed[0], waiver=text, message=f'Item names "{text}", of {text}. {text}')]
    findings += [replace(finding, classification=kind) for kind in list(Classification)[1:] for finding in failed]
    review = replace(
        review,
        source=text,
        profile_file=text,
        notes=texts,
        project=text,
        findings=findings,
        gaps=[Gap("lfs-pointer", text, text, text)],
        rules=[replace(review.rules[0], id=name, note=text) for name in texts],
        tables=[replace(review.tables[0], table_path=f"/Game/{text}", unchecked_fields=texts, checked=True)],
        coverage=replace(review.coverage, text_candidates=texts, unselected_tables=texts),
    )
    used = {"target": f"/Game/{text}", "target_row": text, "origin": Origin.HANDLE, "broken": True}
    consumers = [
        Use(table_path=f"/Game/{text}", row=text, field=text, file=text, line=3, **used),
        Use(file=text, **used),
    ]
    table = TableChange(f"/Game/{text}", "moved", text, texts, texts, moved_from=text, added_fields=texts)
    table.changed_cells = [ChangedCell(row, text, {text: [1, text]}, {text: [row]}, 2) for row in texts]
    table.removed_keys = [RemovedKey(row, consumers, text, text, consumers) for row in texts]
    table.added_values = {f"{row}+": {text: row} for row in texts}
    table.rekeyed_fields, table.rekeyed_cells = [text], 2
    table.emptied_fields = [EmptiedField(text, 3)]
    comparison = replace(
        comparison,
        before=replace(review, rules=[*review.rules, replace(review.rules[0], id=f"{text}!")]),
        after=review,
        concerns=texts,
        notes=texts,
        findings=findings,
        baseline_profile_findings=[replace(finding) for finding in failed],
        gaps=[ComparedGap("lfs-pointer", text, text, text, minded=minded) for minded in (None, Minded.NEW)],
        looked_in=["2 tables"],
        profile_changed=True,
        tables=[table],
        hints=[Hint("outlier", f"/Game/{text}", texts, text, text, text, 2, {"requiredRows": text})],
        profile_changes=[ProfileChange(row, text, None) for row in texts],
    )
    return review, comparison, decide(review, comparison, [TestEvidence(text, 1, 1, 1, texts)])
