"""The check for the repeatable sample."""

import math
import random

from mrcourse.checks import Answer, CheckFailed, Mistake, Section, check, check_case, plain, show
from mrcourse.checks.repeatable import verify_same_everywhere

TRIPS = 4000
DEVIATIONS = 5.5  # a fair choice strays further in fewer than one trial of a million


@check
def sample_is_fair_and_repeatable(in_sample: Answer, seed: int) -> str:
    meter, rng = f"B{seed % 1000}", random.Random(seed)
    scattered = [f"{meter}-{rng.randrange(10**8):08}" for _ in range(TRIPS)]
    for percent in (0, 100, 11, 67, 1, 99, 55):
        _verify_share(in_sample, scattered, percent, None)
    patterns = (
        [f"{meter}-{10 * number:05}" for number in range(TRIPS)],
        [f"{meter}-{100 * number:05}" for number in range(TRIPS)],
        [f"{chr(65 + number % 26)}{number // 26}-00120" for number in range(TRIPS)],
    )
    for receipts, percent in zip(patterns, (35, 5, 50), strict=True):
        _verify_share(in_sample, scattered, percent, None)
        _verify_share(in_sample, receipts, percent, _PATTERNED)
    verify_same_everywhere(in_sample, [(r, 50) for r in scattered[:60]], Section.REPEATABLE)
    return "the right share is chosen, and the same trips in every process and on every attempt."


def _verify_share(answer: Answer, receipts: list[str], percent: int, cause: Mistake | None) -> None:
    check_case(
        lambda: _judge_share(answer, receipts, percent, cause),
        example=lambda: answer(receipts[0], percent),
    )


def _judge_share(answer: Answer, receipts: list[str], percent: int, cause: Mistake | None) -> None:
    choices = plain(answer.given(percent).map(receipts))
    if odd := [choice for choice in choices if choice not in (True, False)]:
        raise CheckFailed(f"`{answer.name}` must return True or False.", got=show(odd[0]))
    share = 100 * sum(choices) / len(choices)
    slack = DEVIATIONS * math.sqrt(percent * (100 - percent) / len(choices))
    if abs(share - percent) > slack:
        raise CheckFailed(
            f"With percent = {percent}, the wrong share of {receipts[0]}, {receipts[1]} and so on "
            "is chosen.",
            f"{percent}%" + (", or near it" if slack else " exactly"),
            f"{share:.1f}%",
            rule="Of a hundred equally likely outcomes, exactly `percent` must count as chosen.",
            cause=cause,
            section=Section.REPEATABLE,
        )


_PATTERNED = Mistake(
    "The share is right for receipts that look random, but receipts follow patterns. Every "
    "character must have a say, as in a hash of the whole receipt."
)
