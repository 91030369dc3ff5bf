"""Each limit in docs/formats.md, tried in a process whose memory and processor time are capped."""

import json
import struct
import subprocess
import sys

import pytest

from pytest_rowtether import limits
from tests.support.asset_writer import INT, Array, Raw, Struct, table
from tests.support.projects import column_rule, game_rule

pytest.importorskip("resource")

ITEMS = "/Game/Items"
CAPPED = """
import resource, runpy, sys
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
if sys.platform == "linux":  # Elsewhere this cap is refused or ignored.
    resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
runpy.run_module("pytest_rowtether", run_name="__main__")
"""


def check(game):
    command = [sys.executable, "-c", CAPPED, "check", game.root, "--format", "json"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=False)
    assert "Traceback" not in done.stderr
    return done


def report(game, *checks, code, **profile):
    game.profile(tablePaths=[ITEMS], gameRules=[game_rule(ITEMS, *checks)], **profile)
    done = check(game)
    assert done.returncode == code, done.stderr
    return json.loads(done.stdout)


def refusal(game, check="F present"):
    """What the rule says when it cannot be evaluated."""
    [finding] = [finding for finding in report(game, check, code=3)["findings"] if finding["ruleId"] == "rule"]
    assert finding["state"] == "NotEvaluable"
    return finding["message"]


def counts(result):
    [rule] = [rule for rule in result["rules"] if rule["id"] == "rule"]
    return rule["counts"]["pass"], rule["counts"]["fail"], rule["counts"]["notEvaluable"]


@pytest.mark.parametrize("suffix", [".csv", ".uasset"])
def test_a_file_over_the_limit_is_not_read(game, suffix):
    with game.write(f"Content/Items{suffix}", "Name,F\n").open("r+b") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert "1 GiB" in refusal(game)


@pytest.mark.parametrize(("suffix", "text"), [(".csv", "Name,F\na,%s\n"), (".json", '[{"Name":"a","F":"%s"}]')])
def test_a_cell_over_the_limit(game, suffix, text):
    game.write(f"Content/Items{suffix}", text % ("x" * (limits.CELL_BYTES + 1)))
    assert "16 MiB" in refusal(game)


def test_a_cell_at_the_limit_is_read(game):
    game.write("Content/Items.csv", "Name,F\na," + "x" * limits.CELL_BYTES)
    assert counts(report(game, "F present", code=0)) == (1, 0, 0)


@pytest.mark.parametrize(
    ("suffix", "depth"), [(".csv", 65), (".csv", 1_000_000), (".json", 65), (".json", 800), (".json", 1_000_000)]
)
def test_nesting_over_the_limit(game, suffix, depth):
    text = (
        f"Name,F\na,{'(' * depth}1{')' * depth}"
        if suffix == ".csv"
        else f'[{{"Name":"a","F":{"[" * depth}1{"]" * depth}}}]'
    )
    game.write(f"Content/Items{suffix}", text)
    assert "nested more than 64 deep" in refusal(game, "F countMin 1")


def test_nesting_at_the_limit_is_read(game):
    game.write("Content/Items.csv", f"Name,F\na,{'(' * 64}1{')' * 64}")
    assert counts(report(game, "F countMin 1", code=0)) == (1, 0, 0)


def wide(columns):
    return "Name,F" + "".join(f",F{index}" for index in range(columns - 1)) + "\na" + ",1" * columns + "\n"


def test_columns_at_and_over_the_limit(game):
    game.write("Content/Items.csv", wide(limits.COLUMNS))
    assert counts(report(game, "F present", code=0)) == (1, 0, 0)
    game.write("Content/Items.csv", wide(limits.COLUMNS + 1))
    assert "4,096 columns" in refusal(game)


def test_json_members_over_the_limit(game):
    game.write("Content/Items.json", json.dumps([{"Name": f"r{index}", f"F{index}": 1} for index in range(50_000)]))
    assert "4,096 columns" in refusal(game)


def test_blank_lines_under_a_wide_header_do_not_fill_memory(game):
    game.write("Content/Items.csv", wide(limits.COLUMNS) + "\n" * 1_000_000)
    assert "far shorter" in refusal(game)


def test_a_count_larger_than_the_bytes_left(game):
    rows = {"a": {"F": Raw(struct.pack("<i", 2**31 - 1))}}
    game.write("Content/Items.uasset", table(ITEMS, Struct("Item", {"F": Array(INT)}), rows))
    assert "cannot be read" in refusal(game)


ALIASES = "a0: &a0 [[], []]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(30))
NEGATIONS = json.dumps({"gameRules": [game_rule(ITEMS, {"not": 0})]}).replace('{"not": 0}', "%s{}%s")
PROFILES = {
    "size": ("json", '{"tablePaths": []}' + " " * limits.PROFILE_BYTES, "1 MiB"),
    "aliases": ("yaml", ALIASES, "expand to more than the limit of 1 MiB"),
    "an alias of itself": ("yaml", "a: &a [*a]", "nested more than 64"),
    "nested YAML": ("yaml", "[" * 500_000, "nested more than 64"),
    "nested JSON": ("json", "[" * 500_000, "nested more than 64"),
    "nested groups": ("json", NEGATIONS % ('{"not":' * 65, "}" * 65), "nested more than 64"),
    "groups past pydantic's depth": ("json", NEGATIONS % ('{"not":' * 400, "}" * 400), "nested more than 64"),
}


@pytest.mark.parametrize("name", PROFILES)
def test_a_profile_over_a_limit(game, name):
    suffix, text, words = PROFILES[name]
    game.write(f"rowtether.{suffix}", text)
    done = check(game)
    assert done.returncode == 2
    assert words in done.stderr


def test_a_chain_of_a_million_references_is_not_nesting(game):
    """It leads into a cycle of two rows."""
    last = 999_999
    chain = "".join(f"r{index},r{index + 1}\n" for index in range(last))
    game.write("Content/Items.csv", f"Name,Next\n{chain}r{last},r{last - 1}\n")
    result = report(game, "Next noCycle", code=1, rules=[column_rule(ITEMS, "Next", ITEMS)])
    assert counts(result) == (999_998, 2, 0)


def test_a_cell_of_a_hundred_thousand_elements(game):
    elements = ",".join(f"(Id=e{index},Count=1)" for index in range(100_000))
    game.write("Content/Items.csv", f'Name,F\na,"({elements})"\nb,"({elements},(Id=e7,Count=1))"\n')
    result = report(game, "F countMin 100000", "F.Count min 1", "F distinct", code=1)
    assert counts(result) == (1, 1, 0)
