"""A review as a whole: status, coverage, limits, waivers and fingerprints."""

from types import ModuleType

import pytest

from pytest_rowtether import open_project
from pytest_rowtether.extensions import Check, load_extensions
from tests.support import asset_writer as w
from tests.support.projects import column_rule, game_rule

T, ITEMS = "/Game/T", "/Game/Items"
ROW = w.Struct("Row", {"Value": w.INT})
LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'a' * 64}\nsize 1234\n"
NO_BUILT_INS = dict.fromkeys(load_extensions().checks, "Off")


def rules_of(review):
    return {rule.id: rule for rule in review.rules}


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("T.uasset", LFS_POINTER, "git lfs pull"),
        ("T.uasset", w.table(T, ROW, {"a": {"Value": 1}})[:-30], "T is unavailable"),
        ("Other.csv", "---,Value\n", "there is no Content/T.uasset"),
        ("T.csv", "---,Value\na,1\nb,12x\n", "not a plain number"),
    ],
    ids=["lfs pointer", "truncated", "missing", "malformed cell"],
)
@pytest.mark.parametrize("builtins", [{}, NO_BUILT_INS], ids=["built-ins", "none"])
def test_what_cannot_be_read_is_named_and_never_green(game, cli, file, content, cause, builtins):
    game.write(f"Content/{file}", content)
    game.profile(tablePaths=[T], gameRules=[game_rule(T, "Value min 0")], builtins=builtins)
    code, out, err = cli("check", game.root)
    assert (code, err) == (3, "")
    assert cause in " ".join(out.split())


def test_an_unread_table_that_no_rule_names_still_makes_the_review_partial(game):
    game.write("Content/T.csv", "---,Value\na,1\n")
    game.profile(tablePaths=[T, ITEMS], gameRules=[game_rule(T, "Value min 0")], builtins=NO_BUILT_INS)
    review = game.review()
    assert (review.status, review.coverage.percent, review.exit_code) == ("Partial", 50, 3)


def test_coverage_is_the_mean_over_enabled_rules(game):
    game.write("Content/T.csv", "---,Value\na,1\nb,2\nc,3\nd,x\n")
    rules = [
        game_rule(T, "Value min 0"),
        game_rule(ITEMS, "Value min 0", id="blind"),
        game_rule(ITEMS, "A present", id="off", enabled=False),
    ]
    game.profile(gameRules=rules, builtins=NO_BUILT_INS)
    review = game.review()
    assert review.coverage.percent == 37.5
    assert rules_of(review)["off"].state == "NotApplicable"


def test_import_alone_checks_nothing(game, cli):
    game.write("Content/T.csv", "---,Value\na,1\n")
    game.profile(tablePaths=[T])
    code, out, _ = cli("check", game.root)
    assert code == 3
    assert "rowtether init" in out


def test_a_rule_on_a_table_with_no_rows_is_not_applicable(game):
    game.write("Content/T.uasset", w.table(T, ROW, {}))
    game.profile(gameRules=[game_rule(T, "Value min 0")])
    assert (game.review().rules[0].state, game.review().clean) == ("NotApplicable", False)


def test_max_records_caps_rows_but_not_destinations(game):
    game.write("Content/T.csv", "---,Item\na,Wood\nb,Tin\nc,Tin\n")
    game.write("Content/Items.csv", "---,Value\nOre,1\nWood,0\n")
    game.profile(
        tablePaths=[T, ITEMS],
        maxRecords=2,
        rules=[column_rule(T, "Item", ITEMS)],
        gameRules=[game_rule(ITEMS, "Value min 1")],
    )
    review = game.review()
    counts = [(rule.counts.pass_, rule.counts.fail, rule.counts.not_evaluable) for rule in review.rules[:2]]
    assert (counts, review.status, review.totals.errors) == ([(1, 1, 1), (0, 0, 2)], "Partial", 1)


def test_handles_are_found_at_any_depth_of_text_and_of_assets(game):
    reward = w.Struct("Reward", {"Item": w.HANDLE})
    row = w.Struct("Row", {"Rewards": w.Array(reward), "ByKind": w.Map(w.NAME, w.HANDLE)})
    values = {"Rewards": [{"Item": (ITEMS, "Ore")}, {"Item": (ITEMS, "Tin")}], "ByKind": {"k": ("None", "Ore")}}
    game.write("Content/T.uasset", w.table(T, row, {"a": values}))
    game.write(
        "Content/Items.csv",
        f'---,Deep,Prose\nOre,"(A=((B=(DataTable={T},RowName=gone)),(B=())))","(RowName=x,Count=2)"\n',
    )
    game.profile(tablePaths=[T, ITEMS])
    found = [(finding.row, finding.field, finding.value, finding.kind) for finding in game.review().findings]
    assert found == [
        ("a", "Rewards[1].Item", "Tin", "missing-row"),
        ("a", "ByKind[k]", "Ore", "no-table"),
        ("Ore", "Deep.A[0].B", "gone", "missing-row"),
    ]


