"""The learning systems, and which of them a download or a gradebook is from."""

from mrcourse.classroom.lms import blackboard, brightspace, canvas, exchange, moodle
from mrcourse.classroom.lms.columns import Column
from mrcourse.classroom.lms.label import Label, TopLevel
from mrcourse.classroom.sheet import Sheet

SYSTEMS = (moodle, blackboard, brightspace, exchange, canvas)  # the loosest pattern last
BY_NAME = {"canvas": canvas, "moodle": moodle, "blackboard": blackboard, "brightspace": brightspace}


def labels_of(top: TopLevel) -> dict[str, Label]:
    """Have one system read all the names, since a student's file can have a name like another's."""
    return max((system.labels(top) for system in SYSTEMS), key=len)


def grade_columns(sheet: Sheet) -> dict[str, list[Column]]:
    """Find each system's grade columns. Moodle has a worksheet for each assignment instead."""
    found = {name: s.grade_columns(sheet) for name, s in BY_NAME.items() if s is not moodle}
    return {name: columns for name, columns in found.items() if columns}
