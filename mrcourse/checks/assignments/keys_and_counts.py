"""Checks for keys_and_counts."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from statistics import fmean
from typing import Any

from mrcourse.checks.answer import Answer
from mrcourse.checks.direct import verify_step
from mrcourse.checks.reading import Section
from mrcourse.checks.splits import Split, varied_splits
from mrcourse.checks.suspects import Suspect
from mrcourse.checks.values import plain, same, show
from mrcourse.checks.verdict import Cause, Wrong, check
from mrcourse.engine import map_reduce
from workers.customers import Customer
from workers.words import tokenize

Function = Callable[..., Any]
Mistakes = dict[str, Callable[[list[Any]], Any]]

TEXTS = ("taxi", "late taxi", "Late, late bus!", "", "The driver's bus.")
DOCUMENTS = list(product(("a.txt", "b.txt"), TEXTS))
NAMES = ("b.txt", "a.txt", "news.txt", "c.txt", "memo.txt", "z.txt")
CUSTOMER = ("city", "occupation", "rides", "spent")
GROUPS = list(product(("Ashford", "Clearwater"), ("nurse", "driver")))
RIDERS = [(*group, *use) for group, use in product(GROUPS, [(1, 30), (2, 25), (9, 90), (40, 410)])]
NON_RIDERS = [(*group, 0, 0) for group in GROUPS]


def _verify(
    inputs: Iterable[Split],
    answer: Callable[[list[Any]], Any],
    definition: Callable[[list[Any]], Any],
    rule: str,
    reread: Section,
    mistakes: Mistakes,
    columns: Sequence[str] = (),
) -> None:
    def on_rows(function: Callable[[list[Any]], Any]) -> Callable[[Split], Any]:
        return lambda split: function(split.rows)

    def twice(rows: list[Any]) -> Any:
        first, second = plain(answer(rows)), plain(answer(rows))
        if not same(first, second):
            raise Wrong(
                "The same input gave two different results.",
                got=f"first {show(first)}, then {show(second)}",
                rule="A mapper or reducer may use its arguments and nothing else.",
                causes=[Cause("A variable outside the function remembers earlier calls.")],
                reread=Section.NO_SHARED_STATE,
            )
        return first

    suspects = [Suspect(Cause(text), on_rows(result)) for text, result in mistakes.items()]
    verify_step(
        inputs,
        on_rows(twice),
        on_rows(definition),
        rule=rule,
        reread=reread,
        columns=columns,
        suspects=suspects,
        partitioned=False,
        effort=200,
    )


def _pairs(mapper: Answer, record: Any) -> list[tuple[Any, Any]]:
    """Call a mapper, and insist that the shuffle could use what it returns."""
    pairs = mapper(record)
    headline = f"`{mapper.name}` did not return a list of (key, value) pairs."
    is_list = isinstance(pairs, list | set | tuple)
    if (
        not is_list
        or not all(isinstance(p, tuple | list) and len(p) == 2 for p in pairs)
        or (isinstance(pairs, tuple) and pairs)
    ):
        causes = [Cause("The function has no `return`.")] if pairs is None else []
        if isinstance(pairs, tuple):
            causes = [Cause("Even a single pair goes in a list: `return [(key, value)]`.")]
        raise Wrong(headline, "[(key, value), …]", show(pairs), causes=causes, reread=Section.MAP)
    if any(isinstance(key, list | dict | set) for key, _ in pairs):
        cause = Cause("A key must not be changeable. Use a tuple, not a list.", Section.RATIOS)
        raise Wrong("The shuffle cannot use this key.", got=show(pairs), causes=[cause])
    return [(key, value) for key, value in pairs]


@check
def index_pairs(index_map: Function, seed: int = 0) -> str:
    mapper = Answer(index_map)

    def pairs(split_text: Callable[[str], list[str]]) -> Callable[[list[Any]], set[Any]]:
        return lambda documents: {(w, name) for name, text in documents for w in split_text(text)}

    _verify(
        [*(Split([[document]]) for document in DOCUMENTS), *varied_splits(DOCUMENTS, 9, seed, 1)],
        lambda documents: {plain(p) for document in documents for p in _hashable(mapper, document)},
        pairs(tokenize),
        "Emit (word, name of the document) for each word that `tokenize` finds.",
        Section.MAP,
        {
            "Key and value are swapped. The key is what you will look up: the word.": lambda ds: {
                (name, word) for word, name in pairs(tokenize)(ds)
            },
            "This is word count's mapper. The value should say where the word is.": lambda ds: {
                (word, 1) for word, _ in pairs(tokenize)(ds)
            },
            "`split` keeps capitals and punctuation. Use `tokenize`.": pairs(str.split),
            "`split` keeps punctuation. Use `tokenize`.": pairs(lambda text: text.lower().split()),
            "The `return` is inside the loop, so only the first word comes out.": pairs(
                lambda text: tokenize(text)[:1]
            ),
        },
        columns=("name", "text"),
    )
    return "each word is paired with the name of its document."


def _hashable(mapper: Answer, document: Any) -> list[Any]:
    """A list as the value is wrong here, and must be shown rather than crash the checker."""
    return [(k, v if isinstance(v, str | int) else show(v)) for k, v in _pairs(mapper, document)]


@check
def index_has_no_repeats(index_reduce: Function, seed: int = 0) -> str:
    cases = [
        Split([[name] * copies])
        for name in random.Random(seed).sample(NAMES, 3)
        for copies in (1, 3)
    ]
    _verify_index(index_reduce, cases)
    return "a document is listed once, however often it uses the word."


@check
def index_is_sorted(index_reduce: Function, seed: int = 0) -> str:
    dice = random.Random(seed)
    # With this many names, a set's own order is never alphabetical by luck.
    names = [*NAMES, *(f"{letter}{letter}.txt" for letter in "defghijklmnopq")]
    _verify_index(index_reduce, [Split([dice.sample(names, size)]) for size in (2, 3, 6, 20, 20)])
    return "the names come out in alphabetical order, whatever order they arrive in."


def _verify_index(index_reduce: Function, cases: list[Split]) -> None:
    reducer = Answer(index_reduce)
    _verify(
        cases,
        lambda names: reducer("taxi", list(names)),
        lambda names: sorted(set(names)),
        'For the word "taxi" and these names, return a sorted list with each name once.',
        Section.REDUCE,
        {
            "Repeats are kept. A word can occur twice in one document.": sorted,
            "The names are left as they arrived, and the shuffle promises no order.": list,
            "The repeats are gone, but the names are not sorted.": lambda ns: list(
                dict.fromkeys(ns)
            ),
            "A set has no order. Sort it.": lambda names: list(set(names)),
            "This is a set, which has no order. `sorted` makes a list of it.": set,
            "`list.sort` sorts in place and returns None, or `return` is missing.": lambda _: None,
            "Return the value alone. The job puts it under its key.": lambda names: (
                "taxi",
                sorted(set(names)),
            ),
        },
    )


def _customers(rows: list[Any]) -> list[Customer]:
    return [Customer("Ada", "Chen", 41, *row) for row in rows]


def _by(key: Callable[[Customer], Any], result: Callable[[list[Customer]], Any]) -> Any:
    """A serial definition: gather the customers by `key`, and take `result` of each group."""

    def definition(rows: list[Any]) -> dict[Any, Any]:
        groups = defaultdict(list)
        for customer in _customers(rows):
            groups[key(customer)].append(customer)
        return {name: result(members) for name, members in groups.items()}

    return definition


def _verify_keys(map_function: Function, key: Function, rule: str, seed: int) -> None:
    mapper = Answer(map_function)

    def keys(of: Function) -> Callable[[list[Any]], list[Any]]:
        return lambda rows: [of(customer) for customer in _customers(rows)]

    _verify(
        varied_splits(RIDERS, 12, seed, most=1),
        lambda rows: [key for customer in _customers(rows) for key, _ in _pairs(mapper, customer)],
        keys(key),
        f"{rule} Expected and Got list the keys emitted.",
        Section.KEYS,
        {
            "The key's parts are in the other order.": keys(lambda c: (c.occupation, c.city)),
            "This is the lesson's key. Here the question is another.": keys(lambda c: c.last_name),
        },
        CUSTOMER,
    )


def _job(map_function: Function, reduce_function: Function) -> Callable[[list[Any]], Any]:
    mapper, reducer = Answer(map_function), Answer(reduce_function)
    return lambda rows: map_reduce(_customers(rows), lambda c: _pairs(mapper, c), reducer)


def _occupation(customer: Customer) -> str:
    return customer.occupation


def _city_and_occupation(customer: Customer) -> tuple[str, str]:
    return customer.city, customer.occupation


@check
def rides_keys(rides_map: Function, seed: int = 0) -> str:
    _verify_keys(rides_map, _occupation, "Emit one pair, whose key is the occupation.", seed)
    return "one pair for each customer, keyed by occupation."


@check
def rides_figures(rides_map: Function, rides_reduce: Function, seed: int = 0) -> str:
    def figures(count: Function = len, most: Function = max, field: str = "rides") -> Any:
        def of_group(members: list[Customer]) -> tuple[int, int, int]:
            values = [getattr(member, field) for member in members]
            return count(values), sum(values), most(values)

        return _by(_occupation, of_group)

    _verify(
        [Split([RIDERS + NON_RIDERS]), *varied_splits(RIDERS + NON_RIDERS, 60, seed, most=1)],
        _job(rides_map, rides_reduce),
        figures(),
        "For each occupation: (number of customers, total rides, most rides by one customer).",
        Section.KEYS,
        {
            "Different values were counted, not customers.": figures(count=lambda v: len(set(v))),
            "Customers with no rides were not counted.": figures(count=lambda v: sum(map(bool, v))),
            "The last value is not the largest: values come in any order.": figures(
                most=lambda values: values[-1]
            ),
            "These are dollars, not rides.": figures(field="spent"),
            "These are ages, not rides.": figures(field="age"),
        },
        CUSTOMER,
    )
    return "customers, total rides and most rides, for each occupation."


@check
def price_keys(price_map: Function, seed: int = 0) -> str:
    rule = "Emit one pair, whose key is the tuple (city, occupation)."
    _verify_keys(price_map, _city_and_occupation, rule, seed)
    return "one pair for each customer, keyed by city and occupation."


@check
def price_per_ride(price_map: Function, price_reduce: Function, seed: int = 0) -> str:
    _verify_price(price_map, price_reduce, [Split([RIDERS]), *varied_splits(RIDERS, 60, seed, 1)])
    return "each group's dollars divided by its rides."


@check
def price_without_rides(price_map: Function, price_reduce: Function, seed: int = 0) -> str:
    varied = varied_splits(RIDERS[:8] + NON_RIDERS, 60, seed, most=1)
    _verify_price(price_map, price_reduce, [Split([NON_RIDERS]), *varied])
    return "a group that took no rides gets None."


def _verify_price(price_map: Function, price_reduce: Function, cases: list[Split]) -> None:
    def ratio(divide: Function, no_rides: Any = None) -> Any:
        def of_group(members: list[Customer]) -> Any:
            spent, rides = sum(m.spent for m in members), sum(m.rides for m in members)
            return divide(spent, rides) if rides else no_rides

        return _by(_city_and_occupation, of_group)

    def dollars_per_ride(spent: int, rides: int) -> float:
        return spent / rides

    _verify(
        cases,
        _job(price_map, price_reduce),
        ratio(dollars_per_ride),
        "For each (city, occupation): total spent / total rides, or None if there are no rides.",
        Section.RATIOS,
        {
            "This is the mean of each customer's own price, in which one ride weighs as much as "
            "forty. Send both numbers to the reducer, and divide once.": _by(
                _city_and_occupation,
                lambda group: fmean(c.spent / c.rides for c in group if c.rides),
            ),
            "`//` rounds down. Use `/`.": ratio(lambda spent, rides: spent // rides),
            "The price was rounded. Keep every digit.": ratio(lambda s, r: round(s / r, 2)),
            "The ratio is upside down.": ratio(lambda spent, rides: rides / spent),
            "0 would say that rides are free. With no rides there is no price: return None.": ratio(
                dollars_per_ride, no_rides=0
            ),
            "Customers with no rides emit no pair, so their group vanishes.": lambda rows: ratio(
                dollars_per_ride
            )([row for row in rows if row[2]]),
        },
        CUSTOMER,
    )
