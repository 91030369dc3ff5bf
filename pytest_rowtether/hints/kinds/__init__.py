"""The kinds of hint. Each module here has its wording and a `KIND`, and is found by being here."""

import pkgutil
from importlib import import_module

from pytest_rowtether.hints.kind import HintKind

KINDS: list[HintKind] = [import_module(module.name).KIND for module in pkgutil.iter_modules(__path__, f"{__name__}.")]