@pytest.mark.parametrize("path", ["Link", "Link.RowName"])
def test_a_column_rule_takes_the_place_of_the_handles_check(game, path):
    game.write("Content/T.csv", '---,Link\na,"(RowName=a)"\n')
    game.profile(tablePaths=[T], rules=[column_rule(T, path, T)])
    assert [finding.rule_id for finding in game.review().findings] == ([f"ref:{T}:Link"] if path == "Link" else [])


def test_a_composites_row_is_reported_once_in_its_parent(game):
    row = w.Struct("Row", {"Link": w.HANDLE})
    game.write("Content/T.uasset", w.table(T, row, {"a": {"Link": (T, "gone")}}))
    game.write("Content/All.uasset", w.composite("/Game/All", row, [T]))
    assert [finding.table_path for finding in game.review().findings] == ["/Game/T.T"]


def test_maps_that_are_lfs_pointers_are_never_passed(game, cli):
    game.write("Content/T.csv", "---,Value\na,1\n")
    game.write("Content/Seen.umap", w.asset("/Game/Seen", {T: ["a"]}))
    game.write("Content/Unseen.umap", LFS_POINTER)
    game.profile(tablePaths=[T], gameRules=[game_rule(T, "Value min 0")])
    review = game.review()
    assert (review.clean, review.coverage.assets_not_scanned, rules_of(review)["asset-handles"].state) == (
        False,
        1,
        "NotEvaluable",
    )
    assert cli("gate", game.root).code == 3


@pytest.mark.parametrize(
    ("waiver", "waived", "note"),
    [
        ({"rule": "ru*", "table": "t", "row": "A", "field": "Values"}, True, ""),
        ({"table": "/Game/T.T", "field": "Values[0]", "expires": "2999-01-01"}, True, ""),
        ({"expires": "2001-01-01"}, False, "expired on 2001-01-01"),
        ({"row": "b"}, False, "matches no failure"),
    ],
)
def test_waivers(game, waiver, waived, note):
    game.write("Content/T.csv", "---,Values\na,(0)\nb,(x)\n")
    game.profile(gameRules=[game_rule(T, "Values min 1")], waivers=[{"reason": "Meant.", **waiver}])
    review = game.review()
    assert [finding.waiver for finding in review.findings] == ["Meant." if waived else None, None]
    assert review.exit_code == (3 if waived else 1)
    assert [note in each for each in review.notes] == ([True] if note else [])


@pytest.mark.parametrize(("row", "spelled"), [("İksir", "iksir"), ("Işık", "ışık"), ("ΟΔΟΣ", "οδος"), ("Épée", "ÉPÉE")])
@pytest.mark.parametrize("wildcard", ["", "*"])
def test_a_waiver_names_a_row_in_any_letter_case(game, row, spelled, wildcard):
    game.write("Content/T.csv", f"---,Value\n{row},0\n")
    game.profile(gameRules=[game_rule(T, "Value min 1")], waivers=[{"row": spelled + wildcard, "reason": "Meant."}])
    assert [finding.waiver for finding in game.review().findings] == ["Meant."]


def test_a_finding_keeps_its_id_when_rows_and_elements_move(game):
    game.profile(rules=[column_rule(T, "Links", T)])
    ids = []
    for rows in ('a,"(b,x,x,y)"\nb,\n', '"b",""\n"A","(""Y"",x,b,x)"\n'):
        game.write("Content/T.csv", "---,Links\n" + rows)
        ids.append({finding.id for finding in game.review().findings})
    assert ids[0] == ids[1]
    assert len(ids[0]) == 3


