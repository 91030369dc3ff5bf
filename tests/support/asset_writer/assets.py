"""Each function returns the bytes of one kind of asset. `engine` is a key of `ENGINES`."""

import json
from struct import pack

from tests.support.asset_writer.package import Package, array, fstring, int32
from tests.support.asset_writer.properties import (
    BOOL,
    FLOAT,
    NAME,
    OBJECT,
    SOFT_OBJECT,
    STRING,
    TEXT,
    Array,
    Enum,
    Map,
    Native,
    Struct,
)  # fmt: skip

ENGINE = "5.4"
DATA_TABLE = "/Script/Engine.DataTable"

_PIN_CATEGORIES = {"str": "string", "enum": "byte", "double": "real"}
_TERMINAL = Struct("EdGraphTerminalType", {"TerminalCategory": NAME, "TerminalSubCategoryObject": OBJECT})
_VARIABLE = Struct(
    "StructVariableDescription",
    {
        "VarName": NAME,
        "FriendlyName": STRING,
        "DefaultValue": STRING,
        "Category": NAME,
        "SubCategoryObject": SOFT_OBJECT,
        "PinValueType": _TERMINAL,
        "ContainerType": Enum("EPinContainerType", ["None", "Array", "Set", "Map"]),
    },
)


def table(
    path,
    struct,
    rows,
    *,
    engine=ENGINE,
    source="",
    md5="",
    key_field="",
    flags=(),
    parents=(),
    class_path=DATA_TABLE,
    editor_only=(),
):
    """`rows` is a dict of dicts, or a list of pairs. `flags` names true settings, such as `bIgnoreExtraFields`."""
    package = Package(path, engine)
    package.editor_only = set(editor_only)
    struct.declare(package)
    tags = OBJECT.tag(package, "RowStruct", struct.path)
    tags += b"".join(BOOL.tag(package, flag, True) for flag in flags)
    if key_field:
        tags += STRING.tag(package, "ImportKeyField", key_field)
    if parents:
        tags += Array(OBJECT).tag(package, "ParentTables", parents)
    pairs = rows.items() if isinstance(rows, dict) else rows
    payload = array(package.name(name) + struct.encode(package, row) for name, row in pairs)
    package.export(class_path, package.asset_name, tags, payload)
    record = _record_import(package, source, md5)
    return package.build(class_path, {"AssetImportData": record, "RowStructure": struct.name})


def _record_import(package, source, md5):
    record = json.dumps([{"RelativeFilename": source, "FileMD5": md5}] if source else [], ensure_ascii=False)
    package.export("/Script/Engine.AssetImportData", "AssetImportData", outer=1, prefix=fstring(record))
    return record


def composite(path, struct, parents, *, engine=ENGINE, stale_rows=()):
    class_path = "/Script/Engine.CompositeDataTable"
    return table(path, struct, stale_rows, engine=engine, parents=parents, class_path=class_path)


def string_table(path, wordings, *, engine=ENGINE, namespace="", metadata=None, notes=False, name=None):
    """`metadata` is a dict of dicts, by key. With `notes`, each entry has a third string.

    With a `name`, the table is the second asset of its file.
    """
    package = Package(path, engine)
    if name:
        package.export("/Script/Talk.TalkScript", package.asset_name)
    payload = fstring(namespace)
    payload += array(fstring(key) + fstring(wording) + fstring("Note") * notes for key, wording in wordings.items())
    payload += array(
        fstring(key) + array(package.name(name) + fstring(value) for name, value in values.items())
        for key, values in (metadata or {}).items()
    )
    package.export("/Script/Engine.StringTable", name or package.asset_name, payload=payload)
    return package.build("/Script/Talk.TalkScript" if name else "/Script/Engine.StringTable")


def curve_table(path, curves, *, engine=ENGINE, parents=None, source="", md5=""):
    """`curves` gives each row's keys as pairs of time and value. With `parents` it is a composite."""
    package = Package(path, engine)
    class_path = "/Script/Engine.CurveTable" if parents is None else "/Script/Engine.CompositeCurveTable"
    curve = Struct("SimpleCurve", {"Keys": Array(Native("SimpleCurveKey", "ff")), "DefaultValue": FLOAT})
    rows = [package.name(name) + curve.encode(package, {"Keys": keys}) for name, keys in curves.items()]
    tags = Array(OBJECT).tag(package, "ParentTables", parents) if parents else b""
    payload = int32(len(rows)) + b"\1" * (package.fortnite >= 23) + b"".join(rows)
    package.export(class_path, package.asset_name, tags, payload)
    if source:
        _record_import(package, source, md5)
    return package.build(class_path)


def data_asset(path, struct, values, *, engine=ENGINE):
    """`struct` stands for the asset's class. Only `values` are stored, as if the rest were at their defaults."""
    package = Package(path, engine)
    class_path = f"{struct.path}_C" if struct.is_blueprint else struct.path
    tags = b"".join(struct.fields[name].tag(package, name, value) for name, value in values.items())
    package.export(class_path, package.asset_name, tags)
    return package.build(class_path)


