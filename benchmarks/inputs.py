"""The projects that are timed. Each is made in a process of its own, which keeps the timing process small.

usage: python -m benchmarks.inputs SHAPE FOLDER ROWS SEED
"""

import csv
import json
import random
import subprocess
import sys
from pathlib import Path

from benchmarks import workload
from tests.support import asset_writer as w
from tests.support.projects import Game, column_rule, game_rule

ITEMS = "Content/Pack0/Items.csv"


def make(shape: str, folder: Path, rows: int, seed: int) -> Path:
    subprocess.run([sys.executable, "-m", __name__, shape, folder, str(rows), str(seed)], check=True)
    return folder


def _records(file: Path) -> list[list[str]]:
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.reader(lines))


def _write(file: Path, records: list[list[str]]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with file.open("w", encoding="utf-8", newline="") as lines:
        csv.writer(lines).writerows(records)


def planted(game: Game, rows: int, seed: int) -> None:
    workload.generate(game.root, rows, 1, seed)


def many_tables(game: Game, rows: int, seed: int) -> None:
    workload.generate(game.root, rows, min(38, rows // 300), seed)


def changed(game: Game, rows: int, seed: int) -> None:
    """A repository whose last commit changes 1% of the items, with the baseline's files also in `../base`."""
    planted(game, rows, seed)
    planted(Game(game.root.parent / "base"), rows, seed)
    game.commit()
    header, *records = _records(game.root / ITEMS)
    for record in random.Random(seed).sample(records, len(records) // 100):
        record[header.index("Weight")] = "81.5"
    lines = [record[0] + "".join(',"' + cell.replace('"', '""') + '"' for cell in record[1:]) for record in records]
    game.write(ITEMS, "\n".join([",".join(header), *lines, ""]))
    game.commit()


def json_sources(game: Game, rows: int, seed: int) -> None:
    planted(game, rows, seed)
    for file in list(game.root.rglob("*.csv")):
        (_, *header), *records = _records(file)
        objects = [dict(zip(["Name", *header], record, strict=True)) for record in records]
        file.with_suffix(".json").write_text(json.dumps(objects, indent="\t", ensure_ascii=False), encoding="utf-8")
        file.unlink()


def non_ascii(game: Game, rows: int, seed: int) -> None:
    planted(game, rows, seed)
    for file in game.root.rglob("*.csv"):
        text = file.read_text(encoding="utf-8")
        for old, new in ("Item_", "Épée竜_"), ("ITEM_", "ÉPÉE竜_"), ("Enemy_", "Враг_"), ("ENEMY_", "ВРАГ_"):
            text = text.replace(old, new)
        file.write_text(text, encoding="utf-8")


def many_columns(game: Game, rows: int, seed: int) -> None:
    """300 columns, and a tenth as many rows."""
    chance, fields = random.Random(seed), [f"Stat{index}" for index in range(300)]
    records = [[f"Row{row}", *(str(chance.randrange(1000)) for _ in fields)] for row in range(rows // 10)]
    _write(game.root / "Content/T.csv", [["---", *fields], *records])
    game.profile(gameRules=[game_rule("/Game/T", f"{field} min 0", id=field) for field in fields[::10]])


def all_failing(game: Game, rows: int, seed: int) -> None:
    chance = random.Random(seed)
    records = [[f"Row{row}", f"Gone{chance.randrange(rows)}"] for row in range(rows)]
    _write(game.root / "Content/T.csv", [["---", "Next"], *records])
    game.profile(rules=[column_rule("/Game/T", "Next", "/Game/T")])


def binary(game: Game, rows: int, seed: int) -> None:
    """One asset of 27 fields, with rules on three."""
    chance = random.Random(seed)
    kinds = {
        **{f"Int{index}": (w.INT, lambda: chance.randrange(1000)) for index in range(9)},
        **{f"Float{index}": (w.FLOAT, chance.random) for index in range(7)},
        **{f"Bool{index}": (w.BOOL, lambda: chance.random() < 0.5) for index in range(4)},
        **{f"Name{index}": (w.NAME, lambda: f"Row_{chance.randrange(rows)}") for index in range(4)},
        "Title": (w.TEXT, lambda: "x" * chance.randrange(30)),
        "Note": (w.STRING, lambda: "y" * chance.randrange(30)),
        "Tags": (w.Array(w.NAME), lambda: ["Fire", "Ice", "Oak"][: chance.randrange(4)]),
    }
    struct = w.Struct("Row", {name: kind for name, (kind, _) in kinds.items()})
    values = {f"Row_{row}": {name: value() for name, (_, value) in kinds.items()} for row in range(rows)}
    game.write("Content/T.uasset", w.table("/Game/T", struct, values))
    rules = [game_rule("/Game/T", "Int0 min 0", id="int"), game_rule("/Game/T", "Float0 max 1", id="float")]
    game.profile(rules=[column_rule("/Game/T", "Name0", "/Game/T")], gameRules=rules)


def nested(game: Game, rows: int, seed: int) -> None:
    """One asset whose rows hold an array of structs, each with a row handle."""
    chance = random.Random(seed)
    drop = w.Struct("Drop", {"Item": w.HANDLE, "Count": w.INT, "Chance": w.FLOAT})

    def drops() -> list[dict]:
        items = (("/Game/T", f"Row_{chance.randrange(rows)}") for _ in range(chance.randrange(5)))
        return [{"Item": item, "Count": chance.randrange(9), "Chance": chance.random()} for item in items]

    values = {f"Row_{row}": {"Drops": drops()} for row in range(rows)}
    game.write("Content/T.uasset", w.table("/Game/T", w.Struct("Row", {"Drops": w.Array(drop)}), values))
    game.profile(gameRules=[game_rule("/Game/T", "Drops.Count min 0")])


def with_source(game: Game, rows: int, seed: int) -> None:
    """An asset beside the CSV that it agrees with, which spells most values otherwise."""
    chance = random.Random(seed)
    struct = w.Struct("Row", {"Count": w.INT, "Weight": w.FLOAT, "Title": w.TEXT, "Next": w.HANDLE})
    values, records = {}, [["---", *struct.fields]]
    for row in range(rows):
        weight, following = chance.randrange(999) / 8, f"Row_{chance.randrange(rows)}"
        values[f"Row_{row}"] = {"Count": row, "Weight": weight, "Title": f"No. {row}", "Next": ("/Game/T", following)}
        handle = f'(DataTable="/Script/Engine.DataTable\'/Game/T.T\'",RowName="{following}")'
        records.append([f"Row_{row}", row, f"{weight:.6f}", f'NSLOCTEXT("T", "{row}", "No. {row}")', handle])
    game.write("Content/T.uasset", w.table("/Game/T", struct, values, source="T.csv"))
    _write(game.root / "Content/T.csv", records)


def blueprints(game: Game, rows: int, seed: int) -> None:
    """`rows` assets, of which one in twenty points at a row."""
    game.write("Content/T.uasset", w.table("/Game/T", w.Struct("Row", {"Value": w.INT}), {"a": {}}))
    for index in range(rows):
        package = f"/Game/Folder{index // 100}/BP_{index}"
        game.write(
            f"Content{package.removeprefix('/Game')}.uasset", w.asset(package, {} if index % 20 else {"/Game/T": ["a"]})
        )


def ini_sections(game: Game, rows: int, seed: int) -> None:
    """An ini of `rows` sections with five paths each. One more names a table that is not there."""
    game.write("Content/T.uasset", w.table("/Game/T", w.Struct("Row", {"Value": w.INT}), {"a": {}}))
    settings = "".join(f"Table{number}=/Game/T.T\n" for number in range(5))
    sections = "".join(f"[/Script/Game.Settings{row}]\n{settings}" for row in range(rows))
    game.write("Config/DefaultGame.ini", f"{sections}Other=/Game/DT_Gone.DT_Gone\n")


def config_paths(game: Game, rows: int, seed: int) -> None:
    """An ini that names `rows` tables which are not there."""
    game.write(
        "Content/Data/DT_Items.uasset", w.table("/Game/Data/DT_Items", w.Struct("Row", {"Value": w.INT}), {"a": {}})
    )
    lines = (f"Table{row}=/Game/Data/DT_Gone{row}.DT_Gone{row}\n" for row in range(rows))
    game.write("Config/DefaultGame.ini", "[/Script/Game.Settings]\n" + "".join(lines))


if __name__ == "__main__":
    shape, folder, *numbers = sys.argv[1:]
    globals()[shape](Game(folder), *map(int, numbers))
