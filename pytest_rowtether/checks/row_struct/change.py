"""The baseline's headers show what an asset does not: which struct declared a field, and as a pointer to what."""

from collections.abc import Iterator
from functools import partial

from pytest_rowtether.change.change import Change
from pytest_rowtether.change.declarations import former_loading, renamed_enumerators
from pytest_rowtether.checks.row_struct import wording
from pytest_rowtether.checks.row_struct.fields import cpp_field_fault, declared_at, is_set
from pytest_rowtether.checks.row_struct.missing_struct import missing_struct_faults
from pytest_rowtether.checks.row_struct.stored_rows import StoredRows
from pytest_rowtether.results.fault import Code, Fault
from pytest_rowtether.rules.outcome import Outcome, Outcomes
from pytest_rowtether.tables.asset_table import Asset
from pytest_rowtether.unreal.cpp.code import lies_in_module
from pytest_rowtether.unreal.cpp.declarations import Property
from pytest_rowtether.unreal.loading.classes import fits_class, pointee
from pytest_rowtether.unreal.loading.conversions import Loads, conversion, innermost
from pytest_rowtether.unreal.loading.cpp_fit import Fit, LoadedField
from pytest_rowtether.unreal.loading.places import Fate, label
from pytest_rowtether.unreal.loading.successors import are_alike
from pytest_rowtether.unreal.values import Kind


def on_change(change: Change, outcomes: Outcomes) -> None:
    for outcome in outcomes:
        table = outcome.table
        if table is None or outcome.spoiled or table.package.lower() in change.after.previews:
            continue
        if asset := change.after.asset(table.package):
            faults = list(_lost_structs(change, asset, outcome))
            _name_renamed_enumerators(change, outcome)
            saved, fit = change.after.row_structs.loading(asset)
            if fit and (former := former_loading(change, table.package)) and former.fit:
                fields = _Fields(change, saved, fit, former.saved, former.fit)
                fields.tell_renames_from_deletions(outcome)
                faults += [*fields.undeclared(), *fields.redeclared()]
            for fault in faults:
                outcome.report(fault)
            if faults:
                outcome.settle_rows(applies=True)


def _name_renamed_enumerators(change: Change, outcome: Outcome) -> None:
    for fault in outcome.faults:
        if fault.code == wording.ENUMERATOR_LOST:
            heirs = renamed_enumerators(change, fault.details["enum"])
            if heirs is not None:
                fault.fix = wording.enumerator_fix(heirs.get(str(fault.value)), fault.details["formers"])


def _lost_structs(change: Change, asset: Asset, outcome: Outcome) -> Iterator[Fault]:
    """Those that only the baseline shows to have been the project's."""
    former = change.before.row_structs.readable_struct
    known = {fault.details.get("path") for fault in outcome.faults}
    for fault in missing_struct_faults(change.after, asset, lambda path: bool(former(path))):
        path = fault.details["path"]
        if path in known or not (struct := former(path)):
            continue
        if fault.kind == wording.STRUCT_MOVED.kind and not lies_in_module(struct.file, path):
            continue
        # A plugin can leave the repository and still be installed with the engine.
        has_left = "/plugins/" in f"/{struct.file.lower()}" and not change.after.row_structs.code.module_folder(path)
        fault.severity = "Warning" if has_left and fault.kind == wording.STRUCT_DELETED.kind else None
        yield fault


