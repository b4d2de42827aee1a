"""The learner's commands."""

import json
import os
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from mrcourse import paths
from mrcourse.errors import BadInput

WHERE = "Default: the workspace that you are in, or else your usual one."
Workspace = Annotated[Path | None, Option(help=WHERE)]
Assignment = Annotated[str, Argument(help="Such as distance_means.")]
Task = Annotated[str | None, Argument(help="A task's name or number.")]


def start(
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help=WHERE)] = None,
    data: Annotated[
        Path | None, Option(envvar=paths.DATA_VARIABLE, help="A folder of real taxi files.")
    ] = None,
    launch: Annotated[bool, Option(help="Open JupyterLab.")] = True,
    hub: Annotated[bool, Option("--hub", help="Be the server that JupyterHub starts.")] = False,
) -> None:
    """Make or update your workspace, and open it where you stopped."""
    from mrcourse.datasets import practice_trips, taxi_data
    from mrcourse.study import location, workspace

    if hub:
        from mrcourse.lab.hub import refuse_without_hub, serve_workspace

        refuse_without_hub()
        os.umask(0o077)  # other students share the machine
    root = folder or location.workspace_around(Path.cwd()) or paths.default_workspace()
    root = root.expanduser().resolve()
    data = data and data.expanduser().resolve()
    os.environ[paths.DATA_VARIABLE] = str(data or "")
    _say("Preparing the data.")
    _say(taxi_data())
    del os.environ[paths.DATA_VARIABLE]  # a lesson goes by the record, which can change meanwhile
    practice_trips()  # the exercises use these, whatever the lessons use
    changes = workspace.refresh(root, data)
    _say(f"Workspace: {root} ({len(changes.added)} files added, {len(changes.updated)} updated)")
    for note in changes.notes:
        _say(note)
    for name in changes.removed:
        _say(f"Removed {name}, which you had not changed and the course no longer has.")
    for name in changes.outdated:
        _say(
            f"You have changed {name}, and the course has a newer version. To take it and keep a "
            f"copy of yours: {paths.COMMAND} reset {name}"
            + (f' --workspace "{root}"' if folder else "")
        )
    if os.environ.get(paths.OPEN_VARIABLE) == str(root):
        _say("It is open already. Restart a lesson's kernel to use this data in it.")
    elif launch and hub:
        serve_workspace(root)
    elif launch:
        from mrcourse.lab.launch import open_workspace

        open_workspace(root)


def check(
    notebooks: Annotated[
        list[str] | None, Argument(help="Names or files. Default: all assignments.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the results as JSON.")] = False,
    timeout: Annotated[float, Option(min=1, help="Seconds of work that one cell may do.")] = 30,
    workspace: Workspace = None,
) -> None:
    """Grade your saved exercises. Exits 1 while anything fails."""
    from mrcourse.engine.java import NoSpark
    from mrcourse.study import checking, practice_grading, reports, spare_copy

    spare_copy.update(paths.default_workspace())  # for those who save in another editor
    results, works, files = [], [], checking.locate(notebooks or [], workspace)
    for file in files:
        try:
            works.append(checking.read_work(file))
        except BadInput as error:
            _say(error)
    if not works:
        raise Exit(2)
    with checking.grader_for(works, timeout, _say) as grader:
        for work in works:
            _say(f"Checking {work.path}")
            try:
                result, newly_passed = checking.check(work, grader, _say)
            except NoSpark as error:
                _say(f"{work.assignment} is skipped, and has no score. {error}\n")
                continue
            results.append(result)
            if as_json:
                for reason in result.review_reasons:
                    _say(f"Note: {reason}.")
            elif work.practice:
                print(practice_grading.report(work.path, work.practice, result), flush=True)
            else:
                print(reports.check_report(result, newly_passed), flush=True)
    if as_json:
        print(json.dumps([result.as_json() for result in results], indent=2))
    if len(works) < len(files):
        _say(f"Not graded: {len(files) - len(works)} of the files. The causes are at the top.")
        raise Exit(2)
    if notebooks and len(results) < len(works):  # it was asked for by name
        raise Exit(2)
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
    """Print the solution of one task, or of a practice problem's file. Nothing is changed."""
    from mrcourse.study.guides import Guide

    if Path(assignment).is_file():
        from mrcourse.study import checking, practice_grading

        if problem := checking.practice_in(Path(assignment)):
            print(practice_grading.solution(problem))
            return
    guide = Guide(assignment)
    print(guide.solution(task) if task else guide.contents())


def practice(
    topic: Annotated[
        str | None,
        Argument(help="A topic, a lesson's number, or write, classify, mend or predict."),
    ] = None,
    seed: Annotated[int | None, Option(help="Default: one that you have not had.")] = None,
    workspace: Workspace = None,
) -> None:
    """Write a short problem, and print its path. With no topic, one is chosen for you."""
    from mrcourse.study import practice_files
    from mrcourse.study.location import find_workspace

    path, notes = practice_files.make(find_workspace(workspace), topic, seed)
    for note in notes:
        _say(note)
    print(path)


def reset(
    name: Annotated[str, Argument(help="An assignment, a lesson or a worker module.")],
    task: Task = None,
    workspace: Workspace = None,
) -> None:
    """Restore a file or one task, and keep a copy of yours. A damaged notebook is recovered."""
    from mrcourse.study import restoring
    from mrcourse.study.location import find_workspace

    root = find_workspace(workspace)
    if not workspace:
        restoring.refuse_namesake(root, name)
    print(restoring.reset(root, name, task))
    print("If it is open in JupyterLab, reload it from the File menu. Unsaved typing is not kept.")


def progress(workspace: Workspace = None) -> None:
    """Show which lessons you have run, and how each assignment last scored."""
    from mrcourse.study.location import find_workspace
    from mrcourse.study.progress import overview

    print(overview(find_workspace(workspace)))


def _say(message: object) -> None:
    print(message, file=sys.stderr, flush=True)
