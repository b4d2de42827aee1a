"""Score a learner's notebook: the source's tests, run on the learner's own cells.

Three kinds of process take part. The command's own runs `grader`, which makes a `plan` and turns
the results into a score. The trusted `examiner` runs the tests, with `step_runner`. The
`student_process` runs the learner's cells and answers calls. This file imports nothing, because all
three import it.
"""
