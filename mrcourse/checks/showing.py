"""Print a value of a learner's run so that they know it again."""

import copy
import sys
from collections import Counter
from typing import Any

from mrcourse.checks.values import LONGEST, Verbatim, plain, show
from mrcourse.engine.records.stream import Stream

MOST_ITEMS = 40


def shown(value: Any) -> str:
    """Write a value as `show` does, but with the types that matter, and no test file's path."""
    return show(_recognisable(value))


def _recognisable(value: Any) -> Any:
    match value:
        case (str(path), int(group)) if path.endswith(".parquet"):
            return Verbatim(f"<the task of partition {group}>")
        case str() if value.endswith(".parquet"):
            return Verbatim("<a test file>")
        case tuple() if hasattr(value, "_fields"):
            return Verbatim(f"{type(value).__name__}({', '.join(map(shown, value))})")
        case tuple():
            return tuple(map(_recognisable, value[:MOST_ITEMS]))
        case list():
            return _both_ends(value)
        case set() | frozenset() if len(value) > MOST_ITEMS:
            return Verbatim(
                f"<a set of {len(value):,}, such as {show(plain(min(value, key=repr)))}>"
            )
        case Stream():
            return Verbatim(f"<a stream of {shown(list(copy.copy(value)))}>")
        case Counter():
            return Verbatim(f"Counter({show(plain(value))})")
    return _table(value) or plain(value)


def _both_ends(items: list[Any]) -> list[Any]:
    """Drop the middle of a long list, since where it stops is often the mistake."""
    texts = [Verbatim(shown(item)) for item in items[:MOST_ITEMS] + items[MOST_ITEMS:][-1:]]
    if len(texts) < 4 or (len(texts) == len(items) and len(str(texts)) <= LONGEST):
        return texts
    while len(texts) > 2 and len(str(texts)) > LONGEST - len("… 1,000,000 more, "):
        del texts[-2]
    return [*texts[:-1], Verbatim(f"… {len(items) - len(texts):,} more"), texts[-1]]


def _table(value: Any) -> Verbatim | None:
    pd = sys.modules.get("pandas")
    if pd and isinstance(value, pd.Series):
        return Verbatim(f"Series({show(plain(value.head(MOST_ITEMS)))})")
    if pd and isinstance(value, pd.DataFrame):
        rows = value.head(MOST_ITEMS).itertuples(name=None)
        listed = "".join(f"; {show(plain(key))}: {show(plain(row))}" for key, *row in rows)
        return Verbatim(f"<frame of {', '.join(map(str, value.columns))}{listed or '; no rows'}>")
    return None
