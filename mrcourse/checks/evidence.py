"""Verify the evidence for a claim about what kind of statistic something is.

Nothing here knows the right class of any statistic. Each class has an experiment that only a
true claim can pass, run on the serial definition and the learner's own functions.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import Any

from mrcourse.checks.aggregate import Aggregate
from mrcourse.checks.budget import pickled_size
from mrcourse.checks.failure import CheckFailed, Mistake
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.mistakes import Serial
from mrcourse.checks.splits import Split
from mrcourse.checks.values import contrast, plain, same, show

SMALL, LARGE = 400, 4000  # rows, for measuring how a partial grows
SPARE_BYTES = 100  # larger counts and sums take a few more digits
PROBED_VALUES = 10


@dataclass(frozen=True)
class Statistic:
    serial: Serial
    values: Sequence[Any]  # a few, for small cases
    nth_value: Callable[[int], Any]  # as many different values as the domain has
    in_domain: Callable[[Any], bool]
    domain: str
    mistakes: list[Mistake] = field(default_factory=list)
    extremes: Sequence[Any] = ()  # beyond any limit that an answer might assume
    crowd: Sequence[Any] = ()  # one partition, on which a narrow integer overflows


def verify_repeats_are_free(aggregate: Aggregate, statistic: Statistic) -> None:
    small, large = (
        _partial_size(aggregate, [statistic.nth_value(n % 7) for n in range(rows)])
        for rows in (SMALL, LARGE)
    )
    if large > small + SPARE_BYTES:
        raise CheckFailed(
            "The partial grows even when the same seven values merely repeat.",
            got=_growth(small, large, "rows"),
            rule="A partial must sum up its rows. A repeated value may raise a count, no more.",
            advice="See that neither the partial nor the merge keeps its rows end to end.",
            section=Section.KINDS,
        )


def kind_of(claim: Any) -> str:
    """Return the class that a learner's `Claim` names."""
    if (kind := str(getattr(claim, "kind", None)).strip().upper()) not in ("A", "B", "C"):
        wanted = 'Claim("A"), Claim("B", witness) or Claim("C", witness)'
        raise CheckFailed("This is not a claim.", wanted, show(claim))
    return kind


def verify_claim(kind: str, witness: Any, aggregate: Aggregate, statistic: Statistic) -> str:
    """Try the evidence for class A, B or C, and say what it has shown."""
    if kind == "A":
        verify_results_suffice(aggregate, statistic)
        return "class A. Your partial holds just the finished result, and it merges."
    verify_witness(witness, statistic)
    if kind == "B":
        verify_bounded(aggregate, statistic)
        return "class B. Your witness rules out A, and your partial stops growing."
    verify_unbounded(aggregate, statistic)
    return (
        "class C. Your witness rules out A, and the checker found no value that can be forgotten."
    )


def verify_results_suffice(aggregate: Aggregate, statistic: Statistic) -> None:
    """Verify the evidence for A: the partial holds nothing but its partition's result."""
    partitions = [
        list(rows)
        for size in (1, 2, 3)
        for rows in combinations_with_replacement(statistic.values, size)
    ]
    seen: dict[str, tuple[list[Any], Any]] = {}
    for rows, partial in zip(partitions, map(plain, aggregate.partials(partitions)), strict=True):
        result = show(plain(statistic.serial(rows)))
        twin, twins_partial = seen.setdefault(result, (rows, partial))
        if not same(twins_partial, partial):
            raise CheckFailed(
                "You claim A, but your partial holds more than the finished result.",
                input=[
                    f"{show(values)} has the result {result} and the partial {show(held)}"
                    for values, held in ((twin, twins_partial), (rows, partial))
                ],
                rule="For A, equal results must have equal partials. If the merge can do without "
                "the difference, drop it. If it cannot, these two are the start of a witness.",
                section=Section.KINDS,
            )


def verify_bounded(aggregate: Aggregate, statistic: Statistic) -> None:
    small, large = _sizes_on_distinct_values(aggregate, statistic)
    if large > small + SPARE_BYTES:
        raise CheckFailed(
            "You claim B, but your partial is not of bounded size.",
            got=_growth(small, large, "different values"),
            rule="The evidence for B is a partial that stops growing. Either it can forget more "
            "than it does, or this statistic is not B.",
            section=Section.KINDS,
        )


