"""Workers for text."""

import re
import unicodedata

# Letters of any alphabet, with apostrophes allowed inside a word: "don't" is one word.
WORD = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")


def tokenize(text: str) -> list[str]:
    """Split text into lower-case words."""
    # Unicode can spell both an accented letter and an apostrophe in two ways.
    plain = unicodedata.normalize("NFC", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    return WORD.findall(plain.lower())


def map_words(line: str) -> list[tuple[str, int]]:
    """Map: one (word, 1) pair for each word of the line."""
    return [(word, 1) for word in tokenize(line)]


def reduce_counts(word: str, counts: list[int]) -> int:
    """Reduce: add up all that was emitted for one word."""
    return sum(counts)
