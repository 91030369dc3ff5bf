"""Has `pyarrow.compute` wrap each of its 300 functions when it is first used, and not all of them on import.

That takes a twelfth of a small review. Should pyarrow ever build its module in another way, it is imported as usual.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType, SimpleNamespace
from typing import Any

_NAME = "pyarrow.compute"
_USED_ON_IMPORT = ["utf8_zero_fill"]


class Finder:
    """An entry for `sys.meta_path`."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name == _NAME else None
        if spec and type(spec.loader) is SourceFileLoader:
            spec.loader = _Loader(name, spec.loader.path)
        return spec


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        blank = dict(vars(module))
        try:
            self._execute_lazily(module)
        except Exception:
            vars(module).clear()
            vars(module).update(blank)
            super().exec_module(module)

    def _execute_lazily(self, module: Any) -> None:
        __import__("pyarrow._compute")
        kernels: Any = sys.modules["pyarrow._compute"]
        get_registry, registry = kernels.function_registry, kernels.function_registry()
        few = SimpleNamespace(list_functions=lambda: _USED_ON_IMPORT, get_function=registry.get_function)
        kernels.function_registry = lambda: few
        try:
            super().exec_module(module)
        finally:
            kernels.function_registry = module.function_registry = get_registry
        names = set(registry.list_functions())

        def wrapped(name: str) -> Any:
            if name.removesuffix("_") not in names:  # `and` is spelled `and_`.
                raise AttributeError(f"module {_NAME!r} has no attribute {name!r}")
            kernel = registry.get_function(name.removesuffix("_"))
            # Its signature and documentation, which nothing reads, would take far longer.
            options = module._get_options_class(kernel)
            vars(module)[name] = module._make_generic_wrapper(name, kernel, options, arity=kernel.arity)
            return vars(module)[name]

        module.__getattr__ = wrapped
        wrapped("and_")  # If this fails, so would the rest.
