"""Put back what a learner's code has replaced, before a test relies on it.

Tests run in the same process as the answers, so this stops the easy tricks and not all of them.
"""

import importlib
import sys
from collections.abc import Iterator
from types import FunctionType, ModuleType
from typing import Any

LIBRARIES = ("builtins", "math", "statistics", "numpy", "pandas")
WATCHED = ("mrcourse.checks", "numpy.testing", "pandas.testing")


class Originals:
    def __init__(self) -> None:
        self.imported: dict[str, ModuleType] = {}  # by the names that the course's cells gave them
        self._values: dict[tuple[Any, str], tuple[Any, Any]] = {}
        for name in LIBRARIES:
            self._note(importlib.import_module(name))

    def remember(self, new_names: dict[str, Any]) -> None:
        """Call this after a cell of the course's own, with the names that it bound."""
        self.imported |= {k: v for k, v in new_names.items() if isinstance(v, ModuleType)}
        for name, module in list(sys.modules.items()):
            if name.startswith(WATCHED):
                self._note(module)

    def restore(self) -> list[str]:
        """Returns the names of whatever had been replaced."""
        replaced = []
        for (owner, name), (value, code) in self._values.items():
            if owner.__dict__.get(name) is not value or (code and value.__code__ is not code):
                replaced += [f"{owner.__name__}.{name}"]
                _set(owner, name, value)
                if code:
                    value.__code__ = code
        return replaced

    def _note(self, module: ModuleType) -> None:
        for owner in _with_its_classes(module):
            for name, value in vars(owner).items():
                if callable(value) and name not in _IPYTHONS:
                    code = value.__code__ if isinstance(value, FunctionType) else None
                    self._values.setdefault((owner, name), (value, code))


_set = setattr  # which could itself be replaced
_IPYTHONS = ("display", "get_ipython", "exit", "quit", "_")  # it swaps these built-ins as it runs


def _with_its_classes(module: ModuleType) -> Iterator[Any]:
    yield module
    if module.__name__.startswith("mrcourse"):
        classes = (value for value in vars(module).values() if isinstance(value, type))
        yield from (cls for cls in classes if cls.__module__ == module.__name__)
