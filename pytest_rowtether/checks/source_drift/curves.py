"""What a reimport would change in a curve table. Its source has a column for each time."""

import re
from collections.abc import Iterator, Mapping
from math import isclose

from pytest_rowtether.checks.source_drift import wording
from pytest_rowtether.project.catalog import Project
from pytest_rowtether.project.loader import text_digest
from pytest_rowtether.project.sources import Hash, Source, hash_state, read_source, recorded_file
from pytest_rowtether.results.fault import Fault
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.tables.cells.scalars import NUMBER
from pytest_rowtether.tables.text.row_names import import_names
from pytest_rowtether.unreal.values import Value

_KEYS = "Keys"


def curve_source(project: Project, asset: Asset) -> Source | None:
    file = recorded_file(asset, project.files, project.loader)
    if file is None or project.inventory.skips(file):
        return None
    source = read_source(project.files, file)
    project.inputs[file] = text_digest(source.data)
    return source


def curve_drift(project: Project, asset: Asset, source: Source) -> Iterator[Fault]:
    state = hash_state(source.data, asset)
    for fault in _differences(project, asset, source):
        fault.severity, fault.fix = "Error" if state is Hash.CHANGED else "Warning", wording.BY_HASH[state]
        yield fault


def _differences(project: Project, asset: Asset, source: Source) -> Iterator[Fault]:
    sheet = project.loader.sheet(source.file, source.data, None)
    names, kept, _ = import_names(sheet)
    positions = list(range(len(names))) if kept is None else kept.to_pylist()
    lines = sheet.lines(positions) if sheet.lines else [None] * len(positions)
    columns = {
        _time(number): sheet.column(index).to_pylist()
        for index, header in enumerate(sheet.headers)
        if (number := _number(header)) is not None
    }
    keys = asset.stored.column(_KEYS) if _KEYS in asset.table.fields else [[]] * len(asset.table)
    stored = {name.lower(): (name, _curve(each)) for name, each in zip(asset.stored.row_names, keys, strict=True)}
    for name, position, line in zip(names.to_pylist(), positions, lines, strict=True):
        if name.lower() not in stored:
            yield Fault(wording.ROW_ADDED, source.file, line, name, details={"damage": ""})
            continue
        _, held = stored.pop(name.lower())
        for time in dict.fromkeys([*columns, *held]):
            old, new = held.get(time), _number(columns[time][position]) if time in columns else None
            if not _agree(old, new, time in columns):
                details = {"time": time, "before": _shown(old), "after": _shown(new)}
                about = f"{time} {_shown(new)}"
                yield Fault(wording.CURVE_KEY, source.file, line, name, _KEYS, about=about, details=details)
    yield from (Fault(wording.ROW_REMOVED, source.file, row=name) for name, _ in stored.values())


def _curve(keys: Value) -> Mapping[str, float]:
    """The values by their times."""
    structs = [key for key in keys if isinstance(key, dict)] if isinstance(keys, list) else []
    pairs = ((key.get("Time"), key.get("Value")) for key in structs)
    return {_time(time): value for time, value in pairs if isinstance(time, float) and isinstance(value, float)}


def _agree(stored: float | None, written: float | None, has_column: bool) -> bool:
    """An empty cell may be imported as zero, or as no key."""
    if stored is None or written is None:
        return stored == written or (has_column and stored == 0)
    return isclose(stored, written, rel_tol=1e-6, abs_tol=1e-6)


def _number(cell: str | None) -> float | None:
    """As the engine reads it: as far as it is a number."""
    found = re.match(NUMBER, (cell or "").strip())
    return float(found[0]) if found else None


def _time(time: float) -> str:
    return f"{time:.6g}"


def _shown(value: float | None) -> str:
    return "no key" if value is None else f"{value:.7g}"
