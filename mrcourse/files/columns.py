"""Find a column by the name that a person gave."""

import unicodedata
from collections.abc import Sequence

from mrcourse.errors import BadInput, suggestion


class NoSuchColumn(BadInput):
    pass


def folded(name: str) -> str:
    """Normalize a name, so that it matches whatever its case, spaces or spelling of accents."""
    return unicodedata.normalize("NFC", name.strip().casefold())


def find_column(wanted: str, names: Sequence[str], where: str) -> int:
    matches = [index for index, name in enumerate(names) if folded(name) == folded(wanted)]
    if len(matches) > 1:
        matches = [index for index in matches if names[index] == wanted] or matches
    if len(matches) > 1:
        raise BadInput(f"{where} has {len(matches)} columns called {wanted!r}. Rename all but one.")
    if not matches:
        nearest = suggestion(wanted, (name.strip() for name in names))
        raise NoSuchColumn(f"{where} has no column {wanted!r}. {nearest}")
    return matches[0]
