"""What to show of a code cell, and which earlier code a question needs beside it."""

import ast
import re

from mrcourse.authoring.slides.blocks import Block
from mrcourse.authoring.slides.listings import code_parts
from mrcourse.authoring.slides.parts import Part

Definitions = dict[str, list[str]]  # for each name, the statements that explain it
SET_UP = re.compile(r"^(%.*|(from \S+ )?import (\([^)]*\)|.*))\n?", re.MULTILINE)


def is_set_up(cell: Block) -> bool:
    return "%load_ext" in cell.source or not SET_UP.sub("", cell.source).strip()


def shown_code(cell: Block) -> list[Part]:
    return code_parts(SET_UP.sub("", cell.source) if is_set_up(cell) else cell.source)


def only_displays(cell: Block) -> bool:
    """Tell whether this is one call that draws a figure, or that prints a function's source."""
    work = [s for s in _statements(cell.source) if not isinstance(s, ast.Import | ast.ImportFrom)]
    kinds = {part.kind for part in cell.outputs}
    is_one_call = len(work) == 1 and isinstance(work[0], ast.Expr)
    return (is_one_call and kinds == {"figure"}) or (len(work) == 1 and kinds == {"source"})


def definitions(code: str, earlier: Definitions) -> Definitions:
    """Find the functions, given values and jobs that code defines. Other names get nothing."""
    found: Definitions = {}
    for statement in _statements(code):
        text = ast.get_source_segment(_as_python(code), statement) or ""
        if isinstance(statement, ast.FunctionDef):
            found[statement.name] = [text]
            continue
        nodes, known = list(ast.walk(statement)), earlier | found
        functions = [
            t for name in _names_read(nodes) for t in known.get(name, []) if t[:4] == "def "
        ]
        is_given = not _names_read(nodes) and not text.endswith(("= []", "= {}", "= 0", "= None"))
        is_job = bool(re.match(r"\w+ = Job\(", text))
        explained = [*functions, text] if is_job or is_given else []
        for node in nodes:
            if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                found[node.id] = explained if isinstance(statement, ast.Assign) else []
            elif isinstance(node, ast.alias):
                found[node.asname or node.name] = []
    return found


def recalled(code: str, earlier: Definitions) -> list[str]:
    """List the earlier definitions that this code uses."""
    nodes = [node for statement in _statements(code) for node in ast.walk(statement)]
    own = {*definitions(code, {}), *(node.arg for node in nodes if isinstance(node, ast.arg))}
    used = [name for name in earlier if name in _names_read(nodes) and name not in own]
    return list(dict.fromkeys(text for name in used for text in earlier[name]))


def _names_read(nodes: list[ast.AST]) -> list[str]:
    return [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]


def _as_python(code: str) -> str:
    return re.sub(r"^[%!].*", "", code, flags=re.MULTILINE)


def _statements(code: str) -> list[ast.stmt]:
    try:
        return ast.parse(_as_python(code)).body
    except SyntaxError:  # a cell may hold another language
        return []
