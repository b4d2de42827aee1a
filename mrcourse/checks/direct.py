"""Check an answer that is one step of a job, not a whole partial, merge and finish."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.search import search
from mrcourse.checks.splits import Split, describe_split
from mrcourse.checks.suspects import Suspect, has_alibi, matching
from mrcourse.checks.values import contrast, plain, same
from mrcourse.checks.verdict import Wrong

Mistakes = dict[str, Callable[[list[Any]], Any]]  # a cause, and the result that it would give
PANDAS_EFFORT = 30  # each case costs milliseconds, and a check should take a second or two


def verify_step(
    cases: Iterable[Split],
    answer: Callable[[Split], Any],
    definition: Callable[[Split], Any],
    *,
    rule: str,
    reread: Section,
    legend: str = "",
    suspects: Sequence[Suspect] = (),
    partitioned: bool = True,
    effort: int = PANDAS_EFFORT,
) -> int:
    """Hold `answer` against `definition` on every case. Returns the number of cases."""
    passed: list[tuple[Split, Any]] = []

    def examine(split: Split) -> None:
        actual, expected = plain(answer(split)), plain(definition(split))
        if not same(expected, actual):
            raise Wrong(
                "The result is not what the task asks for.",
                *contrast(expected, actual),
                rule=rule,
                causes=matching(list(suspects), split, actual),
            )
        passed.append((split, actual))

    def explain(split: Split, wrong: Wrong) -> None:
        wrong.case = describe_split(split, legend, partitioned=partitioned)
        wrong.reread = wrong.reread or reread
        accused = [suspect for suspect in suspects if suspect.cause in wrong.causes]
        cleared = {s.cause for s in accused} - {
            s.cause for s in accused if not has_alibi(s, passed)
        }
        wrong.causes = [cause for cause in wrong.causes if cause not in cleared]

    return search(cases, examine, explain, effort)


def verify_records(
    inputs: Iterable[Split],
    answer: Callable[[list[Any]], Any],
    definition: Callable[[list[Any]], Any],
    rule: str,
    reread: Section,
    mistakes: Mistakes,
    legend: str = "",
) -> None:
    def on_rows(function: Callable[[list[Any]], Any]) -> Callable[[Split], Any]:
        return lambda split: function(split.rows)

    verify_step(
        inputs,
        on_rows(answer),
        on_rows(definition),
        rule=rule,
        reread=reread,
        legend=legend,
        suspects=[Suspect(Cause(text), on_rows(result)) for text, result in mistakes.items()],
        partitioned=False,
        effort=200,
    )
