"""What all predictions share: some numbers to work out by hand, and the check of them."""

import functools
from dataclasses import dataclass
from typing import Any, NamedTuple

from mrcourse.checks import (
    Answer,
    CheckFailed,
    Function,
    InputIndependentFailure,
    Mistake,
    check,
    is_number,
    show,
    wrong_kind,
)
from mrcourse.practice import solutions, wording
from mrcourse.practice.problem import Problem, Test

BY_HAND = (
    "Work it out by hand, and put a whole number in place of each `...` below. The test then runs "
    "the job."
)


class Fact(NamedTuple):
    value: int  # from a run of the engine
    meaning: str
    working: str  # begins with the value, and says where it comes from


@dataclass(frozen=True)
class Prediction:
    job: Any
    facts: dict[str, Fact]
    mistakes: list[Mistake]  # each takes the job, and gives every number
    section: str
    noun: str = "number"
    verb: str = "is"  # between the noun and a fact's meaning

    def problem(self, title: str, prompt: str, hints: list[str]) -> Problem:
        blanks = "\n".join(f'    "{name}": ...,' for name in self.facts)
        answers = "\n".join(f'    "{name}": {fact.value},' for name, fact in self.facts.items())
        workings = [f"`{name}`: {fact.working}." for name, fact in self.facts.items()]
        return Problem(
            title=title,
            prompt=prompt,
            stub=solutions.function("prediction()", "return {", blanks, "}"),
            tests={f"{self.noun}s_match": Test(functools.partial(matches, self), "prediction")},
            hints=hints,
            solution=solutions.function("prediction()", "return {", answers, "}"),
            explanation=wording.bullets(workings),
        )

    def table(self) -> str:
        rows = [f"| `{name}` | {fact.meaning} |" for name, fact in self.facts.items()]
        return "\n".join(["| Number | Is |", "|:--|:--|", *rows])


def from_map_tasks(parts: list[int], meaning: str) -> Fact:
    """Say where a total comes from, such as "5, which is 2 + 3 from the 2 map tasks"."""
    total, terms = sum(parts), " + ".join(map(str, parts))
    return Fact(total, meaning, f"{total}, which is {terms} from the {len(parts)} map tasks")


def values_of(facts: dict[str, Fact]) -> dict[str, int]:
    return {name: fact.value for name, fact in facts.items()}


def names_used(_: Function, prediction: Function) -> list[str]:
    """List the outside names in a function's code. This runs beside the learner's answer."""
    return list(getattr(getattr(prediction, "__code__", None), "co_names", ()))


@check
def matches(truth: Prediction, prediction: Answer) -> str:
    facts, noun = truth.facts, truth.noun
    predicted = _numbers(prediction(), list(facts), noun)
    if names := set(prediction.through(names_used, prediction.as_argument)) - {"dict"}:
        raise CheckFailed(
            f"A prediction is plain numbers, and this one uses `{min(names)}`.",
            rule=f"Work the {noun}s out by hand. The check runs the job for you.",
        )
    if wrong := [name for name, fact in facts.items() if predicted[name] != fact.value]:
        name = wrong[0]  # the later ones often follow from it
        fitting = (m for m in truth.mistakes if m.gives and m.gives(truth.job) == predicted)
        raise CheckFailed(
            f"{len(facts) - len(wrong)} of your {len(facts)} {noun}s match the engine's. "
            f"The first that differs is `{name}`.",
            expected=facts[name].working,
            got=show(predicted[name]),
            rule=f"This {noun} {truth.verb} {facts[name].meaning}.",
            cause=next(fitting, None),
            section=truth.section,
        )
    return f"the engine's {noun}s are just as you predicted."


def _numbers(predicted: Any, names: list[str], noun: str) -> dict[str, Any]:
    if not isinstance(predicted, dict):
        raise wrong_kind("prediction", "a dictionary with a number for each name", predicted)
    if set(predicted) != set(names):
        raise CheckFailed(f"These are not the {noun}s.", ", ".join(names), show(list(predicted)))
    if blank := [name for name in names if not is_number(predicted[name])]:
        raise InputIndependentFailure(
            f"`{blank[0]}` is not written yet.\nPut a number in place of each `...`, and run that "
            "cell."
        )
    return predicted
