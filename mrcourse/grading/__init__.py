"""Score a learner's notebook: the source's tests, run on the learner's own cells.

`check` and class grading both score through `scoring.grade`. This file imports nothing, because
the process that runs a learner's cells imports it too.
"""
