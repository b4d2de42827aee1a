"""Where the learner's workspace is, and where things lie in it."""

from pathlib import Path

from mrcourse import paths
from mrcourse.errors import BadInput
from mrcourse.study.record import WorkspaceRecord

PRACTICE = "practice"  # the folder of a workspace's practice problems


def is_workspace(folder: Path) -> bool:
    """Tell a workspace by its record or its folders, since a copy often lacks the hidden record."""
    has_layout = (folder / "notebooks" / "exercises").is_dir() and (folder / "workers").is_dir()
    return WorkspaceRecord.exists(folder) or (has_layout and not (folder / "mrcourse").exists())


def workspace_around(path: Path) -> Path | None:
    return next(filter(is_workspace, [path, *path.parents]), None)


def find_workspace(named: Path | None = None) -> Path:
    """Find the workspace that was named, or that we are in, or else the default one."""
    place = named or workspace_around(Path.cwd()) or paths.default_workspace()
    if not is_workspace(place):
        raise BadInput(
            f"There is no workspace at {place}. Make one with `{paths.COMMAND} start`, or name "
            "yours with --workspace."
        )
    return place.resolve()


def exercise_path(name: str) -> str:
    return f"notebooks/exercises/{name}/{name}.ipynb"


def route() -> list[str]:
    """List the lessons and assignments by their paths, in the order in which to take them."""
    steps = [(lesson.name[:2], f"notebooks/{lesson.name}") for lesson in paths.lessons()]
    steps += [(paths.lesson_before(s), exercise_path(s.stem)) for s in paths.exercise_sources()]
    return [path for _, path in sorted(steps, key=lambda step: step[0])]


def changed_workers(root: Path) -> list[str]:
    """Name the workspace's workers that are missing, or that differ from the course's."""
    pairs = ((ours, root / "workers" / ours.name) for ours in sorted(paths.WORKERS.glob("*.py")))
    return [o.name for o, t in pairs if not t.is_file() or t.read_bytes() != o.read_bytes()]
