"""Install the course if need be, then open it. `python start.py --help` lists the commands.

This file uses the standard library only, because it runs before anything is installed.
"""

import sys

if sys.version_info < (3, 11):  # noqa: UP036  (must be said before newer code can fail)
    sys.exit("This course needs Python 3.11 or later: https://www.python.org/downloads/")

import hashlib
import os
import signal
import sqlite3
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STATE = VENV / "mrcourse-install.txt"
UNFINISHED = "unfinished"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def wanted_state() -> str:
    """Return a digest that changes when the dependencies change or the folder moves."""
    return hashlib.sha256(os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()


def current_state() -> str | None:
    return STATE.read_text(encoding="ascii") if STATE.is_file() and PYTHON.is_file() else None


@contextmanager
def one_installer_at_a_time() -> Iterator[None]:
    # SQLite's lock works on every system, and is released however its holder ends.
    with closing(sqlite3.connect(ROOT / ".venv.lock", timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield


def install() -> None:
    say(f"Installing the course into {VENV}. This needs the network and a few minutes, once.")
    # After an interrupt pip takes half-written packages for whole ones, so begin afresh.
    afresh = current_state() == UNFINISHED or not PYTHON.is_file()
    if afresh:
        step(sys.executable, "-m", "venv", "--clear", "--without-pip", str(VENV))
    STATE.write_text(UNFINISHED, encoding="ascii")
    step(sys.executable, "-m", "venv", str(VENV))
    step(str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "-e", str(ROOT))
    STATE.write_text(wanted_state(), encoding="ascii")


def step(*command: str) -> None:
    if subprocess.call(command, stdout=sys.stderr) != 0:
        sys.exit(
            "The install failed; the cause is just above. Mend it, or reconnect to the network, "
            "and run the same command again."
        )


def hand_over(arguments: list[str]) -> None:
    # -P keeps a `workers` folder in the current directory from standing in for the course's.
    command = [str(PYTHON), "-P", "-m", "mrcourse", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C reaches the course too, which decides
    sys.exit(subprocess.call(command))


def main() -> None:
    try:
        if current_state() != wanted_state():
            with one_installer_at_a_time():
                if current_state() != wanted_state():  # another start may just have done it
                    install()
    except KeyboardInterrupt:
        sys.exit("Interrupted. The next start will finish the install.")
    except (OSError, sqlite3.Error) as error:
        sys.exit(f"Cannot install into {ROOT}: {error}. Use a folder that you may write to.")
    hand_over(sys.argv[1:])


if __name__ == "__main__":
    main()
