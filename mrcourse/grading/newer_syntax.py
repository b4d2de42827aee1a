"""Notice syntax that a learner's Python accepts and an older grader's does not."""

import ast
import io
import re
import tokenize

OLDEST = (3, 11)  # that the course runs on
# An f-string or a template, a type alias or parameter, and `except A, B:`.
_NEWER_KINDS = re.compile(
    r"""\b(?:r?[ft]|[ft]r)["']|^\s*type \w|^\s*(?:def|class) \w+\[|^\s*except [\w.]+,""", re.I
)


def looks_newer(code: str) -> bool:
    """Say whether the line that this Python cannot parse is of a kind that later ones extended."""
    try:
        ast.parse(code)
    except SyntaxError as error:
        return "f-string" in error.msg or bool(_NEWER_KINDS.search(error.text or ""))
    except (ValueError, RecursionError, MemoryError):
        pass
    return False


def is_newer(code: str, version: tuple[int, int]) -> bool:
    """Say whether an older version of Python would refuse code that this one accepts."""
    if not _parses(code, None):
        return False
    return not _parses(code, version) or (version < (3, 12) and _has_newer_f_string(code))


def _parses(code: str, version: tuple[int, int] | None) -> bool:
    try:
        ast.parse(code, feature_version=version)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _has_newer_f_string(code: str) -> bool:
    """Before 3.12, braces could hold no backslash, comment, line break or the string's quote."""
    quotes: list[str] = []
    for token in tokenize.generate_tokens(io.StringIO(code).readline):
        kind = tokenize.tok_name[token.type]
        if kind == "FSTRING_END":
            quotes.pop()
        elif quotes and kind != "FSTRING_MIDDLE":
            is_break = kind == "NL" and len(quotes[-1]) == 1
            if kind == "COMMENT" or is_break or any(s in token.string for s in (*quotes, "\\")):
                return True
        if kind == "FSTRING_START":
            quotes.append(token.string.lstrip("fFrR"))
    return False