def test_fingerprints_follow_meaning_and_content(game):
    def fingerprints():
        review = game.review()
        return review.profile_fingerprint, review.input_fingerprint

    game.write("Content/T.csv", "---,Value\na,1\n")
    game.profile(gameRules=[game_rule(T, "Value min 0")])
    first = fingerprints()
    (game.root / "rowtether.json").unlink()
    game.write(
        "rowtether.yml",
        "gameRules:\n- {id: rule, tablePath: /Game/T, checks: [{field: Value, operator: min, value: 0}]}",
    )
    assert fingerprints() == first
    game.edit("rowtether.yml", "value: 0", "value: 1")
    game.edit("Content/T.csv", "a,1", "a,2")
    assert not set(fingerprints()) & set(first)


def test_a_known_cause_of_a_broken_reference_comes_before_a_guess(game):
    game.write("Content/Items.csv", "---,Needs\nIronworks,\nIronworking,(Ore,Wood)\n")
    game.write("Content/T.csv", f'---,Item,Link\nIronwork,Ironworking,"(DataTable={ITEMS},RowName=Ironwork)"\n')
    game.profile(tablePaths=[T, ITEMS], rules=[column_rule(T, "Item", ITEMS)])
    assert [finding.message.partition("Items. ")[2] for finding in game.review().findings[:2]] == [
        "The import drops that row, at Items.csv:3; repair it there.",
        "It is a row of T; pick that table, or correct the name.",
    ]


@pytest.mark.parametrize("content", [w.table("/Game/New", ROW, {}), "---,Value\na,1\n"], ids=["uasset", "csv"])
def test_a_table_that_the_profile_does_not_select_is_named(game, cli, content):
    game.write("Content/T.csv", "---,Value\na,1\n")
    game.profile(tablePaths=[T], gameRules=[game_rule(T, "Value min 0")])
    game.commit()
    game.write("Content/New." + ("csv" if isinstance(content, str) else "uasset"), content)
    assert "Tables that the profile does not select: New." in cli("gate", game.root).out
    comment = cli("compare", game.root, "--base", "HEAD", "--format", "markdown").out
    assert "The profile does not select 1 new table." in comment
    assert "New, and not reviewed: New" in comment


@pytest.mark.parametrize(
    "cell",
    [f'(DataTable="{T}" RowName="x")', f"(DataTable={T};RowName=x)", f"(RowName=x DataTable={T})", "x", "RowName=x"],
)
def test_a_malformed_handle_is_never_passed_over(game, cell):
    quoted = cell.replace('"', '""')
    game.write("Content/T.csv", f'---,Link\na,"(DataTable={T},RowName=a)"\nb,"{quoted}"\nc,None\n')
    game.profile(tablePaths=[T])
    assert [(f.rule_id, f.row, f.state) for f in game.review().findings] == [("handles", "b", "NotEvaluable")]


@pytest.mark.parametrize("rule", ["T.Next Row", f"ref:{T}:Next Row", f"ref:{T}.T:Next Row"])
def test_a_waiver_may_spell_a_rule_and_field_as_any_report_does(game, rule):
    game.write("Content/T.csv", "---,Next Row\na,gone\n")
    game.profile(
        rules=[column_rule(T, "Next Row", T)], waivers=[{"rule": rule, "field": "nextrow", "reason": "Meant."}]
    )
    assert game.review().clean


@pytest.mark.parametrize("taken", ["handles", "tags"])
def test_a_game_rule_may_take_the_id_of_any_check(game, taken):
    game.write("Content/T.csv", "---,Price\nfree,0\n")
    game.profile(gameRules=[game_rule(T, "Price min 1", id=taken)])
    review = game.review()
    assert [finding.rule_id for finding in review.findings] == [taken]
    assert f"builtin:{taken}" in rules_of(review)


@pytest.mark.parametrize("unknown", [[], ["a"], ["a", "b", "c", "d"]])
def test_adding_a_check_never_lifts_coverage(game, unknown):
    def judge(scope, table, outcome):
        for row in unknown:
            outcome.cannot_tell(row, "Who knows?")

    game.write("Content/T.csv", "---,Price\na,1\nb,x\nc,x\nd,x\n")
    game.profile(gameRules=[game_rule(T, "Price min 1")])
    checks = [Check(f"own-{number}", "Own", judge) for number in range(6)]
    plugins = [ModuleType(f"studio_{count}") for count in range(7)]
    for count, plugin in enumerate(plugins):
        plugin.rowtether_checks = lambda some=checks[:count]: some
    shares = [open_project(game.root, plugins=[plugin]).check().coverage.percent for plugin in plugins]
    assert shares == sorted(shares, reverse=True)
    assert (shares[-1] < shares[0]) == bool(unknown)
