"""The command that looks for copied work."""

import sys

from mrcourse import paths
from mrcourse.cli.class_commands.common import Folder, Name, locked, say


def copies(folder: Folder, name: Name) -> None:
    """List work that may be copied, as CSV and as a page.

    A match is a reason to look, and not a verdict. No grade changes.
    """
    from mrcourse.classroom.class_record import ClassRecord, read_class
    from mrcourse.classroom.copies.given import given_to_all
    from mrcourse.classroom.copies.matches import find_matches
    from mrcourse.classroom.copies.reading import model_work, read_works
    from mrcourse.classroom.copies.report import write_csv, write_page
    from mrcourse.classroom.lessons import LESSONS

    with locked(folder) as course:
        record = ClassRecord(course, *read_class(course))  # `opened` would write the gradebook
        # Its solution is needed, or those who took it would seem a ring.
        assignment = record.assignment(name, may_wait=False)
        given = given_to_all(assignment, paths.lessons(course.root / LESSONS))
        works = read_works(record, assignment, given)
        findings = find_matches(works, model_work(assignment, given))
        page = write_page(record, assignment, works, findings)
    write_csv(findings, sys.stdout)
    for work in works:
        for attempt in work.unread:
            say(f"{work.name}: {attempt} cannot be read, and is left out.")
    if findings.crowd:
        say(f"{len(findings.crowd)} are each very like many others. The page names them.")
    say(f"Submissions compared: {sum(bool(work.answers) for work in works)}. See {page}")


COMMANDS = {"copies": copies}
