"""The checks of longest_word. Students get this file too, so it must not hold the answer."""

import random
from collections.abc import Iterable

from mrcourse.checks import Aggregate, Answer, Mistake, check, varied_splits


@check
def length_on_any_split(partial: Answer, merge: Answer, seed: int) -> str:
    # Each comment is made around a word of a known length, so nothing here has to find it.
    sizes = random.Random(seed).sample(range(3, 30), 8)
    longest = {f"A {'z' * size}, ok.": size for size in sizes}

    def serial(comments: Iterable[str]) -> int:
        return max(longest[comment] for comment in comments)

    mistakes = [
        Mistake("A comma was counted as a letter. Use `words_of`.", lambda rows: serial(rows) + 1),
        Mistake("This is the longest comment, not word.", lambda rows: max(map(len, rows))),
    ]
    job = Aggregate(partial, merge, Answer(int), serial, mistakes)
    job.verify(varied_splits(list(longest), 100, seed))
    return "the same length, however the comments are split."
