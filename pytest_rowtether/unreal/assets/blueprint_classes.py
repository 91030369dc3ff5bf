"""What the asset of a Blueprint class declares: its parent, its variables and its defaults."""

from typing import NamedTuple

from pytest_rowtether import limits
from pytest_rowtether.errors import Unavailable
from pytest_rowtether.unreal.assets.cursor import Undecodable
from pytest_rowtether.unreal.assets.library import TypeLibrary, is_blueprint_package
from pytest_rowtether.unreal.assets.package import Package, PackageCursor, package_of
from pytest_rowtether.unreal.assets.structs import read_properties


class BlueprintClass(NamedTuple):
    parent: str
    """The parent class's object path."""
    variables: list[str]
    """Those that it adds. Each is zero unless `defaults` stores it."""
    defaults: PackageCursor
    """At the properties of its default object."""
    guids: list[str]
    """Those of its variables."""


def class_chain(path: str, library: TypeLibrary) -> list[BlueprintClass]:
    """A Blueprint class and its Blueprint ancestors, nearest first, as far as they can be loaded."""
    chain: list[BlueprintClass] = []
    while is_blueprint_package(path) and len(chain) < limits.NESTING:
        try:
            chain.append(_read_class(*library.open(package_of(path))))
        except (Unavailable, Undecodable) as error:
            library.report("class", package_of(path), error)
            break
        path = library.redirects.class_(chain[-1].parent)
    return chain


def _read_class(package: Package, data: bytes) -> BlueprintClass:
    defaults = next((export for export in package.top_exports() if export.name.startswith("Default__")), None)
    properties = read_properties(package.body(package.main_export(), data), TypeLibrary().codec)
    parent, variables = properties.get("ParentClass"), properties.get("NewVariables", [])
    if defaults is None or not isinstance(parent, str) or not isinstance(variables, list):
        raise Unavailable("it is not a Blueprint class; restore the class's asset")
    names = [str(variable.get("VarName")) for variable in variables if isinstance(variable, dict)]
    guids = [str(variable.get("VarGuid")) for variable in variables if isinstance(variable, dict)]
    return BlueprintClass(parent, names, package.body(defaults, data), guids)
