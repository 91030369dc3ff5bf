"""The built-in checks. Each folder here is one, and nothing else needs to know of it.

Its `__init__.py` defines `CHECK`. Its `change.py`, if it has one, defines `on_change`, and alone may see the baseline.
"""

import os
import pkgutil
from dataclasses import replace
from importlib import import_module

from pytest_rowtether.checks.check import Check


def built_in_checks() -> list[Check]:
    names = (module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)
    return sorted(map(_load, names), key=lambda check: check.rank)


def _load(name: str) -> Check:
    package = import_module(f"{__name__}.{name}")
    check: Check = package.CHECK
    if not os.path.exists(os.path.join(package.__path__[0], "change.py")):
        return check
    # Imported when it is called, so that a run with no baseline does not pay for it.
    return replace(check, on_change=lambda *given: import_module(".change", package.__name__).on_change(*given))
