"""The learner's commands."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from mrcourse import paths

Workspace = Annotated[Path | None, Option(help="Default: the one you are in, or work/.")]
Assignment = Annotated[str, Argument(help="Such as distance_means.")]
Task = Annotated[str | None, Argument(help="A task's name or number.")]


def start(
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help="Default: work/.")] = None,
    data: Annotated[
        Path | None, Option(envvar=paths.DATA_VARIABLE, help="A folder of real taxi files.")
    ] = None,
    launch: Annotated[bool, Option(help="Open JupyterLab.")] = True,
) -> None:
    """Make or update your workspace, and open it at lesson 00."""
    from mrcourse.datasets import practice_trips, taxi_data
    from mrcourse.study import location, workspace

    root = (folder or location.default_workspace()).expanduser().resolve()
    if data:
        data = data.expanduser().resolve()
        os.environ[paths.DATA_VARIABLE] = str(data)
    _say("Preparing the data.")
    _say(taxi_data())
    practice_trips()  # the exercises use these, whatever the lessons use
    changes = workspace.refresh(root, data)
    _say(f"Workspace: {root} ({len(changes.added)} files added, {len(changes.updated)} updated)")
    for name in changes.removed:
        _say(f"Removed {name}, which you had not changed and the course no longer has.")
    for name in changes.outdated:
        _say(
            f"You have changed {name}, and the course has a newer version. To take it and keep a "
            f"copy of yours: {paths.COMMAND} reset {Path(name).stem}"
            + (f' --workspace "{root}"' if folder else "")
        )
    if launch:
        from mrcourse.study.launch import open_jupyterlab

        open_jupyterlab(root, f"/lab/tree/notebooks/{paths.lessons()[0].name}")


def check(
    notebooks: Annotated[
        list[str] | None, Argument(help="Assignment names or files. Default: all.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    timeout: Annotated[float, Option(min=1, help="Seconds of work that one cell may do.")] = 30,
    workspace: Workspace = None,
) -> None:
    """Grade your saved exercises. Exits 1 while anything fails."""
    from mrcourse.study import checking, reports

    results, works = [], checking.locate(notebooks or [], workspace)
    with checking.grader_for(works, timeout, _say) as grader:
        for work in works:
            _say(f"Checking {work.path}")
            result, newly_passed = checking.check(work, grader, _say)
            results.append(result)
            if as_json:
                for reason in result.review_reasons:
                    _say(f"Note: {reason}.")
            else:
                print(reports.check_report(result, newly_passed), flush=True)
    if as_json:
        print(json.dumps([result.as_json() for result in results], indent=2))
    raise Exit(1 if any(result.failures for result in results) else 0)


def hint(
    assignment: Assignment,
    task: Task = None,
    level: Annotated[int, Argument(help="1 is a nudge, 3 nearly the answer.")] = 1,
) -> None:
    """Show a hint for a task, or list an assignment's tasks."""
    from mrcourse.study.guides import Guide

    guide = Guide(assignment)
    print(
        guide.hint(task, level, f"{paths.COMMAND} hint {{}} {{}} {{}}")
        if task
        else guide.contents()
    )


def solution(assignment: Assignment, task: Task = None) -> None:
    """Print the solution of one task, with its explanation. Your files are not touched."""
    from mrcourse.study.guides import Guide

    guide = Guide(assignment)
    print(guide.solution(task) if task else guide.contents())


def reset(
    name: Annotated[str, Argument(help="An assignment, a lesson or a worker module.")],
    workspace: Workspace = None,
) -> None:
    """Put back the course's version of a file, and keep a copy of yours."""
    from mrcourse.study.location import find_workspace
    from mrcourse.study.progress import forget
    from mrcourse.study.workspace import reset

    root = find_workspace(workspace)
    fresh, kept = reset(root, name)
    forget(root, fresh.stem)
    print(f"{fresh} is as new. If it is open in JupyterLab, reload it from the File menu.")
    if kept:
        print(f"Your version is kept as {kept}")


def progress(workspace: Workspace = None) -> None:
    """Show which lessons you have run, and how each assignment last scored."""
    from mrcourse.study.location import find_workspace
    from mrcourse.study.progress import overview

    print(overview(find_workspace(workspace)))


def _say(message: object) -> None:
    print(message, file=sys.stderr, flush=True)
