"""Judge one run of a query: first its rows, and then what its plan cost."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from mrcourse.checks import Answer, CheckFailed, Mistake, Section, contrast, same, show
from mrcourse.checks.queries import QueryRun, run_query

from .tables import Sample, on_disk, spoilt

Table = dict[Any, tuple[Any, ...]]  # from each row's first column to its others
MOST_ROWS, MOST_BYTES = 1_500, 64_000
SHOWN_LINES, WIDTH = 14, 60


class Question(NamedTuple):
    """One call of an answer, with the right result."""

    sample: Sample
    tables: list[str]
    columns: list[str]
    expected: Table
    rule: str
    mistakes: Sequence[Mistake] = ()  # each gives its table from the sample
    args: tuple[Any, ...] = ()


class Budget(NamedTuple):
    columns: list[str]  # of the flights
    shuffles: int | None  # or any number
    too_much: Mistake  # why an answer to this task moves too much, as a rule
    months: range = range(1, 13)


def verify_result(answer: Answer, question: Question) -> None:
    _verify_rows(answer, question, _run(answer, question, question.sample))


def verify_cost(answer: Answer, question: Question, budget: Budget) -> None:
    """Run the query on files in which all that it has no need of is spoilt."""
    try:
        run = _run(answer, question, spoilt(question.sample, budget.columns, budget.months))
    except CheckFailed:
        _verify_run(answer, question, budget, _run(answer, question, question.sample))
        raise CheckFailed(
            f"`{answer.name}` fails once the columns and months that it does not need are spoilt.",
            rule="Read nothing but what the task names, and read it only through the query.",
            section=Section.PRUNING,
        ) from None
    _verify_run(answer, question, budget, run)


def _run(answer: Answer, question: Question, sample: Sample) -> QueryRun:
    with on_disk(sample, question.tables) as tables:
        run = run_query(answer, tables, *question.args)
    ours = tuple(f"/{folder.parent.name}/{folder.name}" for folder, _ in tables)
    if any(step.folder and not step.folder.endswith(ours) for step in run.steps):
        raise CheckFailed(
            f"`{answer.name}` reads a table that it was not given.",
            rule="Use the function's own parameters, and not the notebook's tables or views.",
        )
    return run


def _verify_rows(answer: Answer, question: Question, run: QueryRun) -> None:
    got = _as_table(answer, question, run)
    if not same(question.expected, got):
        known = (m for m in question.mistakes if m.gives and same(m.gives(question.sample), got))
        call = ", ".join([*question.tables, *map(str, question.args)])
        raise CheckFailed(
            f"`{answer.name}({call})` gives the wrong rows.",
            *contrast(question.expected, got),
            input=_about_the_rows(question, len(got)),
            rule=question.rule,
            cause=next(known, None),
        )
    if not any(step.folder for step in run.steps):
        raise _failure(
            run,
            "The rows are right, but they were worked out elsewhere and handed to Spark.",
            "Return a query that reads the given tables, with no `toPandas`, `collect` or `rdd`.",
        )


def _about_the_rows(question: Question, got: int) -> list[str]:
    (key, *others), expected = question.columns, len(question.expected)
    lines = [f"It has {got:,} rows, and should have {expected:,}."] if got != expected else []
    lines.append(f"A row is shown as {key} → ({', '.join(others)}).")
    if "carrier" in question.columns:
        lines.append("Carriers that begin with Z are made up.")
    return lines


def _as_table(answer: Answer, question: Question, run: QueryRun) -> Table:
    if sorted(run.columns) != sorted(question.columns):
        raise CheckFailed(
            f"`{answer.name}` gives the wrong columns.",
            ", ".join(question.columns),
            ", ".join(run.columns)[:300],
            advice="Name a column with `.alias(…)`, and choose columns with `select`.",
        )
    first, *others = map(run.columns.index, question.columns)
    keys = [r[first] if isinstance(r[first], str | int) else show(r[first]) for r in run.rows]
    for key, times in Counter(keys).most_common(1):
        if times > 1:
            raise CheckFailed(
                f"`{answer.name}` gives several rows for one `{question.columns[0]}`.",
                "at most one",
                f"{times:,} rows for {key}",
                rule=question.rule,
            )
    return {key: tuple(row[n] for n in others) for key, row in zip(keys, run.rows, strict=True)}


def _verify_run(answer: Answer, question: Question, budget: Budget, run: QueryRun) -> None:
    _verify_rows(answer, question, run)
    if run.jobs_while_building:
        raise _failure(
            run,
            "The function runs a job of its own, whose cost the plan does not show.",
            "Only build the query. Calls such as `collect`, `show` and `first` run a job.",
        )
    _verify_reading(run, budget)
    _verify_moving(run, budget)


def _verify_reading(run: QueryRun, budget: Budget) -> None:
    places = [n for n, step in enumerate(run.steps) if step.folder.endswith("/flights")]
    if len(places) != 1:
        raise _failure(
            run,
            f"The plan reads the flights {len(places)} times.",
            "Read the flights once. Each use of a DataFrame in a query is a scan of its own.",
        )
    scan = run.steps[places[0]]
    if needless := [column for column in scan.columns if column not in budget.columns]:
        raise _failure(
            run,
            f"The plan reads columns that it has no need of: {', '.join(needless)}.",
            f"Of the flights, read only {', '.join(budget.columns)}. A column is read if any step "
            'uses it. `F.count("*")` uses none, and a bare `distinct()` or `dropna()` uses all.',
            Section.PRUNING,
        )
    if scan.files > len(budget.months):
        raise _failure(
            run,
            f"The plan reads {scan.files} months, and {len(budget.months)} would do.",
            "Spark skips a folder only by a condition on `month` alone. It cannot work one out "
            "from an expression that also holds `day`.",
            Section.PRUNING,
        )
    if "Coalesce" in _stage_above(run, places[0]):
        raise _failure(
            run,
            "The plan squeezes the reading of the flights into fewer tasks.",
            "With `coalesce`, a few machines would do the work of all. Leave it out.",
        )


def _stage_above(run: QueryRun, place: int) -> list[str]:
    """Name the steps that a step's rows pass through before they reach an exchange."""
    names, depth = [], run.steps[place].depth
    for step in reversed(run.steps[:place]):
        if step.depth < depth:
            if step.is_exchange:
                break
            names.append(step.name)
            depth = step.depth
    return names


