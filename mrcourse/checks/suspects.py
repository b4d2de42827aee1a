"""Recognise a mistake by making it on purpose and getting the learner's result."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any

from mrcourse.checks.reading import Cause, Section
from mrcourse.checks.splits import Split
from mrcourse.checks.values import is_missing, plain, same

Serial = Callable[[list[Any]], Any]

MEAN_OF_MEANS = Cause(
    "This is a mean of means: each partition has one vote, however many rows it holds. Keep "
    "what is needed to divide, and divide last.",
    Section.MEAN_OF_MEANS,
)
ADDED_RESULTS = Cause(
    "The partitions' results were added up. Adding merges sums and counts; this statistic "
    "needs a merge of its own.",
    Section.AGGREGATES,
)
RESULT_OF_RESULTS = Cause(
    "The statistic was taken of each partition, and then of those results. A finished result "
    "has forgotten too much: the partial must carry more.",
    Section.WITNESS,
)
AVERAGED_RESULTS = Cause(
    "The partitions' results were averaged. A finished result has forgotten how much data stands "
    "behind it: the partial must carry more, and dividing comes last.",
    Section.MEAN_OF_MEANS,
)
FIRST_ONLY = Cause("Only the first partition reaches the result.", Section.MERGING)
LAST_ONLY = Cause("Only the last partition reaches the result.", Section.MERGING)
KEPT_THE_LARGEST = Cause("The merge keeps the larger result, and loses what only the other saw.")
KEPT_THE_SMALLEST = Cause("The merge keeps the smaller result, and loses what only the other saw.")
ZERO_AS_IDENTITY = Cause(
    "A 0 that is not in the data took part. Use a starting value that can never win, or None.",
    Section.IDENTITY,
)
LOST_KEYS = Cause(
    "A key that is absent from one partial got lost. `+` on two Series or frames gives NaN "
    "there, which `fillna` cannot mend. Use `pd.concat` and `groupby`.",
    Section.MERGING,
)
COUNTER_ADDITION = Cause(
    "Totals of zero or less have vanished. `Counter + Counter` drops them; `update` on a copy "
    "keeps them.",
    Section.MERGING,
)
NAN_SPREAD = Cause(
    "A missing value reached the arithmetic. NaN spreads through sums and confuses `max`, "
    "`min` and `sorted`, so leave it out in the partial.",
    Section.AGGREGATES,
)


@dataclass(frozen=True)
class Suspect:
    cause: Cause
    result: Callable[[Split], Any]  # what an answer with this mistake would give


def matching(suspects: list[Suspect], split: Split, actual: Any) -> list[Cause]:
    causes = []
    for suspect in suspects:
        with suppress(Exception):  # a suspect that cannot even run on this case is innocent
            if same(plain(suspect.result(split)), actual):
                causes.append(suspect.cause)
    return causes


def has_alibi(suspect: Suspect, passed: list[tuple[Split, Any]]) -> bool:
    """Would this mistake have spoilt a case that the answer got right?"""
    for split, actual in passed:
        with suppress(Exception):
            if not same(plain(suspect.result(split)), actual):
                return True
    return False


def usual_suspects(serial: Serial) -> Iterator[Suspect]:
    """Mistakes that can be made with any statistic."""

    def results(split: Split) -> list[Any]:
        filled = [rows for rows in split.in_arrival_order(split.partitions) if rows]
        if len(filled) < 2:
            raise ValueError("with nothing to merge, a mistake in merging explains nothing")
        return [plain(serial(rows)) for rows in filled]

    def by_key(combine: Callable[[list[Any]], Any]) -> Callable[[Split], Any]:
        return lambda split: _combined(results(split), combine)

    def positive_totals(split: Split) -> Any:
        return {key: total for key, total in serial(split.rows).items() if total > 0}

    def only_shared_keys(split: Split) -> Any:
        tables = [plain(serial(rows)) for rows in split.partitions]
        whole = plain(serial(split.rows))
        return {key: whole[key] if all(key in t for t in tables) else None for key in whole}

    def with_zeros(zeros: int, split: Split) -> Any:
        return serial([*split.rows, *[0] * zeros])

    def spoilt_by_nan(split: Split) -> Any:
        return None if any(map(is_missing, plain(split.rows))) else serial(split.rows)

    def mean_of_means(split: Split) -> Any:
        one_by_one = _combined([plain(serial([row])) for row in split.rows], fmean)
        is_a_mean = same(plain(serial(split.rows)), one_by_one)
        return _combined(results(split), fmean) if is_a_mean else NotImplemented

    yield Suspect(MEAN_OF_MEANS, mean_of_means)
    yield Suspect(ADDED_RESULTS, by_key(sum))
    yield Suspect(RESULT_OF_RESULTS, lambda split: serial(results(split)))
    yield Suspect(AVERAGED_RESULTS, by_key(fmean))
    yield Suspect(LOST_KEYS, only_shared_keys)
    yield Suspect(COUNTER_ADDITION, positive_totals)
    yield Suspect(NAN_SPREAD, spoilt_by_nan)
    yield Suspect(ZERO_AS_IDENTITY, partial(with_zeros, 1))
    yield Suspect(ZERO_AS_IDENTITY, partial(with_zeros, 2))
    yield Suspect(KEPT_THE_LARGEST, by_key(max))
    yield Suspect(KEPT_THE_SMALLEST, by_key(min))
    yield Suspect(FIRST_ONLY, lambda split: results(split)[0])
    yield Suspect(LAST_ONLY, lambda split: results(split)[-1])


def _combined(results: list[Any], combine: Callable[[list[Any]], Any]) -> Any:
    if not isinstance(results[0], dict):
        return combine([result for result in results if not is_missing(result)])
    keys = {key for table in results for key in table}
    return {key: combine([table[key] for table in results if key in table]) for key in keys}
