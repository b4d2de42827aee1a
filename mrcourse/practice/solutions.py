"""Write the code that answers a question. It is shown to the learner, and no check runs it."""

import textwrap
from dataclasses import dataclass

from mrcourse.practice.measures import SUM
from mrcourse.practice.question import Question

UNWRITTEN = "raise NotImplementedError()"


def function(signature: str, *lines: str) -> str:
    return f"def {signature}:\n" + textwrap.indent("\n".join(filter(None, lines)), "    ")


def cell(*parts: str) -> str:
    return "\n\n\n".join(filter(None, parts))


def stub(question: Question, *signatures: str) -> str:
    given = question.key.given if question.key else ""
    return cell(given, *(function(signature, UNWRITTEN) for signature in signatures))


def missing_guard(question: Question, leave: str) -> str:
    """Write the code for a missing value. `leave` is the statement that passes over a trip."""
    action = {"never": "", "skip": leave, "zero": f"{question.field} = 0"}[question.missing]
    return f"if {question.field} is None:\n    {action}" if action else ""


def filter_guard(question: Question, leave: str) -> str:
    return f"if {question.filter.opposite().code}:\n    {leave}"


def rows_name(question: Question) -> str:
    return "trips" if len(question.fields) > 1 else "values"


def total_code(question: Question) -> str:
    """Write a partial and a merge for a statistic that is a plain sum."""
    loop = _loop(question, question.fill(f"total += {question.measure.one}"))
    return cell(
        function(f"partial({rows_name(question)})", "total = 0", loop, "return total"),
        function("merge(left, right)", "return left + right"),
    )


def aggregate_code(question: Question) -> str:
    """Write an aggregate with no key. None is the partial of no trips."""
    measure = question.measure
    if measure.carrier is SUM:  # which has an identity of its own
        return cell(total_code(question), function("finish(whole)", "return whole"))
    return cell(
        measure.carrier.imports,
        function(
            f"partial({rows_name(question)})",
            "kept = []",
            _loop(question, f"kept.append({question.field})"),
            "if not kept:\n    return None",
            question.fill(f"return {measure.partial}"),
        ),
        function(
            "merge(left, right)",
            "if left is None:\n    return right",
            "if right is None:\n    return left",
            question.fill(f"return {measure.carrier.merge}"),
        ),
        function(
            "finish(whole)",
            f"if whole is None:\n    return {measure.empty}" if measure.empty is not None else "",
            question.fill(f"return {_finish_or_none(question)}"),
        ),
    )


def keyed_aggregate_code(question: Question) -> str:
    assert question.key
    measure, keep = question.measure, f"groups.setdefault(key, []).append({question.field})"
    finish = measure.finish.replace("whole", "one")
    return cell(
        question.key.given,
        function("partial_of_one_key(kept)", question.fill(f"return {measure.partial}")),
        function("merge_one_key(left, right)", question.fill(f"return {measure.carrier.merge}")),
        function(
            "partial(trips)",
            "groups = {}",
            _loop(question, f"key = {question.key.code}\n{keep}"),
            "return {key: partial_of_one_key(kept) for key, kept in groups.items()}",
        ),
        function(
            "merge(left, right)",
            "in_both = {key: merge_one_key(left[key], right[key]) for key in left if key in right}",
            "return left | right | in_both",
        ),
        function(
            "finish(whole)",
            f"return {{key: {finish} for key, one in whole.items()}}",
        ),
    )


@dataclass(frozen=True)
class JobCode:
    """A job in pieces, so that one of them can be spoilt."""

    given: str
    unpack: str
    missing: str
    filter: str
    key: str
    value: str
    combiner: str  # its body; empty if the job has none
    reducer: str

    def __str__(self) -> str:
        emit = f"key = {self.key}\nreturn [(key, {self.value})]"
        return cell(
            self.given,
            function("mapper(trip)", self.unpack, self.missing, self.filter, emit),
            self.combiner and function("combiner(key, values)", self.combiner),
            function("reducer(key, values)", self.reducer),
        )


def job_code(question: Question, has_combiner: bool) -> JobCode:
    assert question.key
    measure, carrier = question.measure, question.measure.carrier
    combiner = "\n".join([*carrier.steps, f"return [(key, {carrier.fold})]"])
    reducer = "\n".join([*carrier.steps, f"return {measure.reduced or carrier.fold}"])
    return JobCode(
        given=question.key.given,
        unpack=f"{', '.join(question.fields)} = trip",
        missing=missing_guard(question, "return []"),
        filter=filter_guard(question, "return []"),
        key=question.key.code,
        value=question.fill(measure.one),
        combiner=question.fill(combiner) if has_combiner else "",
        reducer=question.fill(reducer),
    )


def _loop(question: Question, keep: str) -> str:
    body = filter(None, [missing_guard(question, "continue"), filter_guard(question, "continue")])
    head = f"for {', '.join(question.fields)} in {rows_name(question)}:\n"
    return head + textwrap.indent("\n".join([*body, keep]), "    ")


def _finish_or_none(question: Question) -> str:
    finish = question.measure.finish
    needs_guard = question.measure.empty is None and finish != "whole"
    return f"None if whole is None else {finish}" if needs_guard else finish
