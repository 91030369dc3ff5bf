"""An asset is loaded as the engine loads it: through Core Redirects, and from any plugin."""

import json

import pytest

from pytest_rowtether.errors import Unavailable
from pytest_rowtether.project.catalog import Absent
from tests.support import asset_writer as w
from tests.support.projects import Game

HULL = w.Enum("EHull", ["Wood", "Iron"])
SAIL = w.Struct("Sail", {"Area": w.INT})
BOAT = w.Struct("BoatRow", {"Speed": w.INT, "Hull": HULL, "Sails": w.Array(SAIL)})
ROWS = {"Barge": {"Speed": 1, "Hull": "Iron", "Sails": [{"Area": 2}]}}
KIND = w.Enum("/Game/E_Kind", ["Raft", "Ship"])
BUOY = w.Struct("/Game/S_Buoy", {"Kind": KIND, "Kinds": w.Array(KIND)})


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path)


def redirect(game, *lines, file="Config/DefaultEngine.ini", section="CoreRedirects"):
    game.write(file, "\n".join([f"[{section}]", *lines]))


def put(game, name, struct, rows=None, **more):
    game.write(f"Content/{name}.uasset", w.table(f"/Game/{name}", struct, rows or {}, **more))


def table(game, path="/Game/T"):
    return game.workspace().project().table(path)


@pytest.mark.parametrize("engine", ["4.27", "5.4"])
def test_fields_and_entries_are_renamed_at_any_depth(game, engine):
    put(game, "T", BOAT, ROWS, engine=engine)
    redirect(
        game,
        '+StructRedirects=(OldName="BoatRow",NewName="/Script/Sea.ShipRow")',
        '+PropertyRedirects=(OldName="/Script/Sea.ShipRow.Speed",NewName="Knots")',
        '+PropertyRedirects=(OldName="/Script/Game.Sail.Area",NewName="/Script/Game.Sail.Size")',
        '+PropertyRedirects=(OldName="Other.Hull",NewName="Wrong")',
        '+EnumRedirects=(OldName="EHull",NewName="EBody",ValueChanges=(("EHull::Iron","EBody::Steel")))',
        "+EnumRedirects=(OldName=broken",
    )
    found = table(game)
    assert found.rows() == {"Barge": {"Knots": 1, "Hull": "Steel", "Sails": [{"Size": 2}]}}
    assert (found.row_struct, found.fields["Hull"].name) == ("/Script/Sea.ShipRow", "EBody")


def test_old_style_redirects(game):
    put(game, "T", BOAT, ROWS)
    redirect(
        game,
        '+ActiveGameNameRedirects=(OldGameName="/Script/Game",NewGameName="/Script/Sea")',
        '+TaggedPropertyRedirects=(ClassName="BoatRow",OldPropertyName="Speed",NewPropertyName="Knots")',
        '+EnumRedirects=(EnumName="EHull",OldEnumEntry="Iron",NewEnumEntry="Steel")',
        section="/Script/Engine.Engine",
    )
    found = table(game)
    assert (found.row_struct, found.rows()["Barge"]["Hull"], next(iter(found.fields))) == (
        "/Script/Sea.BoatRow",
        "Steel",
        "Knots",
    )


@pytest.mark.parametrize(
    "line",
    [
        '+PackageRedirects=(OldName="/Game/Old/T",NewName="/Game/New/T")',
        '+PackageRedirects=(OldName="/game/old/",NewName="/Game/New/",MatchSubstring=true)',
        '+PackageRedirects=(OldName="/Game/Old/...",NewName="/Game/New/",MatchWildcard=true)',
        '+ObjectRedirects=(OldName="/Game/Old/T.T",NewName="/Game/New/T.T")',
    ],
)
@pytest.mark.parametrize("file", ["Config/DefaultEngine.ini", "Plugins/Sea/Config/DefaultSea.ini"])
def test_a_path_follows_its_package(game, line, file):
    game.write("Plugins/Sea/Sea.uplugin", "{}")
    put(game, "New/T", BOAT)
    redirect(game, line, file=file)
    project = game.workspace().project()
    assert (project.resolve("/Game/Old/T.T"), project.resolve("/Game/Older/T")) == ("/Game/New/T", "/Game/Older/T")


def test_a_path_is_not_renamed_twice(game):
    put(game, "Data/Old/T", BOAT)
    redirect(game, '+PackageRedirects=(OldName="/Game/Data/",NewName="/Game/Data/Old/",MatchSubstring=true)')
    project = game.workspace().project()
    assert project.resolve(project.resolve("/Game/Data/T")) == "/Game/Data/Old/T"


def test_a_change_of_redirects_alone_changes_the_table(game, cli):
    put(game, "T", BOAT, ROWS)
    game.commit()
    redirect(game, '+EnumRedirects=(OldName="EHull",ValueChanges=(("Iron","Steel")))')
    (change,) = cli("compare", game.root, "--base", "HEAD", "--format", "json").json["tables"]
    assert [(cell["before"], cell["after"]) for cell in change["changedCells"]] == [("Iron", "Steel")]


def test_a_composite_skips_a_parent_of_another_struct(game):
    put(game, "A", BOAT, ROWS)
    put(game, "B", SAIL, {"Jib": {}})
    game.write("Content/T.uasset", w.composite("/Game/T", BOAT, ["/Game/A", "/Game/B"]))
    found = table(game)
    assert list(found.rows()) == ["Barge"]
    assert [(fault.kind, fault.value, fault.loses_data) for fault in found.load_faults] == [
        ("skipped-parent", "/Game/B", True)
    ]
    redirect(game, '+StructRedirects=(OldName="Sail",NewName="BoatRow")')
    assert (list(table(game).rows()), table(game).load_faults) == (["Barge", "Jib"], [])