def blueprint_class(struct, defaults, *, engine=ENGINE, parent="/Script/Engine.PrimaryDataAsset", variables=None):
    """The class of `data_asset`. It adds `variables`, which are all the struct's fields unless given."""
    package = Package(struct.package, engine)
    described = [{"VarName": name} for name in (struct.fields if variables is None else variables)]
    tags = OBJECT.tag(package, "ParentClass", parent)
    tags += Array(Struct("BPVariableDescription", {"VarName": NAME})).tag(package, "NewVariables", described)
    package.export("/Script/Engine.Blueprint", struct.name, tags)
    tags = b"".join(struct.fields[name].tag(package, name, value) for name, value in defaults.items())
    package.export(f"{struct.path}_C", f"Default__{struct.name}_C", tags)
    return package.build("/Script/Engine.Blueprint")


def empty_package(path, *, engine=ENGINE, metadata=False):
    package = Package(path, engine)
    if metadata:
        package.export("/Script/CoreUObject.MetaData", "PackageMetaData")
    return package.build(None)


def blueprint_struct(struct, *, engine=ENGINE, default_texts=None):
    """Engines 4.10 and 4.15 store defaults only as text: `default_texts`, or else `str` of each default given."""
    package = Package(struct.package, engine)
    texts = {field: str(value) for field, value in struct.defaults.items() if value != struct.fields[field].zero}
    texts |= default_texts or {}
    payload = int32(0) + array([])
    if package.core >= 4:
        payload += array(_field(package, struct.stored_names[name], field) for name, field in struct.fields.items())
    payload += bytes(12)
    if package.framework >= 32:
        payload += struct.encode(package, struct.defaults)
    package.export("/Script/Engine.UserDefinedStruct", struct.name, payload=payload)
    variables = [_variable(struct, field, texts.get(field, "")) for field in struct.fields]
    tags = Array(_VARIABLE).tag(package, "VariablesDescriptions", variables)
    package.export("/Script/UnrealEd.UserDefinedStructEditorData", "EditorData", tags, outer=1)
    return package.build("/Script/Engine.UserDefinedStruct")


def _category(declared):
    kind = declared.kind.removesuffix("Property").lower()
    return _PIN_CATEGORIES.get(kind, kind)


def _variable(struct, field, default_text):
    declared = struct.fields[field]
    pin, *value = declared.inner or [declared]
    terminal = {"TerminalCategory": _category(value[0]), "TerminalSubCategoryObject": value[0].path} if value else {}
    return {
        "VarName": struct.stored_names[field],
        "FriendlyName": field,
        "DefaultValue": default_text,
        "Category": _category(pin),
        "SubCategoryObject": pin.path,
        "PinValueType": terminal,
        "ContainerType": type(declared).__name__ if declared.inner else "None",
    }


def _field(package, name, declared):
    kind = declared.kind.removesuffix("Property")
    tail = bytes(6 if kind == "Bool" else 4 * (kind in ("Byte", "Enum", "Struct", "Object", "SoftObject")))
    tail += bytes(8 * kind.endswith("Class"))
    tail += package.name("None") * (kind == "Enum") + b"".join(_field(package, name, item) for item in declared.inner)
    metadata = int32(1) + array([package.name("DisplayName") + fstring(name)])
    return package.name(declared.kind) + package.name(name) + bytes(4) + metadata + bytes(27) + tail


def blueprint_enum(enum, *, engine=ENGINE):
    package = Package(enum.package, engine)
    shown = {enum.stored_name(choice): choice for choice in enum.choices}
    if package.editor >= 13:
        tags = Map(NAME, TEXT).tag(package, "DisplayNameMap", shown)
    else:
        tags = Array(TEXT).tag(package, "DisplayNames", enum.choices)
    entries = array(
        package.name(f"{enum.name}::{name}") + pack("<q" if package.core >= 2 else "<B", value)
        for value, name in enumerate([*shown, f"{enum.name}_MAX"])
    )
    payload = bytes(4 * (package.framework < 29)) + entries + b"\1" + bytes(package.fortnite >= 255)
    package.export("/Script/Engine.UserDefinedEnum", enum.name, tags, payload)
    return package.build("/Script/Engine.UserDefinedEnum")


def redirector(path, destination, *, engine=ENGINE):
    package = Package(path, engine)
    class_path = "/Script/CoreUObject.ObjectRedirector"
    package.export(class_path, package.asset_name, payload=int32(package.index(destination, DATA_TABLE)))
    return package.build(class_path)


def asset(
    path, references=None, *, engine=ENGINE, class_path="/Script/Engine.Blueprint", classes=None, size=0, soft=()
):
    """A Blueprint, map or the like, with `size` bytes of body.

    `references` gives row names by table path; `classes` gives the class of any that is no plain DataTable.
    `soft` has the paths that it refers to softly.
    """
    package = Package(path, engine)
    for target, names in (references or {}).items():
        package.searchable[package.index(target, (classes or {}).get(target, DATA_TABLE))] = names
    for target in soft:
        package.soft_path(target)
    package.export(class_path, package.asset_name, payload=bytes(size))
    return package.build(class_path)
