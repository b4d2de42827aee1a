"""Write practice problems into a workspace. No file that is there already is ever changed."""

import itertools
import random
from contextlib import suppress
from pathlib import Path

from mrcourse.errors import BadInput
from mrcourse.grading.submission import read_cells
from mrcourse.notebook_files import file_bytes
from mrcourse.practice.drawing import draw
from mrcourse.practice.notebook import notebook_of, parameters_in
from mrcourse.practice.parameters import LAST_SEED, Parameters, name_of
from mrcourse.practice.topics import topic_called
from mrcourse.study import practice_choice, practice_results
from mrcourse.study.location import PRACTICE

FIRST_SEEDS = range(1000, 10_000)


def make(root: Path, topic: str | None, seed: int | None) -> tuple[Path, list[str]]:
    """Return the problem's file, and what to tell the learner about it."""
    notes = []
    if topic is None:
        turn = len(list((root / PRACTICE).glob("*.ipynb"))) if seed is None else seed
        topic, reason = practice_choice.choose(root, turn)
        notes.append(f"The topic is `{topic}`, because {reason}.")
    found = topic_called(topic)
    parameters = draw(found, _fresh_seed(root, found.name) if seed is None else seed)
    path, is_new = _write(root / PRACTICE, parameters)
    if not is_new:
        notes.append("You have this problem already, and it was left as it is.")
    return path, notes


def _fresh_seed(root: Path, topic: str) -> int:
    """Go on from the highest seed so far, since the next one needs a different answer."""
    names = [file.stem for file in (root / PRACTICE).glob("*.ipynb")]
    names += [result.name for result in practice_results.results(root)]
    endings = (name.removeprefix(f"{topic}_") for name in names if name.startswith(f"{topic}_"))
    used = [int(ending) for ending in endings if ending.isdecimal()]
    return max(used) + 1 if used and max(used) < LAST_SEED else random.choice(FIRST_SEEDS)


def _write(folder: Path, parameters: Parameters) -> tuple[Path, bool]:
    """Return this problem's file, and whether it is new. Another file may have its name."""
    folder.mkdir(exist_ok=True)
    content, name = file_bytes(notebook_of(parameters)), name_of(parameters)
    for copy in itertools.count(1):
        path = folder / (f"{name}.ipynb" if copy == 1 else f"{name}-{copy}.ipynb")
        with suppress(FileExistsError), path.open("xb") as file:
            file.write(content)
            return path, True
        if _holds(path, parameters):
            break
    return path, False


def _holds(path: Path, parameters: Parameters) -> bool:
    with suppress(BadInput, OSError):
        return parameters_in(path, read_cells(path)) == parameters
    return False
