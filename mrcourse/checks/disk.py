"""A simulated disk, on which the checker can crash or pause an attempt at any moment."""

from collections.abc import Callable


class Crash(BaseException):
    """The machine has died. Like a real death, it gets past `except Exception`."""


class Disk:
    """Text files by name. Every operation is atomic, except `write`."""

    def __init__(
        self, files: dict[str, str] | None = None, before: Callable[..., None] | None = None
    ) -> None:
        """`before` is told of each moment at which something could go wrong."""
        self._files = {} if files is None else files
        self._before = before or (lambda moment, is_writing=False: None)

    def write(self, name: str, text: str) -> None:
        """Empty the file or create it, and then fill it."""
        if not isinstance(name, str) or not isinstance(text, str):
            raise TypeError("A file's name and content are text. Use `str` or `json.dumps`.")
        self._before(f"before write({name!r})")
        self._files[name] = ""
        self._before(f"at the start of write({name!r})", is_writing=True)
        self._files[name] = text[: len(text) // 2]
        self._before(f"halfway through write({name!r})", is_writing=True)
        self._files[name] = text

    def read(self, name: str) -> str:
        self._before(f"before read({name!r})")
        return self._files[self._existing(name)]

    def rename(self, old: str, new: str) -> None:
        """If there is a file called `new`, it is replaced."""
        self._before(f"before rename({old!r}, {new!r})")
        self._files[new] = self._files.pop(self._existing(old))

    def delete(self, name: str) -> None:
        self._before(f"before delete({name!r})")
        del self._files[self._existing(name)]

    def exists(self, name: str) -> bool:
        self._before(f"before exists({name!r})")
        return name in self._files

    def names(self) -> list[str]:
        self._before("before names()")
        return sorted(self._files)

    def _existing(self, name: str) -> str:
        if name not in self._files:
            raise FileNotFoundError(f"There is no file {name!r}.")
        return name

    def __repr__(self) -> str:
        return f"Disk({self._files})"
