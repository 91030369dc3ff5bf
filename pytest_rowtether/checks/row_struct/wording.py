"""The words of `row-struct`."""

from pytest_rowtether.results.fault import Code, Fix
from pytest_rowtether.results.review import State

_ADD_REDIRECT = "add this under [CoreRedirects] in Config/DefaultEngine.ini:"
_STRUCT_REDIRECT = '+StructRedirects=(OldName="{old}",NewName="{new}")'
_CHECK_IN_EDITOR = "Open the table in the editor, check the values, and save it."
_RESTORE_TYPE = "Restore its type, or enter or import the values again and save the table."
_ROWS = "{count:count row} ({rows:list 3})"
_LOST = "its values in " + _ROWS + " are lost"
_GONE = "{struct} no longer has the field {name}, so " + _LOST

_FIELD_REDIRECT = '+PropertyRedirects=(OldName="{owner}.{name}",NewName="{owner}.{heir}")'
_MEANT = "If that is meant, save the table again."

RENAMED = Code(
    "field-renamed", _GONE + ".", f"{_MEANT} If it was renamed to {{heir}}, {_ADD_REDIRECT} {_FIELD_REDIRECT}"
)
RENAMED_AGAIN = RENAMED._replace(
    advice=_MEANT
    + " The engine applies one redirect, not a chain. So if it was renamed to {heir}, put this in place of "
    "the line that leads it to {via}: " + _FIELD_REDIRECT
)
MISDIRECTED = Code(
    "field-renamed",
    "A PropertyRedirects line in config leads {name} of {struct} to {via}, which is no field, so " + _LOST + ".",
    "Delete that line.",
)
DEPRECATED = Code(
    "field-deprecated",
    "{name} of {struct} is deprecated, and no code carries it over. The engine neither saves nor cooks it, so "
    + _LOST
    + ".",
    _MEANT + " Else copy it in the struct's PostSerialize, or delete it and redirect it to its successor.",
    "Warning",
)
EDITOR_ONLY = Code(
    "field-editor-only",
    "{name} of {struct} is now editor-only, so a packaged game lacks its values in " + _ROWS + ".",
    "If the game needs them, move the field out of `#if WITH_EDITORONLY_DATA`.",
    "Warning",
)
MAYBE_REMOVED = Code(
    "field-unsure",
    "{struct} no longer declares the field {name}. Whether its base or its own code loads the values in "
    + _ROWS
    + " cannot be told.",
    _CHECK_IN_EDITOR,
    state=State.NOT_EVALUABLE,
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
    _RESTORE_TYPE,
)
MAYBE_CONVERTED = Code(
    "field-unsure",
    "{name} of {struct} was saved as {was} and is now {now}. Whether the values in "
    + _ROWS
    + " are converted cannot be told.",
    _CHECK_IN_EDITOR,
    state=State.NOT_EVALUABLE,
)
NARROWED = Code(
    "field-narrowed",
    "{name} of {struct} now takes {least:number} to {most:number}, so its values in "
    + _ROWS
    + " load as other numbers.",
    _RESTORE_TYPE,
)
SHORTENED = NARROWED._replace(says="{name} of {struct} now has {now} items, so the others in " + _ROWS + " are lost.")
NO_SUCH_ENTRY = Code(
    "field-narrowed",
    "{name} of {struct} is now {now}, which has no entry for the numbers in "
    + _ROWS
    + ", so they load as no valid choice.",
    "Give the enum those values, or pick choices and save the table.",
)
MADE_BOOL = ROUNDED._replace(says="{name} of {struct} is now a bool, so the numbers in " + _ROWS + " all load as true.")
_REPOINTED = "{name} of {struct} pointed at {was} and now points at {now}"
OTHER_CLASS = Code("field-retyped", _REPOINTED + ", so its values in " + _ROWS + " load as None.", _RESTORE_TYPE)
MAYBE_OTHER_CLASS = Code(
    "field-repointed",
    _REPOINTED + ". Any of its values in " + _ROWS + " that is no {now} loads as None.",
    _CHECK_IN_EDITOR,
    "Warning",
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
_HELD = "{field} holds F{name} in " + _ROWS
HELD_STRUCT_DELETED = STRUCT_DELETED._replace(
    says=_HELD + ". No header declares that struct any more, so they load empty."
)
HELD_STRUCT_MOVED = STRUCT_MOVED._replace(says=_HELD + ". That struct is now in another module, so they load empty.")


def enumerator_fix(heir: str | None, formers: list[str]) -> Fix:
    advice = f"Pick another choice and save the table. If it was renamed{' to {new}' if heir else ''}, "
    redirect = '+EnumRedirects=(OldName="{enum}",ValueChanges=(("{value}","{new}")))'
    return Fix(advice + _add(redirect, formers), {"new": heir or "NewName"}, heir)


def deleted_struct_fix(old: str, heir: str, formers: list[str]) -> Fix:
    advice = f"Restore the struct, or stop using it. If it was renamed{heir and ' to F{new}'}, "
    return Fix(advice + _add(_STRUCT_REDIRECT, formers), {"old": old, "new": heir or "NewName", "formers": formers})


def renamed_struct_fix(old: str, new: str, formers: list[str]) -> Fix:
    advice = f"{RETYPED.advice} If the struct was renamed, {_add(_STRUCT_REDIRECT, formers)}"
    return Fix(advice, {"old": old, "new": new, "formers": formers})


def _add(redirect: str, formers: list[str]) -> str:
    """`formers` are the names that other redirects lead from, to the one that is renamed now."""
    first = "lead the redirect of {formers:list} to {new} too, since the engine follows no chain, and " * bool(formers)
    return f"{first}{_ADD_REDIRECT} {redirect}"
