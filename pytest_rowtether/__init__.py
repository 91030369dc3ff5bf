"""Check Unreal Engine DataTables with no editor. `open_project` is the Python API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pytest_rowtether.python_api import ChangedFiles, GameProject, open_project

__version__ = "0.3.1"
__all__ = ["ChangedFiles", "GameProject", "open_project"]


def __getattr__(name: str) -> Any:
    """pytest imports this package on every run, so the API is imported only when it is asked for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.python_api"), name)