def verify_unbounded(aggregate: Aggregate, statistic: Statistic) -> None:
    """C says that no value may be forgotten. Look for two partitions that show otherwise."""
    _sizes_on_distinct_values(aggregate, statistic)
    values = sorted({statistic.nth_value(n) for n in range(PROBED_VALUES)})
    if len(values) < PROBED_VALUES:
        raise CheckFailed(
            "You claim C, but no partial has to keep growing here.",
            rule=f"The evidence for C is growth without limit, and this domain has only "
            f"{len(values)} different values.",
            section=Section.KINDS,
        )
    if alike := _two_that_behave_alike(statistic.serial, tuple(values)):
        raise CheckFailed(
            "You claim C, but a partial need not remember every value.",
            input=[f"One partition:  {show(alike[0])}", f"Another:        {show(alike[1])}"],
            rule="These two gave the same result as each other whatever rows the checker "
            "added, so one partial could stand for both. What do they have in common?",
            section=Section.KINDS,
        )


@cache  # it is slow, and the same for every answer
def _two_that_behave_alike(serial: Serial, values: tuple[Any, ...]) -> list[list[Any]] | None:
    additions = [[value] * copies for value in values for copies in (0, 1, 2, 3, 4, 5, 1000)]
    seen: dict[str, tuple[Any, ...]] = {}
    for rows in combinations(values, PROBED_VALUES // 2):
        behaviour = repr([serial([*rows, *more]) for more in additions])
        if (earlier := seen.setdefault(behaviour, rows)) != rows:
            return [list(earlier), list(rows)]
    return None


def verify_witness(witness: Any, statistic: Statistic) -> None:
    first, second = _data_sets(witness, statistic)
    parts = [[plain(statistic.serial(rows)) for rows in data] for data in (first, second)]
    wholes = [plain(statistic.serial(Split(data).rows)) for data in (first, second)]
    case = [
        f"{label} {show(data)}: by partition {show(results)}, overall {show(whole)}"
        for label, data, results, whole in zip(
            ("First: ", "Second:"), (first, second), parts, wholes, strict=True
        )
    ]
    if not same(*parts):
        rule = "The results by partition must agree, so that no merge could tell them apart."
    elif same(*wholes):
        rule = (
            "The overall results must differ. If no data can make them differ, then finished "
            "results do merge."
        )
    else:
        return
    raise CheckFailed(
        "Your witness proves nothing yet.", input=case, rule=rule, section=Section.WITNESS
    )


def _data_sets(witness: Any, statistic: Statistic) -> list[list[list[Any]]]:
    try:
        first, second = ([list(rows) for rows in data] for data in witness)
    except (TypeError, ValueError):
        raise CheckFailed(
            "A claim of B or C needs a witness: two data sets, each a list of partitions.",
            expected="something shaped like ([[1, 2], [3]], [[4], [5, 6]])",
            got=show(witness),
            section=Section.WITNESS,
        ) from None
    for value in Split(first + second).rows:
        if not statistic.in_domain(value):
            raise CheckFailed(
                f"Your witness holds {show(value)}, which cannot occur in this data.",
                rule=f"The values are {statistic.domain}.",
            )
    return [first, second]


def _sizes_on_distinct_values(aggregate: Aggregate, statistic: Statistic) -> list[int]:
    # 1999 is prime, so this visits each value once, in a scattered order.
    return [
        _partial_size(aggregate, [statistic.nth_value(n * 1999 % rows) for n in range(rows)])
        for rows in (SMALL, LARGE)
    ]


def _partial_size(aggregate: Aggregate, rows: list[Any]) -> int:
    """Measure the partial as a pickle. A small partial counts only if it is also right."""
    pieces = len(rows) // 100  # more rows mean more merges too, which must not add to the size
    [whole] = aggregate.wholes(Split([rows[start::pieces] for start in range(pieces)]))
    size = pickled_size(whole, "partial")
    expected, actual = plain(aggregate.serial(rows)), aggregate.result_elsewhere(whole, rows[0])
    if not same(expected, actual):
        raise CheckFailed(
            f"The result is right on small data, and wrong on {len(rows):,} rows.",
            *contrast(expected, actual),
            rule="A partial may not drop or round values that matter once it has seen many, nor "
            "keep them in a variable outside itself.",
            section=Section.KINDS,
        )
    return size


def _growth(small: int, large: int, what: str) -> str:
    return f"{small:,} bytes for {SMALL:,} {what}, and {large:,} bytes for {LARGE:,}"
