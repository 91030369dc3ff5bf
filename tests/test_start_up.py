"""Start-up is most of a small check, so what it imports is bounded."""

import subprocess
import sys

from tests.support.projects import column_rule

CHECK = "import sys; from pytest_rowtether.cli.main import main; main(['check']); print(*sys.modules, file=sys.stderr)"
ONLY_WHEN_NEEDED = (
    *("jinja2", "multiprocessing", "pytest", "rapidfuzz", "rich", "sqlite3", "urllib3", "yaml"),
    *("pytest_rowtether.unreal.assets", "pytest_rowtether.facts.cpp.reader", "pytest_rowtether.tables.diff"),
    *("pytest_rowtether.references.asset_paths.finder", "pytest_rowtether.references.mentions.search"),
    *("pytest_rowtether.automation", "pytest_rowtether.investigation", "pytest_rowtether.comparison.compare"),
)


def imported(game, item):
    handle = '"(DataTable=""/Game/Items.Items"",RowName=""Axe"")"'
    game.write("Content/Items.csv", '---,Title\nAxe,"NSLOCTEXT(""Items"", ""1"", ""Axe"")"\n')
    game.write("Content/Shop.csv", f"---,Item,Gift\nSmith,{item},{handle}\n")
    game.profile(tablePaths=["/Game/Items", "/Game/Shop"], rules=[column_rule("/Game/Shop", "Item", "/Game/Items")])
    done = subprocess.run([sys.executable, "-c", CHECK], cwd=game.root, capture_output=True, text=True, check=True)
    return set(done.stderr.split())


def test_a_clean_check_of_text_imports_only_what_it_needs(game):
    modules = imported(game, "Axe")
    assert modules & set(ONLY_WHEN_NEEDED) == set()
    assert "pytest_rowtether.rules.links" in modules


def test_rapidfuzz_is_imported_for_a_misspelt_name(game):
    assert "rapidfuzz" in imported(game, "Axxe")


def test_arrow_wraps_a_function_only_when_it_is_used():
    """If this fails, pyarrow has changed, and `lazy_compute` has fallen back to the slower, usual import."""
    program = (
        "import sys; from pytest_rowtether.process.lazy_compute import Finder; sys.meta_path.insert(0, Finder());"
        "import pyarrow.compute as pc;"
        "print('add' in vars(pc), pc.add(1, 2), pc.or_(True, False), hasattr(pc, 'absent'))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False 3 True False"