class _Fields:
    """The fields of one table, as each side stores and declares them."""

    def __init__(self, change: Change, saved: Asset, fit: Fit, old_saved: Asset, old_fit: Fit) -> None:
        self._change, self._fit, self._old_fit = change, fit, old_fit
        self._rows = StoredRows(saved.stored.row_names, saved.stored.column)
        self._old_rows = StoredRows(old_saved.stored.row_names, old_saved.stored.column)
        self._is_resaved = not change.after.files.is_same(saved.table.file, change.before.files, old_saved.table.file)
        self._was_loaded = {each.place: each for each in old_fit.loaded}
        self._fault_of = partial(cpp_field_fault, change.after, saved, fit, self._rows)

    def tell_renames_from_deletions(self, outcome: Outcome) -> None:
        """A field that is added where another was deleted before is not that one renamed."""
        deleted = {loss.place for loss in self._old_fit.losses if loss.fate is Fate.REMOVED and not loss.successor}
        for loss in self._fit.losses:
            if loss.successor and loss.place in deleted and not are_alike(loss.name, loss.successor):
                renamed, removed = self._fault_of(loss), self._fault_of(loss.with_no_successor())
                key = renamed and (renamed.code, renamed.field, renamed.about)
                outcome.faults = [
                    removed or each if (each.code, each.field, each.about) == key else each for each in outcome.faults
                ]

    def undeclared(self) -> Iterator[Fault]:
        """A field that the project declared is not one of a base outside it, unless the base is new."""
        for loss in self._fit.unclaimed:
            if (was := self._was_loaded.get(loss.place)) and (fault := self._fault_of(loss)):
                old, new = self._old_fit.structs[was.struct], self._fit.structs[loss.struct]
                if new.stores_itself or old.owners[-1].base != new.owners[-1].base:
                    fault.code = wording.MAYBE_REMOVED
                yield fault

    def redeclared(self) -> Iterator[Fault]:
        """Fields that are stored alike, and now are editor-only, point at another class, or have another shape."""
        for field in self._fit.loaded:
            was = self._was_loaded.get(field.place)
            old = was and self._old_fit.structs[was.struct].declaration_of(was.name)
            new = self._fit.structs[field.struct].declaration_of(field.name)
            if not (was and old and new):
                continue
            if new.is_editor_only and not old.is_editor_only:
                yield from self._faults(wording.EDITOR_ONLY, field, self._rows.holding(field.place, is_set))
            if old.type != new.type and (loads := self._still_fits(old, new)) is not Loads.YES:
                code = wording.OTHER_CLASS if loads is Loads.NO else wording.MAYBE_OTHER_CLASS
                rows = self._rows_with_old_values(field)
                yield from self._faults(code, field, rows, was=pointee(old.type), now=pointee(new.type))
            if not self._is_resaved:
                yield from self._reshaped(field, was, old.fixed_length, new.fixed_length)

    def _reshaped(self, field: LoadedField, was: LoadedField, old_length: str, length: str) -> Iterator[Fault]:
        """An asset records no array's fixed length and, before Unreal 5.4, not the struct that a map or set holds."""
        if old_length.isdecimal() and length.isdecimal():
            most = int(length)
            rows = self._rows.holding(field.place, lambda items: type(items) is list and any(map(is_set, items[most:])))
            yield from self._faults(wording.SHORTENED, field, rows, now=length)
            return
        old = self._old_fit.structs[was.struct].type.members[was.name]
        new, held = self._fit.structs[field.struct].type.members[field.name], innermost(field.stored)
        is_unnamed = held.kind in (Kind.UNTYPED, Kind.STRUCT) and not held.name
        loads_by_member = held.members and innermost(new).name in self._fit.structs
        is_other_array = field.stored.kind is new.kind is Kind.ARRAY and bool(old_length) != bool(length)
        if is_other_array or (is_unnamed and not loads_by_member and conversion(old, new) is Loads.NO):
            words = {"was": f"{'fixed ' * bool(old_length)}{old}", "now": f"{'fixed ' * bool(length)}{new}"}
            yield from self._faults(wording.MAYBE_CONVERTED, field, self._rows.holding(field.place, is_set), **words)

    def _rows_with_old_values(self, field: LoadedField) -> list[str]:
        """Values that the change enters were picked for the field as it is now."""
        old = {repr(value) for value in self._old_rows.distinct(field.place) if is_set(value)}
        return self._rows.holding(field.place, lambda value: repr(value) in old)

    def _still_fits(self, old: Property, new: Property) -> Loads:
        before, after = pointee(old.type), pointee(new.type)
        if not (before and after) or self._change.after.redirects.class_(before[1:]).rpartition(".")[2] == after[1:]:
            return Loads.YES
        return fits_class(before, after, self._change.after.row_structs.base_of_class)

    def _faults(self, code: Code, field: LoadedField, rows: list[str], **details: str) -> Iterator[Fault]:
        definition = self._fit.structs[field.struct]
        words = {"struct": definition.owners[0].name, "name": field.name, "rows": rows, "count": len(rows), **details}
        if rows:
            file, line = declared_at(field.name, definition)
            yield Fault(code, file, line, field=label(field.place), about=field.struct, details=words)
