"""The promise: spoil any one file that a finding depends on, and no front end is green.

Each project below has one Error, which its last change brought. A file is spoiled in one of these ways:

- Hidden. The game still has the file, and so the fault, but this checkout cannot read it: a Git LFS pointer with no
  object, a dangling link, or a folder that is a submodule and is not checked out. This is never green.
- Garbled. Random bytes replace the file, or an asset is cut short. This is never green either. Text is not cut short,
  since what remains can be a sound file that says less.
- Emptied or deleted. A team can mean either, and it can really remove the fault: a Blueprint that is gone holds no
  broken handle. Each fault lists such files as its `holders`. Emptying one counts only for code and config, since an
  empty asset or source is damaged. These cases must be green, so that the list cannot excuse more than it has to.

A deleted profile leaves a project with no rules, so only the front ends that have a baseline must object to it.

Every case goes through `check` and `compare`, and a seeded one of each fault through the other front ends too.
"""

import hashlib
import json
import os
import random
import shutil
import sys
from contextlib import closing
from functools import cache
from typing import NamedTuple

import pytest

from pytest_rowtether import open_project
from pytest_rowtether.checks import built_in_checks
from pytest_rowtether.errors import UsageError
from tests.action.hub import Hub
from tests.action.workflow import Workflow
from tests.automation.support import Client, request_id
from tests.support import asset_writer as w
from tests.support.asset_games import file_of
from tests.support.graph_writer import get_row, objects
from tests.support.projects import Game, column_rule, game_rule
from tests.support.repositories import pointer_to

SEED = 12

# Each file has a folder of its own, so that a submodule can hide it alone.
ITEMS, SHOP, ALL, OLD = "/Game/Items/DT_Items", "/Game/Shop/DT_Shop", "/Game/All/DT_All", "/Game/Old/DT_Old"
CHEST, STRUCT, ENUM = "/Game/Chest/BP_Chest", "/Game/Struct/S_Item", "/Game/Enum/E_Tier"
ICON, WORDS = "/Game/Art/T_Axe", "/Game/Words/ST_Words"
ITEMS_CSV, SHOP_CSV, SOURCE = "Content/Items/DT_Items.csv", "Content/Shop/DT_Shop.csv", "Sheets/Items.csv"
HEADER, CODE, PROFILE = "Source/Rows/Rows.h", "Source/Play/Shop.cpp", "rowtether.json"
ENGINE_INI, TAGS_INI = "Config/DefaultEngine.ini", "Config/DefaultGameplayTags.ini"
GAME_INI = "Config/DefaultGame.ini"

ITEM = w.Struct("ItemRow", {"Price": w.INT})
PRICED = game_rule(ITEMS, "Price min 1", id="priced")


def table(package, struct, rows, **options):
    return {file_of(package): w.table(package, struct, rows, **options)}


def items(*names):
    return table(ITEMS, ITEM, {name: {"Price": 5} for name in names})


def shop(declared, value):
    return table(SHOP, w.Struct("ShopRow", {"Item": declared}), {"smith": {"Item": value}})


def imported(text, rows):
    """The item table, with the source that it was imported from."""
    record = {"source": f"../../{SOURCE}", "md5": hashlib.md5(text.encode()).hexdigest()}
    return table(ITEMS, ITEM, rows, **record) | {SOURCE: text}


def blueprint_struct(**fields_and_defaults):
    fields = {name: declared for name, (declared, _) in fields_and_defaults.items()}
    return w.Struct(STRUCT, fields, {name: default for name, (_, default) in fields_and_defaults.items()})


def profile(**content):
    return {PROFILE: json.dumps(content)}


def tags(*names):
    lines = "".join(f'+GameplayTagList=(Tag="{name}")\n' for name in names)
    return {TAGS_INI: f"[/Script/GameplayTags.GameplayTagsSettings]\n{lines}"}


def header(field):
    return {HEADER: f"USTRUCT() struct FItemRow : public FTableRowBase {{ UPROPERTY() int32 {field}; }};\n"}


# A table with a sound handle, so that no project is red only because nothing was checked.
BYSTANDER = table(
    "/Game/DT_Calm", w.Struct("CalmRow", {"Next": w.HANDLE}), {"calm": {"Next": ("/Game/DT_Calm", "calm")}}
)


class Fault(NamedTuple):
    rule: str
    clean: dict
    """The files of the baseline. The finding depends on each."""
    change: dict
    """The files that bring the fault."""
    holders: tuple = ()
    """The files that take the fault with them when they are deleted, since nothing else needs them."""
    only_compared: tuple = ()
    """The files whose loss only a baseline shows. Alone, the project looks like one that never had them."""


