"""Checks for the inverted index."""

import random
from collections.abc import Iterable
from itertools import product
from string import ascii_lowercase
from typing import Any

from mrcourse.checks import (
    Answer,
    Function,
    Mistake,
    Section,
    Split,
    Verbatim,
    check,
    compare,
    plain,
    show,
    varied_splits,
)
from workers.words import tokenize

from .records import pairs_from

TEXTS = (
    *("taxi", "late taxi", "Late, late bus!", "", "The driver's bus.", "A well-kept cab/van."),
    *("I paid 12 dollars,\nat\tZoë's café", "ZONE 5B?!", "?"),
    " ".join(f"{a}{b}x" for a, b in product(ascii_lowercase, "aeiouy")),
)
WORDS = ("a", "I", "tax", "taxi", "Taxis", "the", "THE", "is", "it's", "a.txt", "txt", "naïve", "2")
GAPS = ("\n", "\r\n", "\t", "\n\n", "-", "-\n", "_", ",", "/", "...", "—", " (")
DOCUMENTS = list(product(("a.txt", "Rider 7/May.notes.md"), TEXTS))
# In the order of `sorted`. Some are parts of others, or differ only in their capitals.
NAMES = ("10", "9", "Memo", "a", "b", "data", *(2 * letter for letter in "defghijk"), "memo", "z")


@check
def index_pairs(index_map: Answer, seed: int) -> str:
    def emitted(documents: Split) -> list[Any]:
        advice = "All the words went into one pair. Make one pair for each word."
        return _tidy(
            pair for document in documents for pair in pairs_from(index_map, document, advice)
        )

    def pairs(words: Function = tokenize, pair: Function = lambda *pair: pair) -> Function:
        return lambda documents: _tidy(
            pair(w, name) for name, text in documents for w in words(text)
        )

    rng = random.Random(seed)
    texts = [" ".join(rng.choices(WORDS, k=n)) for n in range(2, 30)]
    texts += [f"late{gap}taxi{gap}" for gap in GAPS]
    drawn = [Split([[("a.txt", text)]]) for text in texts]
    compare(
        [
            *(Split([[document]]) for document in DOCUMENTS),
            *varied_splits(DOCUMENTS, 9, seed, 1),
            *drawn,
        ],
        emitted,
        pairs(),
        rule="Emit (word, name of the document) for each word that `tokenize` finds. The order and "
        "repeats of the pairs do not matter, and are not shown.",
        section=Section.MAP,
        mistakes=[
            Mistake(
                "Key and value are swapped. The key is what you will look up: the word.",
                pairs(pair=lambda word, name: (name, word)),
            ),
            Mistake(
                "This is word count's mapper. The value should say where the word is.",
                pairs(pair=lambda word, name: (word, 1)),
            ),
            Mistake(
                "Capitals and punctuation are kept, as by `split`. Use `tokenize`.",
                pairs(str.split),
            ),
            Mistake(
                "Punctuation is kept, as by `split`. Use `tokenize`.",
                pairs(lambda text: text.lower().split()),
            ),
            Mistake(
                "A loop over a string gives its letters. Loop over `tokenize(text)`.", pairs(list)
            ),
            Mistake(
                "Only the first word comes out, as when the `return` is inside the loop.",
                pairs(lambda text: tokenize(text)[:1]),
            ),
        ],
        legend="each document as (name, text)",
    )
    return "each word is paired with the name of its document."


def _tidy(pairs: Iterable[Any]) -> list[str]:
    """Sort the pairs and drop their repeats, which make no difference to an index."""
    return sorted({Verbatim(show(plain(pair))) for pair in pairs})


@check
def index_has_no_repeats(index_reduce: Answer, seed: int) -> str:
    names = _sorted_names(seed)
    chosen = random.Random(seed).sample(names, 3)
    inputs = [[name] * copies for name in chosen for copies in (1, 2, 6)]
    _verify_index(index_reduce, names, inputs)
    # The order is the next test's business.
    scattered = [names[3:5] + names[3:4], names + names[::-1], names[::-1] * 20]
    scattered += [random.Random(seed + n).choices(names[3:7], k=n) for n in range(2, 12)]
    _verify_index(index_reduce, names, scattered, in_order=False)
    return "a document is listed once, however often it uses the word."


@check
def index_is_sorted(index_reduce: Answer, seed: int) -> str:
    names, rng = _sorted_names(seed), random.Random(seed)
    # With this many names, a set's own order is never alphabetical by luck.
    inputs = [rng.sample(names, size) for size in (2, 3, 6, 16, 16)]
    _verify_index(index_reduce, names, [*inputs, names[::-1]])
    alike = sorted(
        f"day{end}" for end in ("", ".txt", "-2.txt", " 2.txt", "_2.txt", "/a.txt", ".md")
    )
    _verify_index(index_reduce, alike, [alike[::-1]])
    return "the names come out sorted, whatever order they arrive in."


def _sorted_names(seed: int) -> list[str]:
    return [f"{name}.{seed % 100 or 'txt'}" for name in NAMES]


def _verify_index(
    index_reduce: Answer, ordered: list[str], inputs: list[list[str]], in_order: bool = True
) -> None:
    """Judge the reducer by names that are made in order, so the check holds no solution."""

    def entry(names: Split) -> list[str]:
        return [name for name in ordered if name in names]

    def result(names: Split) -> Any:
        listed = plain(index_reduce("taxi", list(names)))
        return listed if in_order or not isinstance(listed, list) else sorted(listed, key=str)

    compare(
        [Split([names]) for names in inputs],
        result,
        entry,
        rule='For the word "taxi" and these names, return a sorted list with each name once.',
        section=Section.REDUCE,
        mistakes=[
            Mistake("Repeats are kept. A word can occur twice in one document.", sorted),
            Mistake("The names are left as they arrived, and the shuffle promises no order.", list),
            Mistake(
                "The repeats are gone, but the names are not sorted.",
                lambda names: list(dict.fromkeys(names)),
            ),
            Mistake(
                "A set has no order. Sort last, after the set is made.",
                lambda names: list(set(names)),
            ),
            Mistake("This is a set, which has no order. `sorted` makes a list of it.", set),
            Mistake(
                "The function returns None, as `.sort()` does. `sorted` returns the list.",
                lambda names: None,
            ),
            Mistake(
                "Return the value alone. The job puts it under its key.",
                lambda names: ("taxi", entry(names)),
            ),
        ],
    )
