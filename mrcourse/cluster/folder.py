"""A real folder with the methods of the simulated `Disk`, so that one task can run on either."""

import os
import time
from pathlib import Path
from urllib.parse import quote, unquote

import psutil

RENAME_TRIES = 20


class Folder:
    def __init__(self, path: Path, *, is_fatal: bool = False) -> None:
        """With `is_fatal`, the process is killed halfway through its first `write`."""
        self._path, self._is_fatal = path, is_fatal

    def write(self, name: str, text: str) -> None:
        data = text.encode()
        self._file(name).write_bytes(data[: len(data) // 2] if self._is_fatal else data)
        if self._is_fatal:
            psutil.Process().kill()

    def read(self, name: str) -> str:
        return self._existing(name).read_bytes().decode()

    def rename(self, old: str, new: str) -> None:
        for tries_left in reversed(range(RENAME_TRIES)):
            try:
                self._existing(old).replace(self._file(new))
                return
            except PermissionError:  # Windows will not replace a file while it is being read
                if os.name != "nt" or not tries_left:
                    raise
                time.sleep(0.05)

    def delete(self, name: str) -> None:
        self._existing(name).unlink()

    def exists(self, name: str) -> bool:
        return self._file(name).exists()

    def names(self) -> list[str]:
        return sorted(unquote(file.stem) for file in self._path.iterdir())

    def _existing(self, name: str) -> Path:
        if not self.exists(name):
            raise FileNotFoundError(f"There is no file {name!r} on the disk {self._path.name}.")
        return self._file(name)

    def _file(self, name: str) -> Path:
        """Turn any text, as a `Disk` allows, into a name that a file system allows."""
        return self._path / f"{quote(name, safe='')}.txt"