def faults():
    tier = w.Enum(ENUM, ["Wood", "Iron"])
    priced, free = (blueprint_struct(Price=(w.INT, price)) for price in (5, 0))
    tiered = blueprint_struct(Tier=(tier, "Wood"))
    redirect = f'[CoreRedirects]\n+PackageRedirects=(OldName="{OLD}",NewName="{ITEMS}")\n'
    sold = column_rule(SHOP, "Item", ITEMS)
    look_up = 'void Open(UDataTable* Items) { Items->FindRow<FItemRow>(TEXT("axe"), TEXT("")); }\n'
    return {
        "column rule on text": Fault(
            f"ref:{SHOP}:Item",
            {ITEMS_CSV: "Name,Price\naxe,5\nbow,5\n", SHOP_CSV: "Name,Item\nsmith,axe\n"}
            | profile(tablePaths=["/Game/**"], rules=[sold]),
            {ITEMS_CSV: "Name,Price\nbow,5\n"},
        ),
        "column rule on assets": Fault(
            f"ref:{SHOP}:Item",
            items("axe", "bow") | shop(w.NAME, "axe") | profile(rules=[sold]),
            shop(w.NAME, "saw"),
        ),
        "game rule on a glob": Fault(
            "priced",
            {ITEMS_CSV: "Name,Price\naxe,5\n"}
            | profile(tablePaths=["/Game/**/DT_*"], gameRules=[PRICED | {"tablePath": "/Game/Items/DT_*"}]),
            {ITEMS_CSV: "Name,Price\naxe,0\n"},
        ),
        "game rule on a default": Fault(
            "priced",
            table(ITEMS, priced, {"axe": {}})
            | {file_of(STRUCT): w.blueprint_struct(priced)}
            | profile(gameRules=[PRICED]),
            {file_of(STRUCT): w.blueprint_struct(free)},
        ),
        "game rule on an enum": Fault(
            "wooden",
            table(ITEMS, tiered, {"axe": {}})
            | {file_of(STRUCT): w.blueprint_struct(tiered), file_of(ENUM): w.blueprint_enum(tier)}
            | profile(gameRules=[game_rule(ITEMS, "Tier eq Wood", id="wooden")]),
            table(ITEMS, tiered, {"axe": {"Tier": "Iron"}}),
        ),
        "handle": Fault(
            "handles",
            items("axe", "bow") | shop(w.HANDLE, (ITEMS, "axe")),
            items("bow"),
            holders=(file_of(SHOP),),
        ),
        "handle through a redirector": Fault(
            "handles",
            items("axe", "bow") | shop(w.HANDLE, (OLD, "axe")) | {file_of(OLD): w.redirector(OLD, ITEMS)},
            items("bow"),
            holders=(file_of(SHOP),),
        ),
        "handle through a Core Redirect": Fault(
            "handles",
            items("axe", "bow") | shop(w.HANDLE, (OLD, "axe")) | {ENGINE_INI: redirect},
            items("bow"),
            holders=(file_of(SHOP),),
        ),
        "handle through a composite": Fault(
            "handles",
            items("axe", "bow") | shop(w.HANDLE, (ALL, "axe")) | {file_of(ALL): w.composite(ALL, ITEM, [ITEMS])},
            items("bow"),
            holders=(file_of(SHOP),),
        ),
        "handle in a Blueprint": Fault(
            "asset-handles",
            items("axe", "bow") | {file_of(CHEST): w.asset(CHEST, {ITEMS: ["axe"]})},
            {file_of(CHEST): w.asset(CHEST, {ITEMS: ["saw"]})},
            holders=(file_of(CHEST),),
        ),
        "row dropped from a source": Fault(
            "import",
            imported("Name,Price\naxe,5\n", {"axe": {"Price": 5}}),
            imported("Name,Price\naxe,5\nbow,5,\n", {"axe": {"Price": 5}}),
            holders=(file_of(ITEMS), SOURCE),
        ),
        "source that was not reimported": Fault(
            "source-drift",
            imported("Name,Price\naxe,5\n", {"axe": {"Price": 5}}),
            {SOURCE: "Name,Price\naxe,9\n"},
            holders=(file_of(ITEMS), SOURCE),
        ),
        "asset path": Fault(
            "asset-paths",
            shop(w.SOFT_OBJECT, f"{ICON}.T_Axe")
            | {file_of(ICON): w.asset(ICON, class_path="/Script/Engine.Texture2D")},
            shop(w.SOFT_OBJECT, f"{ICON}.T_Saw"),
            holders=(file_of(SHOP),),
        ),
        "table path in config": Fault(
            "asset-paths",
            {ENGINE_INI: "[/Script/Game.Settings]\nItemTable=/Game/DT_Calm.DT_Calm\n"},
            {ENGINE_INI: f"[/Script/Game.Settings]\nItemTable={OLD}.DT_Old\n"},
            holders=(ENGINE_INI,),
        ),
        "row name in C++": Fault(
            "row-names",
            items("axe", "bow") | {CODE: look_up},
            items("bow"),
            holders=(CODE,),
            only_compared=(file_of(ITEMS),),
        ),
        "row name in a pin": Fault(
            "row-names",
            items("axe", "bow") | {file_of(CHEST): objects(CHEST, get_row(ITEMS, "axe"))},
            items("bow"),
            holders=(file_of(CHEST),),
        ),
        "field renamed in a header": Fault(
            "row-struct",
            items("axe") | header("Price"),
            header("Prices"),
            holders=(file_of(ITEMS),),
            only_compared=(HEADER,),
        ),
        "entry deleted from an enum": Fault(
            "row-struct",
            table(ITEMS, w.Struct("ItemRow", {"Tier": tier}), {"axe": {"Tier": "Iron"}})
            | {file_of(ENUM): w.blueprint_enum(tier)},
            {file_of(ENUM): w.blueprint_enum(w.Enum(ENUM, ["Wood"]))},
            holders=(file_of(ITEMS),),
        ),
        "tag": Fault(
            "tags",
            shop(w.TAG, "Item.Axe") | tags("Item.Axe", "Item.Bow"),
            tags("Item.Bow"),
            holders=(file_of(SHOP),),
            only_compared=(TAGS_INI,),
        ),
        "text": Fault(
            "texts",
            shop(w.TEXT, (f"{WORDS}.ST_Words", "Axe")) | {file_of(WORDS): w.string_table(WORDS, {"Axe": "An axe"})},
            {file_of(WORDS): w.string_table(WORDS, {"Bow": "A bow"})},
            holders=(file_of(SHOP),),
        ),
        "asset that is never cooked": Fault(
            "cooking",
            shop(w.SOFT_OBJECT, "/Engine/Cube.Cube") | {GAME_INI: ""},
            {GAME_INI: '[/Script/UnrealEd.ProjectPackagingSettings]\n+DirectoriesToNeverCook=(Path="/Engine")\n'},
            holders=(file_of(SHOP), GAME_INI),
        ),
    }


