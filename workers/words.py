"""Workers for text."""

import unicodedata


def tokenize(text: str) -> list[str]:
    """Split text into lower-case words. "Don't" is one word, and digits are no word."""
    # Unicode can spell both an accented letter and an apostrophe in two ways.
    plain = unicodedata.normalize("NFC", text).replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")
    spaced = "".join(sign if _belongs_in_a_word(sign) else " " for sign in plain.lower())
    return [word for piece in spaced.split() if (word := piece.strip("'"))]


def _belongs_in_a_word(sign: str) -> bool:
    """Letters of any alphabet, the marks that attach to them, and apostrophes."""
    return sign == "'" or unicodedata.category(sign)[0] in "LM"


def map_words(line: str) -> list[tuple[str, int]]:
    """Map: one (word, 1) pair for each word of the line."""
    return [(word, 1) for word in tokenize(line)]


def combine_counts(word: str, counts: list[int]) -> list[tuple[str, int]]:
    """Combine: one pair in place of many, under the same key."""
    return [(word, sum(counts))]


def reduce_counts(word: str, counts: list[int]) -> int:
    """Reduce: add up all that was emitted for one word."""
    return sum(counts)
