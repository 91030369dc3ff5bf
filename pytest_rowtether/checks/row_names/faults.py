"""Makes a fault of a mention."""

from typing import Any

from pytest_rowtether.checks.row_names.wording import place_of
from pytest_rowtether.files.tree import relative
from pytest_rowtether.references.mentions.mention import Mention
from pytest_rowtether.results.fault import Code, Fault, Fix
from pytest_rowtether.results.review import State
from pytest_rowtether.rules.subject import Scope
from pytest_rowtether.unreal.paths import object_path


def fault_at(scope: Scope, mention: Mention, code: Code, target: str, fix: Fix | None = None, **details: Any) -> Fault:
    """Its id has no line in it, so that it stays the same finding when lines move."""
    home = "" if mention.table else relative(mention.file, scope.project.site.folder)
    details["place"] = place_of(mention)
    fault = Fault(code, mention.file, mention.line, value=mention.value, details=details, fix=fix)
    fault.about = f"{home} {mention.value}"
    if code.state is State.FAIL:
        fault.row, fault.field = mention.row, mention.field
        fault.target, fault.missing = object_path(target), mention.value
    return fault
