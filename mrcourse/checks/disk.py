"""A simulated disk, on which the checker can crash or pause an attempt at any moment."""

from collections.abc import Callable
from typing import NamedTuple

BEFORE = "before"


class Crash(BaseException):
    """The machine has died. Like a real death, it gets past `except Exception`."""


class Moment(NamedTuple):
    """A point at which something could go wrong."""

    when: str
    operation: str = ""
    names: tuple[str, ...] = ()

    @property
    def call(self) -> str:
        return f"{self.operation}({', '.join(map(repr, self.names))})"

    def __str__(self) -> str:
        return f"{self.when} {self.call}" if self.operation else self.when


class Disk:
    """Text files by name. Every operation is atomic, except `write`."""

    def __init__(
        self, files: dict[str, str] | None = None, at: Callable[[Moment], None] | None = None
    ) -> None:
        """`at` is told of each moment."""
        self._files = {} if files is None else files
        self._at = at or (lambda moment: None)

    def write(self, name: str, text: str) -> None:
        """Empty the file or create it, and then fill it."""
        if not isinstance(name, str) or not isinstance(text, str):
            raise TypeError("A file's name and content are text. Use `str` or `json.dumps`.")
        self._before("write", name)
        self._files[name] = ""
        self._at(Moment("at the start of", "write", (name,)))
        self._files[name] = text[: len(text) // 2]
        self._at(Moment("halfway through", "write", (name,)))
        self._files[name] = text

    def read(self, name: str) -> str:
        self._before("read", name)
        return self._files[self._existing(name)]

    def rename(self, old: str, new: str) -> None:
        """Give a file another name. If there is a file called `new`, it is replaced."""
        self._before("rename", old, new)
        self._files[new] = self._files.pop(self._existing(old))

    def delete(self, name: str) -> None:
        self._before("delete", name)
        del self._files[self._existing(name)]

    def exists(self, name: str) -> bool:
        self._before("exists", name)
        return name in self._files

    def names(self) -> list[str]:
        self._before("names")
        return sorted(self._files)

    def _before(self, operation: str, *names: str) -> None:
        self._at(Moment(BEFORE, operation, names))

    def _existing(self, name: str) -> str:
        if name not in self._files:
            raise FileNotFoundError(f"There is no file {name!r}.")
        return name

    def __repr__(self) -> str:
        return f"Disk({self._files})"