def test_a_table_with_no_row_struct(game):
    lost = w.Struct("Row", {"Speed": w.INT})
    lost.path = "None"
    put(game, "T", lost, {"Barge": {}})
    assert [(fault.kind, fault.loses_data) for fault in table(game).load_faults] == [("no-row-struct", True)]


@pytest.mark.parametrize("engine", ["4.27", "5.4"])
def test_a_deleted_or_uncommitted_enum(game, engine):
    put(game, "T", BUOY, {"A": {"Kind": "Raft"}, "B": {"Kind": "Ship", "Kinds": ["Raft", "Ship"]}}, engine=engine)
    game.write("Content/S_Buoy.uasset", w.blueprint_struct(BUOY, engine=engine))
    (fault,) = table(game).load_faults
    assert (fault.kind, fault.loses_data) == ("missing-type", False)
    assert "/Game/E_Kind could not be loaded: it is not in the project; restore that asset, or commit it" in fault.says
    game.write("Content/E_Kind.uasset", w.blueprint_enum(KIND, engine=engine))
    assert table(game).load_faults == []
    game.write("Content/E_Kind.uasset", w.blueprint_enum(w.Enum("/Game/E_Kind", ["Raft"]), engine=engine))
    found = [(fault.kind, fault.row, fault.field) for fault in table(game).load_faults]
    assert found == [("deleted-enum-entry", "B", "Kind"), ("deleted-enum-entry", "B", "Kinds[1]")]


def test_the_remedy_for_a_moved_struct_works(game):
    old, new = (w.Struct(f"/{mount}/S_Buoy", {"Size": w.INT}, {"Size": 4}) for mount in ("OldSea", "NewSea"))
    game.write("Plugins/Sea/NewSea.uplugin", "{}")
    game.write("Plugins/Sea/Content/S_Buoy.uasset", w.blueprint_struct(new))
    put(game, "T", old, {"A": {}})
    remedy = '+PackageRedirects=(OldName="/OldSea/S_Buoy",NewName="/NewSea/S_Buoy")'
    assert remedy in table(game).gap
    redirect(game, remedy)
    assert (table(game).rows(), table(game).row_struct) == ({"A": {"Size": 4}}, "/NewSea/S_Buoy.S_Buoy")


@pytest.mark.parametrize(
    "folder", ["Plugins/a/b/c/d/e/Sea", "Plugins/Build/Sea", "Platforms/Switch/Plugins/Sea", "Shared/Sea"]
)
def test_a_plugin_is_found(game, folder):
    game.write("Game.uproject", json.dumps({"AdditionalPluginDirectories": ["Shared", "../Outside", "C:/Tools", 3]}))
    game.write(f"{folder}/Sea.uplugin", "{}")
    game.write(f"{folder}/Content/T.uasset", w.table("/Sea/T", BOAT, ROWS))
    assert game.workspace().project().survey().tables == ["/Sea/T"]


@pytest.mark.parametrize(
    ("path", "cause", "is_absent"),
    [
        ("/Game/Gone", "there is no Content/Gone.uasset", True),
        ("/Game/Empty", "holds no asset", True),
        ("/Game/Moved", "/Game/Moved was moved here, but there is no Content/New.uasset; commit that file", True),
        ("/Game/Broken", "not an Unreal editor asset", False),
        ("/Game/Bought/T", "Git ignores it", False),
        ("/Plugin/T", "in no content folder", False),
    ],
)
def test_only_a_table_that_is_certainly_not_there_is_absent(game, path, cause, is_absent):
    game.write("Content/Empty.uasset", w.empty_package("/Game/Empty"))
    game.write("Content/Moved.uasset", w.redirector("/Game/Moved", "/Game/New"))
    game.write("Content/Broken.uasset", b"junk")
    game.write(".gitignore", "Content/Bought/\n")
    game.commit()
    with pytest.raises(Unavailable, match=cause) as raised:
        table(game, path)
    assert isinstance(raised.value, Absent) is is_absent


SPEED = 'PropertyRedirects=(OldName="BoatRow.Speed",NewName="Knots")'


@pytest.mark.parametrize(
    ("file", "lines", "applies"),
    [
        ("DefaultGame", [f"+{SPEED}"], True),
        ("DefaultMyShop", [f"+{SPEED}"], False),
        ("DefaultEngine", [f"+{SPEED} ; since March"], True),
        ("DefaultEngine", [f"+{SPEED[:-1]}"], True),
        ("DefaultEngine", ["+PropertyRedirects=(OldName=BoatRow.Speed, NewName=Knots)"], True),
        ("DefaultEngine", [f"+{SPEED.replace('OldName=', 'OldName = ')}"], False),
        ("DefaultEngine", [SPEED], True),
        ("DefaultEngine", [SPEED, SPEED.replace("Speed", "Crew")], False),
    ],
)
def test_a_line_of_config_is_read_as_the_engine_reads_it(game, file, lines, applies):
    put(game, "T", BOAT, ROWS)
    redirect(game, *lines, file=f"Config/{file}.ini")
    assert ("Knots" in table(game).fields) == applies
