"""The words of `row-struct`."""

from pytest_rowtether.results.fault import Code, Fix

_ADD_REDIRECT = "add this under [CoreRedirects] in Config/DefaultEngine.ini:"
_STRUCT_REDIRECT = '+StructRedirects=(OldName="{old}",NewName="{new}")'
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

ENUMERATOR_LOST = Code(
    "enumerator-lost", "{enum} no longer has {value}, so {field} loads as no valid choice in " + _ROWS + "."
)
ENUMERATOR_LEFT_OUT = Code(
    "enumerator-lost",
    "{value} is stored under the former name of {enum}, which the engine no longer overlooks once an enum has "
    "ValueChanges. So {field} loads as no valid choice in " + _ROWS + ".",
    'Add ("{entry}","{entry}"), or its new name in second place, to the ValueChanges of that redirect.',
)

STRUCT_DELETED = Code(
    "struct-deleted", "No header declares its row struct F{name} any more, so the game loads none of its rows."
)
STALE_REDIRECT = "A StructRedirects line in config renames F{old}, which is declared, to F{name}. Delete that line."
STRUCT_MOVED = Code(
    "struct-moved",
    "Its row struct {struct} is now in another module, so the game loads none of its rows.",
    f"Move it back, or {_ADD_REDIRECT} {_STRUCT_REDIRECT}",
)


def enumerator_fix(heir: str | None, formers: list[str]) -> Fix:
    advice = f"Pick another choice and save the table. If it was renamed{' to {new}' if heir else ''}, "
    redirect = '+EnumRedirects=(OldName="{enum}",ValueChanges=(("{value}","{new}")))'
    return Fix(advice + _add(redirect, formers), {"new": heir or "NewName"}, heir)


def deleted_struct_fix(old: str, heir: str, formers: list[str]) -> Fix:
    advice = f"Restore the struct, or delete the table. If it was renamed{heir and ' to F{new}'}, "
    return Fix(advice + _add(_STRUCT_REDIRECT, formers), {"old": old, "new": heir or "NewName", "formers": formers})


def renamed_struct_fix(old: str, new: str, formers: list[str]) -> Fix:
    advice = f"{RETYPED.advice} If the struct was renamed, {_add(_STRUCT_REDIRECT, formers)}"
    return Fix(advice, {"old": old, "new": new, "formers": formers})


def _add(redirect: str, formers: list[str]) -> str:
    """`formers` are the names that other redirects lead from, to the one that is renamed now."""
    first = "lead the redirect of {formers:list} to {new} too, since the engine follows no chain, and " * bool(formers)
    return f"{first}{_ADD_REDIRECT} {redirect}"
