"""The check for the repeatable sample."""

from mrcourse.checks import Answer, CheckFailed, Mistake, Section, check, plain, show
from mrcourse.checks.repeatable import verify_same_everywhere

TRIPS = 3000


@check
def sample_is_fair_and_repeatable(in_sample: Answer, seed: int) -> str:
    for meter, step in (("A", 1), ("B", 10)):
        receipts = [f"{meter}{seed % 1000}-{step * number:05}" for number in range(TRIPS)]
        for percent in (11, 67, 0, 100, 1, 99):
            _verify_share(in_sample, receipts, percent)
    verify_same_everywhere(in_sample, [(r, 50) for r in receipts[:60]], Section.REPEATABLE)
    return "the right share is chosen, and the same trips in every process and on every attempt."


def _verify_share(answer: Answer, receipts: list[str], percent: int) -> None:
    choices = plain(answer.given(percent).map(receipts))
    if odd := [choice for choice in choices if choice not in (True, False)]:
        raise CheckFailed(f"`{answer.name}` must return True or False.", got=show(odd[0]))
    share, slack = 100 * sum(choices) / len(choices), 5 if 0 < percent < 100 else 0
    is_all_or_none = 0 < percent < 100 and share in (0, 100)
    if abs(share - percent) > slack or is_all_or_none:
        raise CheckFailed(
            f"With percent = {percent}, the wrong share of {receipts[0]}, {receipts[1]} and so on "
            "is chosen.",
            f"{percent}%" + (", or near it" if slack else " exactly"),
            f"{share:.1f}%",
            cause=_PATTERNED if abs(share - percent) > slack > 0 else _OFF_BY_ONE,
            section=Section.REPEATABLE,
        )


_PATTERNED = Mistake(
    "Receipts follow patterns. Hash the whole receipt, and compare that with `percent`."
)
_OFF_BY_ONE = Mistake("Of the hundred remainders 0 to 99, exactly `percent` must count as chosen.")