FAULTS = faults()


# Ways to spoil a file


def as_pointer(game, file, _):
    game.write(file, pointer_to((game.root / file).read_bytes()))


def as_dangling_link(game, file, _):
    (game.root / file).unlink()
    (game.root / file).symlink_to("nowhere")


def in_absent_submodule(game, file, _):
    folder = os.path.dirname(file)
    commit = hashlib.sha1((game.root / file).read_bytes()).hexdigest()
    shutil.rmtree(game.root / folder)
    (game.root / folder).mkdir()
    game.write(".gitmodules", f'[submodule "part"]\n\tpath = {folder}\n\turl = ./part\n')
    game.git("rm", "-rq", "--cached", "--ignore-unmatch", folder)
    game.git("update-index", "--add", "--cacheinfo", f"160000,{commit},{folder}")


def garble(game, file, chance):
    game.write(file, chance.randbytes((game.root / file).stat().st_size))


def cut_short(game, file, chance):
    data = (game.root / file).read_bytes()
    game.write(file, data[: chance.randrange(1, len(data) - 8)])


WAYS = {
    "pointer": as_pointer,
    "link": as_dangling_link,
    "submodule": in_absent_submodule,
    "garbled": garble,
    "cut": cut_short,
    "emptied": lambda game, file, _: game.write(file, b""),
    "deleted": lambda game, file, _: (game.root / file).unlink(),
}


def ways_for(file):
    unfit = {"link": sys.platform == "win32", "submodule": file == PROFILE, "cut": not file.endswith(".uasset")}
    return [way for way in WAYS if not unfit.get(way)]


class Case(NamedTuple):
    name: str
    file: str
    way: str

    def __str__(self):
        return f"{self.name}: {os.path.basename(self.file)} {self.way}"

    @property
    def is_removal(self):
        return self.way == "deleted" or (self.way == "emptied" and self.file.endswith((".h", ".cpp", ".ini")))

    @property
    def is_cure(self):
        return self.is_removal and self.file in FAULTS[self.name].holders

    @property
    def needs_baseline(self):
        return self.is_removal and self.file in (PROFILE, *FAULTS[self.name].only_compared)

    def apply(self, game):
        write(game, FAULTS[self.name].change)
        WAYS[self.way](game, self.file, random.Random(f"{SEED} {self}"))


