"""An exam: a question on each of some topics, with other problems on each student's paper.

A paper has no hints, tests or parameters, since the parameters lead to the solution.
"""

from collections.abc import Sequence
from dataclasses import replace

from nbformat import NotebookNode, v4

from mrcourse.errors import BadInput
from mrcourse.practice import wording
from mrcourse.practice.drawing import draw
from mrcourse.practice.notebook import METADATA, checks_code, code_cell, text_cell
from mrcourse.practice.parameters import PREDICTIONS, Parameters, problem_of, question_of
from mrcourse.practice.problem import Problem
from mrcourse.practice.topics import Topic, topic_called

POINTS = 2  # for a question
MOST_QUESTIONS = 20
SEED_STEP = 1_000_003  # between one question and the next
INSTRUCTIONS = """\
There are automatic points, and more for written answers. Each student has different problems.

Run the next cell first. Under each question, complete or mend the code and run it. The cell after \
that tries it on the example, and you may add cells to try more. Questions use the same function \
names, so run an answer again before you go back to try it.

The tests are not in this notebook. They try many inputs, among them empty partitions, and a test \
earns its points only if it passes on all. Save this notebook, and hand in the file."""
_SETUP = """\
%load_ext mrcourse

from mrcourse.checks import Claim
from mrcourse.engine import Job, run_job"""


def exam_topic(name: str) -> Topic:
    """Keep one form of the topic's problems, so that all papers have the same parts."""
    topic = topic_called(name)
    forms = [form for form in topic.forms if form not in PREDICTIONS]
    if not forms:
        raise BadInput(
            f"The topic {topic.name!r} has only predictions, which a student at a computer can "
            "get by running the job. Choose another."
        )
    return replace(topic, forms=(forms[0],))


def draw_paper(topics: Sequence[str], seed: int) -> list[Parameters]:
    """Ask for no statistic twice, as far as the topics allow, or one answer would give away two."""
    problems: list[Parameters] = []
    for number, topic in enumerate(map(exam_topic, topics)):
        asked, first = {problem["statistic"] for problem in problems}, seed + number * SEED_STEP
        choices = [draw(topic, first + step) for step in range(len(topic.statistics))]
        problems.append(next((p for p in choices if p["statistic"] not in asked), choices[0]))
    return problems


def sample_paper(name: str, topics: Sequence[str]) -> NotebookNode:
    """Make the exam's source, in which each student's problems take the place of these."""
    if len(topics) > MOST_QUESTIONS:
        raise BadInput(f"An exam has at most {MOST_QUESTIONS} questions.")
    cells = [
        text_cell("title", f"# Exam: {name}\n\n{INSTRUCTIONS}"),
        text_cell(holder_cell(name), "This is a sample. Each paper names its student here."),
        code_cell("setup", _SETUP),
    ]
    problems = draw_paper(topics, 0)
    texts = paper_texts(problems, solved=True)
    for task, parameters in numbered(problems).items():
        cells += [
            text_cell(f"{task}-prompt", texts[f"{task}-prompt"]),
            code_cell(f"{task}-answer", texts[f"{task}-answer"], solution=True),
            code_cell(f"{task}-demo", texts[f"{task}-demo"]),
            checks_cell(parameters),
            *_tests(task, parameters),
        ]
    marks = {"exam": [exam_topic(topic).name for topic in topics]}
    return v4.new_notebook(cells=cells, metadata=METADATA | {"mrcourse": marks})


def holder_cell(name: str) -> str:
    """Name the cell that says whose paper it is. The id also tells one exam from another."""
    return f"paper_of_{name}"


def numbered(problems: list[Parameters]) -> dict[str, Parameters]:
    return {f"q{number}": problem for number, problem in enumerate(problems, start=1)}


def paper_texts(problems: list[Parameters], solved: bool = False) -> dict[str, str]:
    """Return the cells that differ from paper to paper, by their ids."""
    texts = {}
    for task, parameters in numbered(problems).items():
        problem = problem_of(parameters)
        texts[f"{task}-prompt"] = f"## Question {task[1:]}. {problem.title}\n\n{problem.prompt}"
        texts[f"{task}-answer"] = problem.solution if solved else problem.stub
        texts[f"{task}-demo"] = problem.trial or _trial(parameters, problem)
    return texts


def checks_cell(parameters: Parameters) -> NotebookNode:
    """Make the cell that loads the checks. With no nbgrader id, it runs only beside the tests."""
    return v4.new_code_cell(checks_code(parameters))


def _tests(task: str, parameters: Parameters) -> list[NotebookNode]:
    tests = problem_of(parameters).tests
    calls = {name: f"check.{name}({test.arguments})" for name, test in tests.items()}
    if parameters["form"] == "mend":  # the broken job may pass one of them
        calls = {"mended": "\n".join(calls.values())}
    return [
        code_cell(f"{task}-test-{name}", call, grade=True, points=POINTS // len(calls))
        for name, call in calls.items()
    ]


def _trial(parameters: Parameters, problem: Problem) -> str:
    rows = wording.example_rows(question_of(parameters))
    functions = problem.tests["equals_serial"].arguments
    merged = "merge(partial(example[:3]), partial(example[3:]))"
    if "mapper" in functions:
        job = (
            "Job(mapper, reducer, combiner)" if "combiner" in functions else "Job(mapper, reducer)"
        )
        call = f"run_job({job}, [example[:3], example[3:]]).result"
    else:
        call = f"finish({merged})" if "finish" in functions else merged
    return f"{wording.assignment('example', rows)}\n{call}"
