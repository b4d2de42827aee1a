"""`from mrcourse.checks.assignments import NAME` gives the checks in that assignment's folder.

They are in `checks.py`, or in any modules of a folder `checks`.
"""

import importlib
import sys
from functools import partial
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from mrcourse import checks, paths

__path__ = []  # the finder below supplies every module of this package


class ChecksAreElsewhere(Exception):
    """A student's process holds no check, so one that their own cell calls is passed over."""


class _Finder(MetaPathFinder, Loader):
    is_withholding = False

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        package, _dot, assignment = name.rpartition(".")
        if package != __name__:
            return None
        if self.is_withholding:
            return ModuleSpec(name, self, is_package=True)
        # The notebook's own folder comes first, for a class that has its own copy.
        here = [Path.cwd()] if Path(f"{assignment}.ipynb").is_file() else []
        for folder in [*here, paths.EXERCISES / assignment]:
            if (folder / "checks.py").is_file():
                return spec_from_file_location(name, folder / "checks.py")
            if (folder / "checks").is_dir():
                spec = ModuleSpec(name, self, is_package=True)
                spec.submodule_search_locations = [str(folder / "checks")]
                return spec
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(_other_name, self.is_withholding)
        files = (file for folder in module.__path__ for file in sorted(Path(folder).glob("*.py")))
        parts = [importlib.import_module(f".{file.stem}", module.__name__) for file in files]
        for part in parts:
            vars(module).update({k: v for k, v in vars(part).items() if hasattr(v, "is_check")})


def withhold_checks() -> None:
    _finder.is_withholding = True


def _other_name(is_withheld: bool, name: str) -> Any:
    """Set-up cells also import names such as `Disk` from an assignment."""
    if name in checks.__all__:
        return getattr(checks, name)
    if is_withheld and not name.startswith("_"):
        return _pass_over
    raise AttributeError(f"This assignment has no check called {name!r}.")


def _pass_over(*_: Any, **__: Any) -> None:
    raise ChecksAreElsewhere("Checks run outside the student's process.")


sys.meta_path.insert(0, _finder := _Finder())
