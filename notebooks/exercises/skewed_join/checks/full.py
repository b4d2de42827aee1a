"""Checks for the reducer of a full join."""

from collections.abc import Sequence
from typing import Any

from mrcourse.checks import Answer, Function, Mistake, Section, Split, check, compare, varied_splits

from .rows import (
    LEGEND,
    Record,
    checked_rows,
    in_any_order,
    matches,
    unmatched,
)

ITEMS = [("left", "f1"), ("left", "f2"), ("left", "f3"), ("right", "United"), ("right", "Ted")]
ODD_ITEMS = [
    ("left", 0),
    ("left", ""),
    ("left", "right"),
    ("right", 0),
    ("right", ""),
    ("right", "f1"),
]


@check
def full_join_matches(full_join: Answer, seed: int) -> str:
    _verify(
        full_join,
        [case for key in ("UA", 0, "") for case in _cases(key, seed) if matches(case.rows)],
    )
    return "every left item is paired with every right item, in whatever order they come."


@check
def full_join_keeps_unmatched(full_join: Answer, seed: int) -> str:
    _verify(full_join, [case for case in _cases("UA", seed) if not matches(case.rows)])
    return "an item with no partner comes out beside None, on either side."


@check
def full_join_on_missing_keys(full_join: Answer, seed: int) -> str:
    _verify(full_join, _cases(None, seed))
    return "a missing key matches nothing, not even another missing key."


def _cases(key: str | int | None, seed: int) -> list[Split]:
    records = [(side, key, item) for side, item in ITEMS]
    odd = [(side, key, item) for side, item in ODD_ITEMS]
    fixed: list[Any] = [records, records[::-1], records[:3], records[3:], odd, odd[:3], odd[3:]]
    varied = [*varied_splits(records, 60, seed, most=1), *varied_splits(odd + records, 40, seed, 1)]
    return [*varied, *(Split([rows]) for rows in fixed)]


def _definition(records: Sequence[Record]) -> list[str]:
    alone = unmatched(records, "left") + unmatched(records, "right")
    return in_any_order(matches(records) + alone)


def _verify(answer: Answer, cases: list[Split]) -> None:
    def joined(records: Sequence[Record]) -> list[str]:
        values = [(side, item) for side, _, item in records]
        return in_any_order(checked_rows(answer.name, answer(records[0][1], values)))

    def with_one_right(place: int) -> Function:
        def result(records: Sequence[Record]) -> Any:
            if not matches(records):
                return _definition(records)
            right = [record for record in records if record[0] == "right"][place]
            return _definition([*(record for record in records if record[0] == "left"), right])

        return result

    compare(
        cases,
        joined,
        _definition,
        rule="Pair each left item with each right item, and keep an item that has no partner "
        "beside None. The key None matches nothing. The order of the rows does not matter.",
        section=Section.UNMATCHED,
        mistakes=[
            Mistake(
                "Items with no partner are lost, as in an inner join. Those under the key None "
                "count too.",
                lambda records: in_any_order(matches(records)),
            ),
            Mistake(
                "This is a left join: right items with no partner are lost.",
                lambda rs: in_any_order(matches(rs) + unmatched(rs, "left")),
            ),
            Mistake(
                "None was treated as a key like any other.",
                lambda records: _definition([(side, "any", item) for side, _, item in records]),
            ),
            Mistake(
                "Only the first right item is used, and a key may have several.", with_one_right(0)
            ),
            Mistake(
                "Only the last right item is kept, and a key may have several.", with_one_right(-1)
            ),
        ],
        legend=LEGEND,
    )
