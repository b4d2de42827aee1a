"""The `mrcourse` command. Exit codes: 0 done, 1 a check or a job failed, 2 bad input.

Every spawned process imports this file again, so it imports the rest only when it is run, and
each command imports what it needs only when it is chosen.
"""

import errno
import io
import os
import sys


def main() -> None:
    from mrcourse import paths
    from mrcourse.errors import CourseError

    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("--help", "-h")):
        arguments.insert(0, "start")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results must not depend on the locale
    if paths.SESSION_VARIABLE in os.environ:  # a notebook's cell cannot redraw a progress bar
        os.environ["TTY_COMPATIBLE"] = "0"
    try:
        _run(arguments)
    except CourseError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_code)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # as in `| head`. Python would complain again as it flushed at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        message = f"Cannot use {error.filename or 'a file'}: {error.strerror or error}."
        way_on = " Make room, and run the command again." if error.errno == errno.ENOSPC else ""
        print(message + way_on, file=sys.stderr)
        sys.exit(2)


def _run(arguments: list[str]) -> None:
    if arguments[0] == "summarize":
        from mrcourse.cli.summarize import summarize

        summarize(arguments[1:])
    else:
        from mrcourse.cli.app import app

        app(arguments)
