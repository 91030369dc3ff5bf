"""The manual's examples run, and its links lead somewhere."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from pytest_rowtether.extensions import load_extensions
from tests.support.projects import Game, copy_writable, game_rule

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "example_project/README.md"]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_headings(page):
    for target in re.findall(
        r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    ):
        file, _, anchor = target.partition("#")
        linked = page.parent / file if file else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], target


@pytest.mark.parametrize("profile", blocks("docs/profiles.md", "yaml") + blocks("README.md", "yaml")[:1])
def test_the_profiles_fit_the_example_project(example, cli, profile):
    example.write("rowtether.yaml", profile)
    assert cli("validate", example.root).code == 0


def test_every_operator_is_documented():
    documented = re.findall(
        r"`(\w+)`", " ".join(re.findall(r"^\| ([^|]*)", (ROOT / "docs/operators.md").read_text("utf-8"), re.MULTILINE))
    )
    assert set(load_extensions().operators) <= set(documented)


def test_the_pytest_commands_and_fixture(pytester):
    project = Game(copy_writable(ROOT / "example_project", pytester.path / "example_project"))
    project.write("test_own.py", blocks("docs/pytest.md", "python")[0])
    pytester.runpytest("example_project/test_own.py").assert_outcomes(passed=2)
    commands = blocks("docs/pytest.md", "console")[0].splitlines()
    assert [pytester.runpytest(*shlex.split(command)[1:]).ret for command in commands] == [0, 0, 0]


@pytest.fixture
def perks(pytester):
    game = Game(pytester.path)
    game.write("Content/DT_Perks.toml", '[keen]\nPrice = 10\n[stout]\nPrice = 12\n[odd]\nPrice = "ten"\n')
    game.profile(gameRules=[game_rule("/Game/DT_Perks", "Price multipleOf 5")])
    return game


SEEN = ["*Price is 12, which is no multiple of 5.", '*Price cannot be read from "ten"*']


def test_the_extensions_work_from_conftest(pytester, perks):
    pytester.makeconftest("\n".join(blocks("docs/extending.md", "python")))
    pytester.runpytest().stdout.fnmatch_lines(SEEN)


def test_the_extensions_work_from_an_installed_package(pytester, perks, monkeypatch):
    perks.write("site/studio_rowtether.py", "\n".join(blocks("docs/extending.md", "python")))
    perks.write("site/studio-1.dist-info/METADATA", "Name: studio\nVersion: 1\n")
    perks.write("site/studio-1.dist-info/entry_points.txt", "[rowtether]\nstudio = studio_rowtether\n")
    command = [sys.executable, "-m", "pytest_rowtether", "check"]
    pytester.run(*command).stderr.fnmatch_lines(['*unknown operator "multipleOf"*'])
    monkeypatch.setenv("PYTHONPATH", str(perks.root / "site"), prepend=os.pathsep)
    pytester.run(*command).stdout.fnmatch_lines(SEEN)
