"""Validate an assignment before it goes out: its solution earns every point, and its stub none."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from mrcourse import paths, release
from mrcourse.assignment_folder import LIST, private_files
from mrcourse.engine.java import missing_for
from mrcourse.grading import bank
from mrcourse.grading.grader import Grader, Terms
from mrcourse.grading.scoring import Grade
from mrcourse.grading.steps import is_plain
from mrcourse.grading.submission import parse_cells
from mrcourse.notebook_files import grade_id, is_test, read_notebook


@dataclass
class Validation:
    terms: Terms
    solution: Grade
    problems: list[str] = field(default_factory=list)
    answers_tried: int = 0  # from the bank
    skipped: str = ""  # why nothing could be graded here


def has_plain_tests(source: Path) -> bool:
    tests = filter(is_test, read_notebook(source).cells)
    return any(is_plain(test.source) for test in tests)


def try_solution(grader: Grader, source: Path, seed: int) -> tuple[Terms, Grade]:
    """Grade the solution, and so learn which tests can only be run in a student's process."""
    tests = frozenset(grade_id(c) or "" for c in read_notebook(source).cells if is_test(c))
    grade = grader.grade(Terms(source, seed, inside=tests), bank.solved(source))
    return Terms(source, seed, frozenset(grade.passed_inside)), grade


def validate(grader: Grader, source: Path, seed: int, with_bank: bool = False) -> Validation:
    stub = parse_cells(release.released(source)[source.name])  # first, since it refuses leaks
    if missing := missing_for(source):
        return Validation(Terms(source, seed), Grade(source.stem), skipped=missing)
    terms, solution = try_solution(grader, source, seed)
    validation = Validation(terms, solution, list(_lost_points("the solution", solution)))
    if earned := [t.test for t in grader.grade(terms, stub).tests if t.points and not t.finding]:
        validation.problems.append(f"the stub, with no answer written, passes {', '.join(earned)}")
    if kept := [file.relative_to(source.parent).as_posix() for file in private_files(source)]:
        in_handout = [] if validation.problems else list(_problems_in_handout(grader, terms))
        validation.problems += in_handout
        if in_handout or (solution.failures and _needs_review(solution)):
            validation.problems.append(f"if students need {', '.join(kept)}, list that in {LIST}")
    if with_bank:
        validation.problems += _problems_in_bank(grader, terms)
        validation.answers_tried = sum(map(len, bank.read_bank(source).values()))
    return validation


def _lost_points(who: str, grade: Grade) -> Iterator[str]:
    for test, finding in grade.failures.items():
        yield f"{who} fails {test}:\n{textwrap.indent(str(finding), '    ')}"
    if _needs_review(grade):
        yield f"{who} would go to review: {'; '.join(grade.review_reasons)}"


def _needs_review(grade: Grade) -> bool:
    """Tell whether there is another reason than the one that tests which run inside always give."""
    return any(review.kind != "unverified" for review in grade.reviews)


def _problems_in_handout(grader: Grader, terms: Terms) -> Iterator[str]:
    """Grade the solution without the private files, as a student's `check` would."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch, terms.source.stem)
        for name, content in release.for_handout(terms.source, terms.inside).items():
            paths.write_file(folder / name, content)
        theirs = replace(terms, source=folder / terms.source.name)
        grade = grader.grade(theirs, bank.solved(terms.source))
    return _lost_points("with only the handout's files, the solution", grade)


def _problems_in_bank(grader: Grader, terms: Terms) -> Iterator[str]:
    entries = bank.read_bank(terms.source)
    for entry in entries["right"]:
        grade = grader.grade(terms, bank.solved(terms.source, entry["cells"]))
        yield from _lost_points(f"the right answer {entry['name']!r}", grade)
    for entry in entries["wrong"]:
        grade = grader.grade(terms, bank.wrong_answer(terms.source, entry))
        if amiss := bank.misjudged(entry, grade):
            yield f"the wrong answer {entry['name']!r}: {amiss}"
