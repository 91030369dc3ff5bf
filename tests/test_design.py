"""What docs/architecture.md says of every check: words come last, and only change.py knows of the baseline."""

import ast
import json
import os
import subprocess
import sys
from pathlib import Path

from pytest_rowtether import checks
from tests.render.made_up import ITEMS, LOOT, example, shop
from tests.support import asset_writer as w
from tests.support.projects import Game
from tests.test_promise import BYSTANDER, DRAWN, FAULTS, PROFILE, table, write


def projects(root):
    """Each has a change that is not committed."""
    for number, fault in enumerate(FAULTS.values()):
        for spoiled in False, True:
            game = Game(root / f"{number}-{spoiled}")
            write(game, BYSTANDER | fault.clean)
            game.commit()
            write(game, fault.change)
            if spoiled and DRAWN[number].file != PROFILE:
                DRAWN[number].apply(game)
            yield game
    game = example(root / "causes")
    (game.root / "Content/Icons/T_Gear.uasset").unlink()
    game.edit("Sheets/DT_Enemies.csv", "\ndrowned_warden,", "\nsunken_warden,")
    yield game
    game = shop(root / "alike")
    game.commit()
    game.write(LOOT, '---,Item\nchest,"(axe,ghost)"\nbarrel,"(ghost,bwo)"\ncrate,"(ghost)"\nsack,axxe\n')
    game.write(ITEMS, "---,Price\naxe,0\nbow,-1\ncap,x\n")
    yield game
    game = Game(root / "default that only C++ knows")
    write(game, BYSTANDER | table("/Game/DT_Art", w.Struct("ArtRow", {"Icon": w.SOFT_OBJECT}), {}))
    game.commit()
    game.write("Content/DT_Art.csv", "Name,Icon\naxe,\n")
    game.profile(sources={"/Game/DT_Art": "Content/DT_Art.csv"})
    yield game


def test_rewording_every_sentence_changes_no_exit_code_id_or_grouping(tmp_path):
    folders = [game.root for game in projects(tmp_path)]

    def decided(how):
        command = [sys.executable, "-m", "tests.support.reworded", how, *folders]
        quiet = os.environ | {"ROWTETHER_NO_CACHE": "1"}
        done = subprocess.run(command, cwd=Path(__file__).parents[1], env=quiet, capture_output=True, check=False)
        assert done.returncode == 0, done.stderr.decode()
        reports = json.loads(done.stdout)
        return reports, [message for report in reports for message in report.pop("words")]

    (plain, words), (garbled, garbled_words) = decided("plain"), decided("garbled")
    assert garbled == plain
    assert len(words) > 80
    assert len(set(words) & set(garbled_words)) < len(set(words)) / 20


def test_only_a_checks_change_module_asks_what_the_change_did():
    """import-linter keeps the `Change` from the others. This keeps them from the little that a project is told."""
    modules = [file for file in Path(checks.__file__).parent.rglob("*.py") if file.name != "change.py"]
    named = {
        (file.parent.name, getattr(node, "attr", None) or getattr(node, "id", None))
        for file in modules
        for node in ast.walk(ast.parse(file.read_bytes()))
    }
    assert ("handles", "Check") in named
    assert [each for each in named if each[1] in ("lineage", "is_removed", "Removed")] == []
