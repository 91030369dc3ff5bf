"""The workload's rules as Polars expressions, for peers that know nothing of Unreal's cells.

Cells are read by regular expressions that fit this workload alone, and failures are only counted.
"""

import json
from pathlib import Path

import polars as pl

NONE = ["", "none"]
NUMERIC = {"gt": "gt", "lt": "lt", "min": "ge", "max": "le"}
QUOTED = r'"(?:[^"\\]|\\.)*"'
ENTRY = rf'\((?:{QUOTED}|[^()"]|\([^()"]*\))*\)'


def _list_of(field: str, element: str, wanted: str, start: int) -> pl.Expr:
    cell = pl.col(field)
    found = cell.str.extract_all(wanted).list.eval(pl.element().str.slice(start).str.head(-1).str.to_lowercase())
    return pl.when(cell.str.contains(rf"^(?:\((?:{element}(?:,{element})*)?\))?$")).then(found)


def _columns(field: str, numeric: bool) -> dict[str, pl.Expr]:
    cell = pl.col(field)
    if numeric:
        return {field: cell.cast(pl.Float64, strict=False)}
    if field == "Entries":
        return {field: _list_of(field, ENTRY, r'\(Item="[^"]*"', 7)}
    if field in ("Tags", "Guaranteed", "Targets"):
        return {field: _list_of(field, QUOTED, QUOTED, 1)}
    if field == "Weapon":
        parts = cell.str.to_lowercase().str.extract_groups(r"""(?:none|/(\w+)\.\w+'"),rowname="([^"]*)"\)$""")
        return {field: parts.struct[1], "WeaponTable": parts.struct[0]}
    if field == "DisplayName":
        return {field: pl.when(cell.str.ends_with(', "")')).then(pl.lit("")).otherwise(cell.str.head(5))}
    return {field: cell.str.to_lowercase()}


def _on_cycles(frame: pl.DataFrame, field: str) -> list[str]:
    following, found = dict(frame.select("Key", field).iter_rows()), []
    for node in list(following):
        path = {}
        while node in following:
            path[node] = len(path)
            node = following.pop(node)
        found += list(path)[path.get(node, len(path)) :]
    return found


def _test(test: dict, table: str, frames: dict[str, pl.DataFrame], targets: dict[tuple[str, str], str]) -> pl.Expr:
    field, operator, value = test["field"].partition(".")[0], test["operator"], test["value"].lower()
    cell = pl.col(field)

    def keys(name: str) -> pl.Series:
        return frames[name]["Key"].implode()

    if operator in NUMERIC:
        return getattr(cell, NUMERIC[operator])(float(value))
    if operator == "exists" and field == "Weapon":
        return pl.any_horizontal((pl.col("WeaponTable") == name.lower()) & cell.is_in(keys(name)) for name in frames)
    return {
        "eq": lambda: cell == value,
        "neq": lambda: ~cell.is_in(NONE) if value == "none" else cell != value,
        "present": lambda: ~cell.is_in(NONE),
        "unique": cell.is_unique,
        "exists": lambda: cell.is_in(keys(targets[table, field])),
        "allExist": lambda: cell.list.eval(pl.element().is_in(keys(targets[table, field]))).list.all(),
        "allowed": lambda: pl.col("WeaponTable") == value.rpartition(".")[2],
        "noSelf": lambda: cell != pl.col("Key"),
        "noCycle": lambda: ~pl.col("Key").is_in(_on_cycles(frames[table], field)),
        "countMin": lambda: cell.list.len() >= int(value),
        "countMax": lambda: cell.list.len() <= int(value),
        "distinct": lambda: cell.list.n_unique() == cell.list.len(),
    }[operator]()


def tables(project: Path):
    """Each table's frame, with an expression for each rule that is false where a row fails."""
    profile = json.loads((project / "rowtether.json").read_bytes())
    targets = {
        (rule["tablePath"].rpartition(".")[2], rule["propertyPath"].partition(".")[0]): rule[
            "targetTablePath"
        ].rpartition(".")[2]
        for rule in profile["rules"]
    }
    packs: dict[str, dict[str, list[dict]]] = {}
    for rule in profile["gameRules"]:
        _, _, pack, name = rule["tablePath"].partition(".")[0].split("/")
        packs.setdefault(pack, {}).setdefault(name, []).append(rule)
    for pack, rules_by_table in packs.items():
        scans = []
        for name, rules in rules_by_table.items():
            columns = {"Key": pl.col("---").str.to_lowercase()}
            for test in (test for rule in rules for test in rule["conditions"] + rule["checks"]):
                columns |= _columns(test["field"].partition(".")[0], test["operator"] in NUMERIC)
            scans.append(pl.scan_csv(project / "Content" / pack / f"{name}.csv", infer_schema=False).select(**columns))
        frames = dict(zip(rules_by_table, pl.collect_all(scans), strict=True))
        for name, rules in rules_by_table.items():
            expressions = {}
            for rule in rules:
                holds = _test(rule["checks"][0], name, frames, targets)
                if conditions := [_test(test, name, frames, targets) for test in rule["conditions"]]:
                    holds |= ~(pl.any_horizontal if rule["anyCondition"] else pl.all_horizontal)(conditions)
                expressions[rule["id"]] = holds.fill_null(True)
            yield frames[name], expressions
