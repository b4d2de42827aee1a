"""Provide text to count words in: a synthetic corpus, or the learner's own file."""

from pathlib import Path

from mrcourse.datasets.stable_random import StableRandom
from mrcourse.errors import BadInput

SENTENCE = "The {} {} {} the {} {} a {} {}."
_ADJECTIVES = "yellow late empty busy quiet old green early crowded slow wet narrow distant"
_NOUNS = (
    "taxi driver street rider bridge airport station corner meter park tunnel market river "
    "hotel ferry tower harbor museum library bakery theater garden school stadium lighthouse"
)
_VERBS = "passes finds follows leaves reaches misses crosses circles watches remembers"
_PLACES = "near behind beside beyond under opposite"
SLOTS = (_ADJECTIVES, _NOUNS, _VERBS, _NOUNS, _PLACES, _ADJECTIVES, _NOUNS)


def practice_lines(size: int = 20_000) -> list[str]:
    """Generate sentences in which, as in real text, a few words are common and many are rare."""
    rng = StableRandom("corpus", size)
    columns = []
    for words in map(str.split, SLOTS):
        weights = [100_000 // rank for rank in range(1, len(words) + 1)]  # Zipf's law
        columns.append([words[index] for index in rng.pick(weights)])
    return [_with_articles(SENTENCE.format(*words)) for words in zip(*columns, strict=True)]


def _with_articles(sentence: str) -> str:
    return sentence.replace(" a e", " an e").replace(" a o", " an o")


def read_lines(path: str | Path, encoding: str = "utf-8-sig") -> list[str]:
    """Read the lines of a text file, by default as UTF-8 with or without a byte-order mark."""
    try:
        text = Path(path).expanduser().read_text(encoding=encoding)
    except OSError as error:
        raise BadInput(
            f"Cannot read {path}: {error.strerror}. A relative path starts from {Path.cwd()}."
        ) from error
    except UnicodeError as error:
        raise _wrong_encoding(f"{path} is not {encoding.removesuffix('-sig')} text") from error
    if "\0" in text:  # valid in any encoding, and yet never part of real text
        raise _wrong_encoding(f"{path} holds NUL bytes, so it is in another encoding or no text")
    return text.splitlines()


def _wrong_encoding(finding: str) -> BadInput:
    return BadInput(
        f"{finding}. Save it as UTF-8, or name its "
        'encoding, as in read_lines(name, encoding="cp1252"). Others are "latin-1" and "utf-16".'
    )
