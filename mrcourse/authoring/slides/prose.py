"""Choose the words that go on a slide. The notes get them all."""

import html
import re
from itertools import takewhile

from mrcourse.authoring.slides.blocks import Block
from mrcourse.authoring.slides.listings import code_parts, printed_parts
from mrcourse.authoring.slides.outputs import figure_part
from mrcourse.authoring.slides.parts import (
    GAP,
    ROOM,
    Part,
    pieces,
    table_parts,
    text_part,
    without_tags,
)

BRIEF = 60  # words of a paragraph that introduces code
FULL_STOP = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\b[A-Z])[.?!][\")]?\s+(?=[A-Z\d`*(\"\[])")
FOR_THE_NOTEBOOK = re.compile(
    r"Shift\+Enter|JupyterLab|Run > |^Click |\ba click\b"
    r"|new cell|in a cell\.|[Rr]un the cell|run the lesson again"
    r"|^Allow \d+ minutes|\[glossary\]|#practice-|^Each click"
)


def sentences(paragraph: str) -> list[str]:
    paragraph = " ".join(paragraph.split())
    found, start = [], 0
    for stop in FULL_STOP.finditer(paragraph):
        if _is_closed(sentence := paragraph[start : stop.end()]):
            found.append(sentence.strip())
            start = stop.end()
    return [*found, paragraph[start:].strip()]


def _is_closed(text: str) -> bool:
    """Tell whether all code, emphasis, quotes and brackets have ended, as at a sentence's end."""
    text = re.sub(r"`[^`]*`| \* ", "", text)
    is_paired = all(text.count(mark) % 2 == 0 for mark in ("`", "**", "*", '"'))
    return is_paired and all(text.count(a) == text.count(b) for a, b in ("()", "[]"))


def shown_sentences(paragraph: str) -> list[str]:
    """Stop at advice about the notebook, since what follows it is usually more of the same."""
    return list(takewhile(lambda s: not FOR_THE_NOTEBOOK.search(s), sentences(paragraph)))


def opening(all_sentences: list[str]) -> list[str]:
    """Cut a paragraph only at its end, so that no "this" or "it" loses what it stands for."""
    last = 0
    for place, sentence in enumerate(all_sentences):
        is_brief = len(" ".join(all_sentences[: place + 1]).split()) <= BRIEF
        if is_brief or "**" in sentence or sentence.endswith(":"):  # a new term, or a list to come
            last = place
    return all_sentences[: last + 1]


def prose_parts(block: Block, whole: bool = False) -> list[Part]:
    if block.kind == "python":
        return code_parts(block.source)
    if block.kind == "listing":
        return printed_parts(block.source, "code")
    page = block.markup.render(block.source)
    if block.kind == "table":
        return table_parts(page)
    if not without_tags(page).strip():
        is_picture = "<img" in page and 'class="formula"' not in page
        if is_picture:
            return [figure_part(image) for image in re.findall(r"<img[^>]*>", page)]
        return [Part("equation", page, 90)] if "<img" in page else []
    if block.kind == "paragraph":
        return _paragraph_parts(block, whole)
    if block.kind.endswith("_list"):
        items = re.split(r"\n(?=[-*+] |\d+[.)] )", block.source)
        return list(pieces(items, lambda some: _text(block, "\n".join(some)), ROOM - GAP))
    return [text_part(block.kind if block.kind in ("question", "answer") else "text", page)]


def _paragraph_parts(block: Block, whole: bool) -> list[Part]:
    kept = shown_sentences(block.source)
    kept = kept if whole else opening(kept)
    return list(pieces(kept, lambda some: _text(block, "\n\n".join(some), "prose"), ROOM * 0.7))


def _text(block: Block, markdown: str, kind: str = "text") -> Part:
    return text_part(kind, block.markup.render(markdown))


def note(block: Block) -> str:
    if block.kind in ("cell", "python", "listing"):
        return f"<pre>{html.escape(block.source)}</pre>"
    if block.kind == "folded":
        return "".join(map(note, block.inside))
    return block.markup.render(block.source)
