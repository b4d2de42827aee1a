"""A prediction is a slide that asks, and a next one with the output and the answer."""

from dataclasses import replace

from mrcourse.authoring.slides.blocks import Block
from mrcourse.authoring.slides.cells import Definitions, recalled, shown_code
from mrcourse.authoring.slides.deck import Deck, fits
from mrcourse.authoring.slides.listings import code_parts
from mrcourse.authoring.slides.parts import Part, making_room
from mrcourse.authoring.slides.prose import note, prose_parts

ANY_WORDS = 1000  # a question, an answer or a task is never cut short


def add_prediction(
    deck: Deck,
    lead: list[Block],
    question: list[Block],
    cells: list[Block],
    answer: Block | None,
    earlier: Definitions,
) -> None:
    asked = _in_full(question)
    code = [part for cell in cells for part in shown_code(cell)]
    needed = recalled("\n".join(cell.source for cell in cells), earlier)
    _ask(deck, lead, asked, code, needed)
    deck.last.notes += map(note, question)

    shown = [part for cell in cells for part in cell.outputs]
    shown += folded_parts(answer) if answer else []
    if shown:
        reminder = next((r for r in (asked + code, asked) if fits(r + shown, ANY_WORDS)), [])
        deck.begin("answer")
        deck.add(reminder + making_room(shown), [note(answer)] if answer else [], ANY_WORDS)


def _ask(
    deck: Deck, lead: list[Block], asked: list[Part], code: list[Part], needed: list[str]
) -> None:
    """Add the question, with its code, its lead and earlier definitions, as far as they fit."""
    before, notes = _in_full(lead), [note(block) for block in lead]
    fitting = next((n for n in range(len(code)) if fits(asked + code[n:], ANY_WORDS)), len(code))
    if fitting or not fits(before + asked + code, ANY_WORDS):
        if deck.last.kind != "plain":
            deck.begin()
        deck.add(before + code[:fitting], notes)
        before, notes = [], []
    parts = before + asked + code[fitting:]
    parts[len(before) : len(before)] = _as_many_as_fit(needed, parts)
    deck.begin("question")
    deck.add(parts, notes, ANY_WORDS)


def _as_many_as_fit(needed: list[str], beside: list[Part]) -> list[Part]:
    """Keep the latest definitions that fit, since those are the likeliest to matter."""
    choices = (code_parts("\n\n".join(needed[n:]), "earlier") for n in range(len(needed)))
    return next((recall for recall in choices if fits(recall + beside, ANY_WORDS)), [])


def folded_parts(folded: Block) -> list[Part]:
    parts = []
    for block in folded.inside:
        if block.kind in ("paragraph", "blockquote"):
            parts += prose_parts(replace(block, kind="answer"))
        else:
            parts += prose_parts(block)
    return parts


def _in_full(blocks: list[Block]) -> list[Part]:
    return [part for block in blocks for part in prose_parts(block, whole=True)]
