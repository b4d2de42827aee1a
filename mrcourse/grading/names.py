"""Which names a cell binds and reads, found without running it."""

import ast
import builtins
import re
import symtable
import warnings
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

# A magic, a shell command or a request for help, perhaps assigned to a name.
_IPYTHONS = re.compile(r"^([ \t]*(?:\w+ = )?)(?:[%!].*|[\w.?]+\?)$", re.MULTILINE)


class Names(NamedTuple):
    bound: frozenset[str] = frozenset()
    imported: frozenset[str] = frozenset()  # some of those
    read: frozenset[str] = frozenset()  # globals, also inside functions
    imports: str = ""  # the import statements alone

    @property
    def unknown(self) -> frozenset[str]:
        return self.read - self.bound - set(vars(builtins))


def as_python(cell: str) -> str:
    """Blank out IPython's own lines. Its transformer is too slow to be given a stranger's cell."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(cell)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _IPYTHONS.sub(r"\1...", cell)
    return cell


@lru_cache(maxsize=2000)
def names_in(cell: str) -> Names:
    """Find a cell's names. One that cannot be parsed binds and reads nothing."""
    try:
        with warnings.catch_warnings(action="ignore"):
            code = as_python(cell)
            top, tree = symtable.symtable(code, "<cell>", "exec"), ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return Names()
    imported = frozenset(s.get_name() for s in top.get_symbols() if s.is_imported())
    assigned = frozenset(s.get_name() for s in top.get_symbols() if s.is_assigned())
    imports = (node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom))
    read = frozenset(_globals_read(top))
    return Names(
        assigned | imported, imported - assigned, read, "\n".join(map(ast.unparse, imports))
    )


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in scope.get_symbols() if s.is_referenced() and s.is_global())
    for inner in scope.get_children():
        yield from _globals_read(inner)
