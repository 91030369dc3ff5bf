"""The words of `row-struct`."""

from pytest_rowtether.results.fault import Code, Fix

_ADD_REDIRECT = "add this under [CoreRedirects] in Config/DefaultEngine.ini:"
_ROWS = "{count:count row} ({rows:list 3})"
_LOST = "its values in " + _ROWS + " are lost"
_GONE = "{struct} no longer has the field {name}, so " + _LOST

RENAMED = Code(
    "field-renamed",
    _GONE + ".",
    "If that is meant, save the table again. If it was renamed to {heir}, " + _ADD_REDIRECT + " "
    '+PropertyRedirects=(OldName="{owner}.{name}",NewName="{owner}.{heir}")',
)
REPLACED = Code(
    "field-replaced",
    "{heir} was deleted from {struct} and added again, which makes it another field, so " + _LOST + ".",
    "Restore the struct, or enter the values again and save the table.",
)
REMOVED = Code("field-removed", _GONE + ".", "If that is meant, save the table again to clear them.", "Warning")
STILL_IN_SOURCE = Code(
    "field-in-source",
    _GONE + ", though {source:basename} still has that column.",
    "Restore the field, or delete the column and reimport.",
)
ROUNDED = Code(
    "field-rounded",
    "{name} of {struct} now holds whole numbers, so the fractions in " + _ROWS + " are cut off.",
    "Restore its type, or check the values and save the table again.",
    "Warning",
)
RETYPED = Code(
    "field-retyped",
    "{name} of {struct} was saved as {was} and is now {now}. The engine does not convert that, so " + _LOST + ".",
    "Restore its type, or enter or import the values again and save the table.",
)
STRUCT_RENAMED = (
    f"{RETYPED.advice} If the struct was renamed, {_ADD_REDIRECT} "
    '+StructRedirects=(OldName="{old}",NewName="{new}")'
)

ENUMERATOR_LOST = Code(
    "enumerator-lost", "{enum} no longer has {value}, so {field} loads as no valid choice in " + _ROWS + "."
)

STRUCT_DELETED = Code(
    "struct-deleted", "No header declares its row struct F{name} any more, so the game loads none of its rows."
)
STALE_REDIRECT = "A StructRedirects line in config renames F{old}, which is declared, to F{name}. Delete that line."
STRUCT_MOVED = Code(
    "struct-moved",
    "Its row struct {struct} is now in another module, so the game loads none of its rows.",
    "Move it back, or " + _ADD_REDIRECT + ' +StructRedirects=(OldName="{old}",NewName="{new}")',
)


def enumerator_fix(heir: str | None) -> Fix:
    advice = f"Pick another choice and save the table. If it was renamed{' to {new}' if heir else ''}, {_ADD_REDIRECT}"
    redirect = ' +EnumRedirects=(OldName="{enum}",ValueChanges=(("{value}","{new}")))'
    return Fix(advice + redirect, {"new": heir or "NewName"}, heir)


def deleted_struct_fix(heir: str) -> Fix:
    advice = f"Restore the struct, or delete the table. If it was renamed{heir and ' to F{new}'}, {_ADD_REDIRECT}"
    return Fix(advice + ' +StructRedirects=(OldName="{name}",NewName="{new}")', {"new": heir or "NewName"})
