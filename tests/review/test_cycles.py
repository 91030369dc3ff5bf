"""`noCycle` across tables."""

import random

import pytest

from pytest_rowtether.operators import cycle_search
from tests.support.projects import column_rule, game_rule


def test_a_chain_that_ends_in_a_reference_which_cannot_be_read_is_unknown(game, states):
    game.write("Content/T.csv", '---,Next\nfar,near\nnear,torn\ntorn,"(""far"\nend,\nfine,end\n')
    rules = [column_rule("/Game/T", "Next", "/Game/T", nullable=True)]
    assert states(game_rule("/Game/T", "Next noCycle"), rules) == "???PP"
    assert [finding.kind for finding in states.findings] == ["chain", "chain", "unreadable"]


def test_a_chain_into_a_table_that_cannot_be_read_is_unknown(game, states):
    game.write("Content/T.csv", "---,Next\na,u\nb,v\n")
    game.write("Content/U.csv", "---,Next\nu,w\nv,\n")
    rules = [column_rule("/Game/T", "Next", "/Game/U"), column_rule("/Game/U", "Next", "/Game/W", nullable=True)]
    assert states(game_rule("/Game/T", "Next noCycle"), rules) == "?P"


@pytest.mark.parametrize("seed", range(30))
def test_one_graph_for_many_tables_answers_as_a_graph_for_each_does(game, monkeypatch, seed):
    chance, tables = random.Random(seed), [f"/Game/T{index}" for index in range(5)]
    names = ["a", "b", "c", "", *(['"(""a"'] if seed % 2 else [])]
    rules = []
    for table in tables:
        rows = "".join(f"{row},{chance.choice(names)},{chance.choice(names)}\n" for row in "abc")
        game.write(f"Content/{table[6:]}.csv", f"---,Next,Other\n{rows}")
        fields = ["Next", "Other"][: chance.randint(1, 2)]
        rules += [column_rule(table, field, chance.choice(tables), nullable=True) for field in fields]
    game.profile(rules=rules, gameRules=[game_rule(table, "Next noCycle", id=table) for table in tables])
    apart = game.review().findings
    monkeypatch.setattr(cycle_search, "_TABLES_WORTH_SHARING", 0)
    assert game.review().findings == apart


def test_a_ring_of_many_tables_is_walked_once(game, monkeypatch):
    tables, walks, edges = [f"/Game/T{index}" for index in range(30)], [], cycle_search._edges
    for table in tables:
        game.write(f"Content/{table[6:]}.csv", "---,Next\nring,ring\nend,\n")
    rules = [column_rule(table, "Next", tables[at - 1], nullable=True) for at, table in enumerate(tables)]
    game.profile(rules=rules, gameRules=[game_rule(table, "Next noCycle", id=table) for table in tables])
    monkeypatch.setattr(cycle_search, "_edges", lambda *given: walks.append(given) or edges(*given))
    assert [finding.row for finding in game.review().findings] == ["ring"] * 30
    assert len(walks) == 60
