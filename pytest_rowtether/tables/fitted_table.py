"""A table asset as the engine loads it into the structs that the C++ headers declare."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from pytest_rowtether.cache.keys import key_of
from pytest_rowtether.tables.asset_table import Asset, asset_table
from pytest_rowtether.unreal.assets.stored import TagPlaces
from pytest_rowtether.unreal.loading.cpp_fit import Filling, Fit
from pytest_rowtether.unreal.values import Kind, Value

Column = Callable[[str], list[Value]]


def fitted_asset(saved: Asset, origins: Mapping[str, Filling], fit: Fit) -> Asset:
    """The same origins give the same object, so that both sides of a comparison share a table that did not change."""
    columns = [(name, origin.stored_as, origin.fitted.type) for name, origin in origins.items()]
    # A column's type does not show which stored values fill the members of its structs.
    members = [(each.place, each.name) for each in fit.loaded if len(each.place) > 1]
    plan = repr([columns, members, [(loss.place, loss.fate) for loss in fit.losses if len(loss.place) > 1]])
    with saved.table.lock:
        if (Filling, plan) not in saved.table.memo:
            saved.table.memo[Filling, plan] = built = _build(saved, origins)
            built.table.content_key = saved.table.content_key and key_of(saved.table.content_key, plan)
        asset: Asset = saved.table.memo[Filling, plan]
    return asset


def _build(saved: Asset, origins: Mapping[str, Filling]) -> Asset:
    def column(read: Column, field: str) -> list[Value]:
        origin = origins[field]
        if origin.stored_as is None:
            return [origin.default] * len(saved.table)
        if origin.fitted.convert is None:
            return read(origin.stored_as)
        is_text_no_more = origin.fitted.type.kind in (Kind.NAME, Kind.STRING)
        values = (saved.stored.column if is_text_no_more else read)(origin.stored_as)
        distinct = {id(value): value for value in values}
        converted = {key: origin.fitted.convert(value) for key, value in distinct.items()}
        return [converted[id(value)] for value in values]

    def places(field: str, is_keyed: bool) -> TagPlaces | None:
        origin = origins[field]
        if saved.stored.places is None or origin.stored_as is None or origin.fitted.convert:
            return None
        return saved.stored.places(origin.stored_as, is_keyed)

    stored = replace(
        saved.stored,
        row_type=replace(saved.stored.row_type, members={name: origin.fitted.type for name, origin in origins.items()}),
        column=partial(column, saved.stored.column),
        keyed_column=partial(column, saved.stored.keyed_column),
        places=places,
        may_hold_deleted_entries=False,  # They have been looked for.
    )
    table = asset_table(stored, saved.table.package, saved.table.file)
    table.load_faults = saved.table.load_faults
    return Asset(table, stored, saved.digest)