CASES = [Case(name, file, way) for name, fault in FAULTS.items() for file in fault.clean for way in ways_for(file)]
DRAWN = [
    random.Random(f"{SEED} {name}").choice([case for case in CASES if case.name == name and not case.is_cure])
    for name in FAULTS
]
HIDDEN_EDITS = [
    case for case in CASES if case.way in ("pointer", "submodule") and case.file in FAULTS[case.name].change
]


def write(game, files):
    for file, content in files.items():
        game.write(file, content)


@pytest.fixture(scope="module")
def baselines(tmp_path_factory):
    """Gives the repository that holds a fault's clean project. Each is made once."""

    @cache
    def baseline(name):
        game = Game(tmp_path_factory.mktemp("baseline"))
        write(game, BYSTANDER | FAULTS[name].clean)
        game.git("init", "-q", "-b", "main", "--template=")
        game.commit()
        return game.root

    return baseline


@pytest.fixture
def start(baselines, tmp_path):
    return lambda name: Game(shutil.copytree(baselines(name), tmp_path / "game"))


@pytest.fixture
def verdicts(cli, pytester, tmp_path, monkeypatch):
    """Commits the edits as a pull request. Gives whether each front end is green: alone, and with a baseline."""
    for name in [name for name in os.environ if name.startswith(("GITHUB_", "INPUT_", "RUNNER_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def by_api(game, ask):
        try:
            return ask(open_project(game.root)).exit_code == 0
        except UsageError:
            return False

    def by_tools(game):
        client = Client(game)
        started = client.call("StartReview", requestId=request_id())
        if not started["ok"]:
            return False
        return client.data("GetReviewStatus", jobId=started["refs"]["jobId"], waitSeconds=30)["clean"]

    def by_pytest(game, *options):
        monkeypatch.chdir(game.root)
        return pytester.inline_run("-p", "no:cacheprovider", *options).ret == 0

    def ask(game):
        if not os.path.lexists(game.root / PROFILE) and PROFILE not in game.git("ls-files"):
            game.profile()  # pytest collects nothing without one.
        alone = {
            "check": cli("check", game.root).code == 0,
            "gate": cli("gate", game.root).code == 0,
            "API": by_api(game, lambda project: project.check()),
            "tools": by_tools(game),
            "pytest": by_pytest(game),
        }
        compared = {
            "compare": cli("compare", game.root, "--base", "main").code == 0,
            "gate --baseline": cli("gate", game.root, "--baseline", "main").code == 0,
            "API compare": by_api(game, lambda project: project.compare("main")),
            "pytest --rowtether-baseline": by_pytest(game, "--rowtether-baseline=main"),
        }
        with closing(Hub()) as hub:
            flow = Workflow(game, hub, tmp_path)
            flow.open_pull()
            return alone, compared | {"Action": flow.run().code == 0}

    return ask


def green(verdicts):
    return [front_end for front_end, is_green in verdicts.items() if is_green]


def test_every_check_that_reads_more_than_tables_has_a_fault():
    assert {check.id for check in built_in_checks() if check.needs} <= {fault.rule for fault in FAULTS.values()}


@pytest.mark.parametrize("name", FAULTS)
def test_each_project_is_clean_until_its_change_brings_one_error(name, start, cli):
    game = start(name)
    assert cli("check", game.root).code == 0
    write(game, FAULTS[name].change)
    ran = cli("check", game.root, "--format", "json")
    assert (ran.code, [finding["ruleId"] for finding in ran.json["findings"]]) == (1, [FAULTS[name].rule])


def test_every_front_end_can_be_green(start, verdicts):
    alone, compared = verdicts(start("column rule on assets"))
    assert green(alone | compared) == list(alone | compared)


@pytest.mark.parametrize("case", CASES, ids=str)
def test_check_and_compare_are_green_only_if_the_fault_is_gone(case, start, cli):
    game = start(case.name)
    case.apply(game)
    assert (cli("compare", game.root, "--base", "main").code == 0) == case.is_cure
    assert case.needs_baseline or (cli("check", game.root).code == 0) == case.is_cure


@pytest.mark.parametrize("case", DRAWN, ids=str)
def test_no_front_end_is_green(case, start, verdicts):
    game = start(case.name)
    case.apply(game)
    alone, compared = verdicts(game)
    assert green(compared if case.needs_baseline else alone | compared) == []


@pytest.mark.parametrize("case", HIDDEN_EDITS, ids=str)
def test_a_file_that_the_baseline_could_not_read_either_is_minded_when_it_changes(case, start, cli):
    game = start(case.name)
    WAYS[case.way](game, case.file, None)
    game.commit()
    case.apply(game)
    assert cli("compare", game.root, "--base", "main").code != 0
