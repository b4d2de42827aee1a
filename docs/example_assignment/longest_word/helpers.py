"""Students get this file, and their answers may import it."""

import re


def words_of(comment: str) -> list[str]:
    return re.findall(r"[A-Za-z]+", comment)
