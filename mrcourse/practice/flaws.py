"""The mistakes that can be planted in a job.

A saved problem names its flaw by number, so that the notebook does not give it away. Never give
a number to another flaw.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from mrcourse.practice import solutions
from mrcourse.practice.measures import LOWEST_AND_COUNT, RATIO, SUM
from mrcourse.practice.question import Question
from mrcourse.practice.solutions import JobCode

LEAVE = "return []"


@dataclass(frozen=True)
class Flaw:
    lesson: int  # the first that teaches what is needed to find it
    plant: Callable[[JobCode, Question], JobCode]
    fits: Callable[[Question], bool]
    hint: str
    explanation: str


def _boundary(code: JobCode, question: Question) -> JobCode:
    misread = replace(question, filter=question.filter.nearly())
    return replace(code, filter=solutions.filter_guard(misread, LEAVE))


def _zero_as_missing(code: JobCode, question: Question) -> JobCode:
    return replace(code, missing=f"if not {question.field}:\n    {LEAVE}")


def _other_missing_rule(code: JobCode, question: Question) -> JobCode:
    misread = replace(question, missing="zero" if question.missing == "skip" else "skip")
    return replace(code, missing=solutions.missing_guard(misread, LEAVE))


def _key_slip(code: JobCode, question: Question) -> JobCode:
    assert question.key and question.key.slip
    return replace(code, key=question.key.slip.code)


def _limit_included(code: JobCode, _: Question) -> JobCode:
    return replace(code, value=code.value.replace(">", ">="))


def _repeats_dropped(code: JobCode, _: Question) -> JobCode:
    return replace(code, reducer=f"values = set(values)\n{code.reducer}")


def _starts_from_zero(code: JobCode, question: Question) -> JobCode:
    best, choose = question.statistic, "min" if question.statistic == "lowest" else "max"
    loop = f"for value in values:\n    {best} = {choose}({best}, value)"
    return replace(code, reducer=f"{best} = 0\n{loop}\nreturn {best}")


def _floor_division(code: JobCode, _: Question) -> JobCode:
    return replace(code, reducer=code.reducer.replace("top / bottom", "top // bottom"))


def _tie_by_arrival(code: JobCode, question: Question) -> JobCode:
    by_distance = question.fill("return min(values, key=lambda {x}: abs({x} - {n}))")
    return replace(code, reducer=by_distance)


def _reducer_remembers(code: JobCode, _: Question) -> JobCode:
    remember = "received.setdefault(key, []).extend(values)\nvalues = received[key]"
    given = f"{code.given}\nreceived = {{}}".strip()
    return replace(code, given=given, reducer=f"{remember}\n{code.reducer}")


def _mapper_remembers(code: JobCode, _: Question) -> JobCode:
    remember = f"if trip in seen:  # in case a task is run again\n    {LEAVE}\nseen.add(trip)"
    given = f"{code.given}\nseen = set()".strip()
    return replace(code, given=given, unpack=f"{remember}\n{code.unpack}")


def _reducer_counts_values(code: JobCode, _: Question) -> JobCode:
    return replace(code, reducer=_counting_values(code.reducer))


def _combiner_counts_values(code: JobCode, _: Question) -> JobCode:
    return replace(code, combiner=_counting_values(code.combiner))


def _counting_values(body: str) -> str:
    body = body.replace("sum(value[1] for value in values)", "len(values)")
    return body.replace("sum(count for", "sum(1 for")


def _combiner_divides(code: JobCode, _: Question) -> JobCode:
    return replace(code, combiner=code.combiner.replace("(top, bottom)", "(top / bottom, 1)"))


def _combiner_does_the_mapping(code: JobCode, question: Question) -> JobCode:
    mapping = f"values = [{code.value} for {question.field} in values]"
    return replace(code, value=question.field, combiner=f"{mapping}\n{code.combiner}")


def _reducer_takes_the_first(code: JobCode, _: Question) -> JobCode:
    return replace(code, reducer="return values[0]  # the combiner has done the work")


def _combiner_drops_repeats(code: JobCode, _: Question) -> JobCode:
    drop = "values = set(values)  # in case a task is run again"
    return replace(code, combiner=f"{drop}\n{code.combiner}")


def _always(_: Question) -> bool:
    return True


def _divides(question: Question) -> bool:
    return question.measure.carrier is RATIO


def _carries_a_count(question: Question) -> bool:
    return question.measure.carrier in (RATIO, LOWEST_AND_COUNT)


def _repeats_matter(question: Question) -> bool:
    return question.measure.carrier in (SUM, RATIO, LOWEST_AND_COUNT)


def _zero_can_win(question: Question) -> bool:
    is_highest = question.statistic == "highest"
    return question.statistic == "lowest" or (is_highest and question.amount.can_be_negative)


_ONE_FOR_MANY = "Once the combiner has run, how many trips may one value stand for?"
_NO_STATE = "What does the job keep from one call to the next?"
FLAWS = {
    1: Flaw(
        1,
        _boundary,
        _always,
        "What does the mapper do with a trip that lies exactly on the boundary?",
        "The mapper's filter was wrong for trips that lie exactly on its boundary.",
    ),
    2: Flaw(
        2,
        _zero_as_missing,
        lambda question: question.missing == "skip",
        "Which values does the mapper take for missing?",
        "`not {x}` is true of 0 as well as of `None`, so every {noun} of 0 was lost.",
    ),
    3: Flaw(
        2,
        _other_missing_rule,
        lambda question: question.missing != "never",
        "Read the rule for missing values again, and then the mapper.",
        "The mapper followed another rule for a missing {noun} than the one that was asked for.",
    ),
    4: Flaw(
        1,
        _key_slip,
        lambda question: bool(question.key and question.key.slip),
        "Hold the mapper's key against the description, for every value that can occur.",
        "The mapper did not make the key that was asked for. No reducer can put that right.",
    ),
    5: Flaw(
        1,
        _limit_included,
        lambda question: ">" in question.measure.one,
        "Look at the value that the mapper emits. What does *above* mean?",
        "A {noun} of exactly {amount} is not above {amount}, so the test is `>`.",
    ),
    6: Flaw(
        1,
        _repeats_dropped,
        _repeats_matter,
        "What does the reducer do with two values that are equal?",
        "The set dropped equal values, though each came from a trip of its own.",
    ),
    7: Flaw(
        1,
        _starts_from_zero,
        _zero_can_win,
        "Can the reducer return a number that is not among its values?",
        "The 0 that the reducer started from took part like a real {noun}, and could win.",
    ),
    8: Flaw(
        2,
        _floor_division,
        _divides,
        "Look at the last thing that the reducer does.",
        "`//` rounds down. The result needs `/`.",
    ),
    9: Flaw(
        1,
        _tie_by_arrival,
        lambda question: question.statistic == "nearest",
        "Which of two values wins, if they are equally near?",
        "`min` gave a tie to whichever value came first, and values may come in any order.",
    ),
    10: Flaw(
        1,
        _reducer_remembers,
        _always,
        _NO_STATE,
        "The reducer kept its values in `received`, so a later run got those of earlier runs too. "
        "A reducer must remember nothing between calls.",
    ),
    11: Flaw(
        7,
        _reducer_counts_values,
        _carries_a_count,
        _ONE_FOR_MANY,
        "The reducer took each value for one trip. After the combiner a value may stand for many, "
        "so their counts must be added up.",
    ),
    12: Flaw(
        7,
        _combiner_counts_values,
        _carries_a_count,
        _ONE_FOR_MANY,
        "The combiner took each value for one trip. It may run again on its own output, so it "
        "must add the counts up.",
    ),
    13: Flaw(
        7,
        _combiner_divides,
        _divides,
        "Does the combiner's output mean the same as its input?",
        "The combiner divided, and forgot how many trips stood behind its value. That made the "
        "result a mean of means. Only the reducer may divide.",
    ),
    14: Flaw(
        7,
        _combiner_does_the_mapping,
        lambda question: question.measure.one != "{x}",
        "What does the reducer get if the combiner never runs?",
        "The combiner did a part of the mapper's work, so the job needed it to run exactly once. "
        "The mapper must already emit a partial.",
    ),
    15: Flaw(
        7,
        _reducer_takes_the_first,
        lambda question: not question.measure.reduced,
        "How many values does the reducer get, if a key has trips in two partitions?",
        "A combiner sees one map task at most, and may not run at all. The reducer must merge all "
        "of its values.",
    ),
    16: Flaw(
        11,
        _mapper_remembers,
        _always,
        _NO_STATE,
        "`seen` outlived the task, so a second attempt emitted nothing, and a trip that was like "
        "an earlier one was lost. It is the commit that keeps a retry from counting twice.",
    ),
    17: Flaw(
        11,
        _combiner_drops_repeats,
        _repeats_matter,
        "Can the combiner tell a retry from two trips that are alike?",
        "Equal values came from different trips. Only one attempt of a task is committed, so a "
        "retry never sends a value twice.",
    ),
}
