"""Checks for the inverted index."""

import random
from collections.abc import Iterable
from itertools import product
from typing import Any

from mrcourse.checks.answer import Answer, Function
from mrcourse.checks.assignments.keys_and_counts.records import pairs_from
from mrcourse.checks.direct import verify_records
from mrcourse.checks.reading import Section
from mrcourse.checks.splits import Split, varied_splits
from mrcourse.checks.values import Verbatim, plain, show
from mrcourse.checks.verdict import check
from workers.words import tokenize

TEXTS = ("taxi", "late taxi", "Late, late bus!", "", "The driver's bus.")
DOCUMENTS = list(product(("a.txt", "b.txt"), TEXTS))
NAMES = ("b.txt", "a.txt", "news.txt", "c.txt", "memo.txt", "z.txt")


@check
def index_pairs(index_map: Function, seed: int = 0) -> str:
    mapper = Answer(index_map)

    def emitted(documents: list[Any]) -> list[Any]:
        advice = "All the words went into one pair. Make one pair for each word."
        return _tidy(
            pair for document in documents for pair in pairs_from(mapper, document, advice)
        )

    def pairs(words: Function = tokenize, pair: Function = lambda *pair: pair) -> Function:
        return lambda documents: _tidy(
            pair(w, name) for name, text in documents for w in words(text)
        )

    verify_records(
        [*(Split([[document]]) for document in DOCUMENTS), *varied_splits(DOCUMENTS, 9, seed, 1)],
        emitted,
        pairs(),
        "Emit (word, name of the document) for each word that `tokenize` finds. The order and "
        "repeats of the pairs do not matter, and are not shown.",
        Section.MAP,
        {
            "Key and value are swapped. The key is what you will look up: the word.": pairs(
                pair=lambda word, name: (name, word)
            ),
            "This is word count's mapper. The value should say where the word is.": pairs(
                pair=lambda word, name: (word, 1)
            ),
            "`split` keeps capitals and punctuation. Use `tokenize`.": pairs(str.split),
            "`split` keeps punctuation. Use `tokenize`.": pairs(lambda text: text.lower().split()),
            "A loop over a string gives its letters. Loop over `tokenize(text)`.": pairs(list),
            "The `return` is inside the loop, so only the first word comes out.": pairs(
                lambda text: tokenize(text)[:1]
            ),
        },
        "each document as (name, text)",
    )
    return "each word is paired with the name of its document."


def _tidy(pairs: Iterable[Any]) -> list[str]:
    """The order of the pairs, and their repeats, make no difference to an index."""
    return sorted({Verbatim(show(plain(pair))) for pair in pairs})


@check
def index_has_no_repeats(index_reduce: Function, seed: int = 0) -> str:
    cases = [
        Split([[name] * copies])
        for name in random.Random(seed).sample(NAMES, 3)
        for copies in (1, 2, 6)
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
    verify_records(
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
            "A set has no order. Sort last, after the set is made.": lambda names: list(set(names)),
            "This is a set, which has no order. `sorted` makes a list of it.": set,
            "`.sort()` works in place and returns None. `sorted` returns the list.": lambda _: None,
            "Return the value alone. The job puts it under its key.": lambda names: (
                "taxi",
                sorted(set(names)),
            ),
        },
    )