def _verify_moving(run: QueryRun, budget: Budget) -> None:
    exchanges = [step for step in run.steps if step.is_exchange]
    rows, size = sum(s.rows or 0 for s in exchanges), sum(s.shuffled_bytes for s in exchanges)
    if rows > MOST_ROWS or size > MOST_BYTES:
        raise _failure(
            run,
            f"The plan moves {rows:,} rows"
            + (f", and shuffles {size / 1000:,.0f} kB." if size else " by broadcast."),
            f"Move at most {MOST_ROWS:,} rows, and shuffle at most {MOST_BYTES // 1000} kB. "
            f"{budget.too_much.cause}",
            budget.too_much.section,
        )
    shuffles = sum(step.name == "Exchange" for step in exchanges)
    if budget.shuffles is not None and shuffles > budget.shuffles:
        is_sorted = any("rangepartitioning" in step.text for step in exchanges)
        raise _failure(
            run,
            f"The plan has too many shuffles: {shuffles}, where {budget.shuffles} would do.",
            "Every shuffle is a stage for the next to wait for."
            + (" Sorting the result takes one, and any order will do." if is_sorted else ""),
            Section.EXCHANGES,
        )


def _failure(run: QueryRun, headline: str, rule: str, section: str = Section.PLANS) -> CheckFailed:
    lines = _plan_lines(run)
    shown = lines if len(lines) <= SHOWN_LINES else [*lines[: SHOWN_LINES - 1], "…"]
    return CheckFailed(headline, steps=["Your plan:", *shown], rule=rule, section=section)


def _plan_lines(run: QueryRun) -> list[str]:
    """Show the steps of the plan that read or move rows, or that decide how many are moved."""
    lines, above = [], list[int]()  # the depths of the shown steps that this one feeds
    for step in run.steps:
        above = [depth for depth in above if depth < step.depth]
        if step.name in ("Project", "Sort", "Filter"):
            continue
        margin = " " * min(len(above), 12)
        text, _, filters = step.text.partition(" PartitionFilters: ")
        rows = "" if step.rows is None else f"   {step.rows:,} rows"
        lines.append(f"{margin}{_clipped(text)}{rows}")
        if filters not in ("", "[]"):
            lines.append(f"{margin}    PartitionFilters: {_clipped(filters)}")
        above.append(step.depth)
    return lines


def _clipped(text: str) -> str:
    return text if len(text) <= WIDTH else f"{text[: WIDTH - 1]}…"
