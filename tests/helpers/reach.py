"""Find the tasks whose tests could tell a submission from the solution."""

from mrcourse.grading import bank
from mrcourse.grading.names import names_in
from mrcourse.notebook_files import task_of


def tasks_within_reach(source, submitted):
    """Take the changed cells, then every cell that reads a name of theirs, and so on."""
    reached, names = set(), set()
    for cell, solution in zip(submitted, bank.solved(source), strict=True):
        if cell.text != solution.text:
            reached.add(cell)
            names |= names_that_may_differ(names_in(cell.text), names_in(solution.text))
    code = {cell for cell in submitted if cell.kind == "code"}
    while readers := {cell for cell in code - reached if names_in(cell.text).read & names}:
        reached |= readers
        for bindings in (names_in(cell.text) for cell in readers):
            names |= bindings.bound - bindings.imported
    return {task_of(cell.name) for cell in reached if not cell.name.endswith("-demo")}


def names_that_may_differ(one, other):
    """An import that both make is the same in both."""
    same = one.imported & other.imported if one.imports == other.imports else set()
    return (one.bound | other.bound) - same
