"""An error in the student's process, as plain text."""

from types import ModuleType
from typing import Any, NamedTuple

from mrcourse.engine.child import describe

LONGEST = 2000


class Raised(NamedTuple):
    kind: str
    message: str
    description: str = ""  # with the student's own line
    builtin: str = "Exception"  # the nearest of its base classes that every process has
    missing_name: str = ""  # of a NameError
    lacks: str = ""  # what this machine may lack, where the student's own did not

    @classmethod
    def of(cls, error: BaseException) -> "Raised":
        return cls(
            kind=type(error).__name__,
            message=str(error)[:LONGEST],
            description=describe(error)[:LONGEST],
            builtin=builtin_base(type(error)),
            missing_name=(error.name or "") if isinstance(error, NameError) else "",
            lacks=_what_is_lacking(error),
        )

    @classmethod
    def parse(cls, fields: Any) -> "Raised | None":
        """Read one that a student's process has sent."""
        is_whole = isinstance(fields, list | tuple) and len(fields) == len(cls._fields)
        if not is_whole or not all(isinstance(field, str) for field in fields):
            return None
        return cls._make(as_text(field, LONGEST) for field in fields)

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}".removesuffix(": ")


def builtin_base(kind: type[BaseException]) -> str:
    return next(base.__name__ for base in kind.__mro__ if base.__module__ == "builtins")


def as_text(text: str, longest: int) -> str:
    return text[:longest].encode(errors="replace").decode()  # a lone surrogate cannot be saved


def _what_is_lacking(error: BaseException) -> str:
    is_modules = isinstance(error, AttributeError) and isinstance(error.obj, ModuleType)
    if isinstance(error, ImportError) or is_modules:
        return "a package, or a newer version of one"
    if isinstance(error, EOFError):
        return "a keyboard"
    # The simulated disk's errors have no number.
    if isinstance(error, OSError) and (error.errno or error.__context__):
        return "a file or the network"
    return ""
