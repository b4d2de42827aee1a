"""Decide which cells run, in which process, and which names the tests take from the learner."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from nbformat import NotebookNode

from mrcourse.grading.names import Names, names_in
from mrcourse.grading.steps import Kind, Step
from mrcourse.notebook_files import grade_id, is_answer, is_test

# Class format 1 said each check twice, the second time with that class's seed.
_SEEDED_REPEAT = re.compile(
    r"### BEGIN HIDDEN TESTS\ncheck\.\w+\([^()]*seed=(2004|\d{12})\s*\)\n### END HIDDEN TESTS"
)
_OUR_IMPORT = re.compile(r"^from (?:mrcourse|workers)[\w.]* import (\w+(?:, \w+)*)$", re.MULTILINE)
Plan = list[tuple[Step, NotebookNode | None]]  # with the cell that shows each step's output


def plan(source: NotebookNode, cells: list[NotebookNode]) -> Plan:
    """Turn the assembled `cells` into steps. A test's own code always comes from the source."""
    steps = list(_steps(source, cells))
    for_tests = _needed_demos([step for step, _ in steps if step.kind != "learner"])
    for_anyone = _needed_demos([step for step, _ in steps])
    steps = [
        (replace(step, kind="learner") if step.name in for_anyone - for_tests else step, cell)
        for step, cell in steps
        if not is_demo(step) or step.name in for_anyone | for_tests
    ]
    words = Counter(word for step, _ in steps for word in re.findall(r"\w+", step.code))
    steps = [(_without_needless_imports(step, words), cell) for step, cell in steps]
    answers = _answer_names(source, [step for step, _ in steps])
    return [(replace(s, answers=a), c) for (s, c), a in zip(steps, answers, strict=True)]


def is_demo(step: Step) -> bool:
    return step.kind == "course" and step.name.endswith("-demo")


def _steps(
    source: NotebookNode, cells: list[NotebookNode]
) -> Iterator[tuple[Step, NotebookNode | None]]:
    trusted = _trusted_code_before(source)
    for cell in cells:
        name = grade_id(cell) or ""
        yield from ((Step("trusted", code), None) for code in trusted.get(name, ()))
        if is_test(cell):
            yield Step("test", _SEEDED_REPEAT.sub("", cell.source), name), cell
        elif cell.cell_type == "code":
            kind: Kind = "course" if name and not is_answer(cell) else "learner"
            yield Step(kind, cell.source, name), cell


def _trusted_code_before(source: NotebookNode) -> dict[str, list[str]]:
    """Map each cell's id to the source's code that must run before it, beside the tests.

    A learner can edit unmarked cells, and an answer's imports, so tests use the source's.
    """
    before: dict[str, list[str]] = {}
    waiting: list[str] = []
    for cell in source.cells:
        name = grade_id(cell)
        if cell.cell_type == "code" and (is_answer(cell) or not name):
            waiting.append(names_in(cell.source).imports if name else cell.source)
        if name:
            before[name], waiting = [code for code in waiting if code.strip()], []
    return before


def _needed_demos(steps: list[Step]) -> set[str]:
    """Demonstrations are slow and carry no points, so one runs only where its names are needed."""
    others = _together(names_in(step.code) for step in steps if not is_demo(step))
    wanted, needed = set(others.unknown), set()
    for demo in reversed([step for step in steps if is_demo(step)]):
        if wanted & (names := names_in(demo.code)).bound:
            wanted |= names.unknown - others.bound
            needed.add(demo.name)
    return needed


def _without_needless_imports(step: Step, words: Counter[str]) -> Step:
    """Drop our own imports of names that nothing else mentions. They are most of a start-up."""

    def if_needed(line: re.Match[str]) -> str:
        return line[0] if any(words[name] > 1 for name in line[1].split(", ")) else ""

    return (
        replace(step, code=_OUR_IMPORT.sub(if_needed, step.code)) if step.kind == "course" else step
    )


def _answer_names(source: NotebookNode, steps: list[Step]) -> Iterator[frozenset[str]]:
    """Yield each step's: those that the source's answers have bound, and none of our cells since.

    So a learner cannot slip in an `np` or an `expected` of their own.
    """
    answers = {grade_id(c): names_in(c.source) for c in source.cells if is_answer(c)}
    ours = _together(names_in(step.code) for step in steps if step.kind != "learner")
    # A handout has lost its solutions, and with them any names that they bind.
    is_handout = source.metadata.get("mrcourse", {}).get("released")
    theirs = set(ours.unknown if is_handout else ())
    for step in steps:
        yield frozenset(() if step.kind == "learner" else theirs & ours.read)
        if step.name in answers:
            theirs |= answers[step.name].bound - answers[step.name].imported
        elif step.kind != "learner":
            theirs -= names_in(step.code).bound


def _together(cells: Iterable[Names]) -> Names:
    bound, read = set[str](), set[str]()
    for names in cells:
        bound |= names.bound
        read |= names.read
    return Names(bound=frozenset(bound), read=frozenset(read))
