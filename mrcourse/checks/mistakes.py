"""Mistakes that people make in any aggregate."""

import operator
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean
from typing import Any

from mrcourse.checks.failure import Mistake
from mrcourse.checks.lesson_sections import Section
from mrcourse.checks.splits import Split
from mrcourse.checks.values import is_missing, plain, same

Serial = Callable[[list[Any]], Any]

MEAN_OF_MEANS = Mistake(
    "This is a mean of means: each partition has one vote, however many rows it holds. Keep "
    "what is needed to divide, and divide last.",
    section=Section.MEAN_OF_MEANS,
)
ADDED_RESULTS = Mistake(
    "The partitions' results were added up. Adding merges sums and counts; this statistic "
    "needs a merge of its own.",
    section=Section.AGGREGATES,
)
RESULT_OF_RESULTS = Mistake(
    "The statistic was taken of each partition, and then of those results. A finished result "
    "has forgotten too much: the partial must carry more.",
    section=Section.WITNESS,
)
AVERAGED_RESULTS = Mistake(
    "The partitions' results were averaged. A finished result has forgotten how much data stands "
    "behind it: the partial must carry more, and dividing comes last.",
    section=Section.MEAN_OF_MEANS,
)
FIRST_ONLY = Mistake("Only the first partition reaches the result.", section=Section.MERGING)
LAST_ONLY = Mistake("Only the last partition reaches the result.", section=Section.MERGING)
KEPT_THE_LARGEST = Mistake("The merge keeps the larger result, and loses what only the other saw.")
KEPT_THE_SMALLEST = Mistake(
    "The merge keeps the smaller result, and loses what only the other saw."
)
ZERO_AS_IDENTITY = Mistake(
    "A 0 that is not in the data took part. Use a starting value that can never win, or None.",
    section=Section.IDENTITY,
)
LOST_KEYS = Mistake(
    "A key that is absent from one partial got lost, as it does when `+` adds two Series or "
    "frames. That gives NaN, which `fillna` cannot mend. Use `pd.concat` and `groupby`.",
    section=Section.MERGING,
)
COUNTER_ADDITION = Mistake(
    "Totals of zero or less have vanished, as they do in `Counter + Counter`. `update` on a copy "
    "keeps them.",
    section=Section.MERGING,
)
NAN_SPREAD = Mistake(
    "A missing value reached the arithmetic. NaN spreads through sums and confuses `max`, "
    "`min` and `sorted`, so leave it out in the partial.",
    section=Section.AGGREGATES,
)


def usual_mistakes(serial: Serial, keeps_results: bool) -> Iterator[Mistake]:
    """Yield the mistakes that can be made with any statistic.

    Some say that finished results were merged. They count only if the partials are those.
    """

    def results(split: Split) -> list[Any]:
        filled = [rows for rows in split.in_arrival_order(split.partitions) if rows]
        if len(filled) < 2:
            raise ValueError("with nothing to merge, a mistake in merging explains nothing")
        return [plain(serial(rows)) for rows in filled]

    def by_key(combine: Callable[[list[Any]], Any]) -> Callable[[Split], Any]:
        return lambda split: _combined(results(split), combine)

    def positive_totals(split: Split) -> Any:
        return {key: total for key, total in serial(split.rows).items() if total > 0}

    def added_counters(split: Split) -> Any:
        return split.merged([Counter(serial(rows)) for rows in split.partitions], operator.add)

    def only_shared_keys(split: Split) -> Any:
        tables = [plain(serial(rows)) for rows in split.partitions]
        whole = plain(serial(split.rows))
        return {key: whole[key] if all(key in t for t in tables) else None for key in whole}

    def with_zeros(zeros: int, split: Split) -> Any:
        # A starting value joins in with each partition, so its number must not matter much.
        few, many = (plain(serial([*split.rows, *[0] * count])) for count in (2, 50))
        return serial([*split.rows, *[0] * zeros]) if same(few, many) else NotImplemented

    def spoilt_by_nan(split: Split) -> Any:
        return None if any(map(is_missing, plain(split.rows))) else serial(split.rows)

    def mean_of_means(split: Split) -> Any:
        one_by_one = _combined([plain(serial([row])) for row in split.rows], fmean)
        is_a_mean = same(plain(serial(split.rows)), one_by_one)
        return _combined(results(split), fmean) if is_a_mean else NotImplemented

    yield MEAN_OF_MEANS.giving(mean_of_means)
    if keeps_results:
        yield ADDED_RESULTS.giving(by_key(sum))
        yield RESULT_OF_RESULTS.giving(lambda split: serial(results(split)))
        yield AVERAGED_RESULTS.giving(by_key(fmean))
        yield KEPT_THE_LARGEST.giving(by_key(max))
        yield KEPT_THE_SMALLEST.giving(by_key(min))
    yield LOST_KEYS.giving(only_shared_keys)
    yield COUNTER_ADDITION.giving(positive_totals)
    yield COUNTER_ADDITION.giving(added_counters)
    yield NAN_SPREAD.giving(spoilt_by_nan)
    yield ZERO_AS_IDENTITY.giving(partial(with_zeros, 1))
    yield ZERO_AS_IDENTITY.giving(partial(with_zeros, 2))
    yield ZERO_AS_IDENTITY.giving(lambda split: with_zeros(split.partitions.count([]), split))
    yield FIRST_ONLY.giving(lambda split: results(split)[0])
    yield LAST_ONLY.giving(lambda split: results(split)[-1])


def _combined(results: list[Any], combine: Callable[[list[Any]], Any]) -> Any:
    if not isinstance(results[0], dict):
        return combine([result for result in results if not is_missing(result)])
    keys = {key for table in results for key in table}
    return {key: combine([table[key] for table in results if key in table]) for key in keys}
