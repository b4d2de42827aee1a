"""Walk through a lesson, and decide what shares a slide."""

import html
import re
from collections import deque
from dataclasses import replace

from mrcourse.authoring.slides.blocks import Block
from mrcourse.authoring.slides.cells import (
    Definitions,
    definitions,
    is_set_up,
    only_displays,
    shown_code,
)
from mrcourse.authoring.slides.deck import MOST_WORDS, Deck, Slide, fits
from mrcourse.authoring.slides.parts import Part, making_room
from mrcourse.authoring.slides.predictions import ANY_WORDS, add_prediction, folded_parts
from mrcourse.authoring.slides.prose import note, prose_parts
from mrcourse.authoring.slides.remarks import looking_back, ways_to_cut

LABEL = re.compile(r"\*\*(Questions|Next|To read next)[.:]\*\* +(?=\S)")  # it becomes a title
REMARK_WORDS = 95  # a little more than usual, or its last sentence would get a slide to itself
NOT_PROSE = ("heading", "cell", "question", "folded")


def arrange(name: str, blocks: list[Block]) -> list[Slide]:
    arranger = Arranger(name, blocks)
    if not blocks or blocks[0].level != 1:  # with no title, the file's name goes on the cover
        arranger.deck.begin("cover")
    while arranger.blocks:
        arranger.take_next()
    return arranger.deck.finished()


class Arranger:
    def __init__(self, name: str, blocks: list[Block]) -> None:
        self.blocks = deque(blocks)
        self.deck = Deck(html.escape(name))
        self.section = self.deck.title  # the title to go back to after a task
        self.earlier: Definitions = {}
        self.result: list[Part] = []  # the latest output, which the next paragraph may be about

    def _next_is(self, *kinds: str) -> bool:
        return bool(self.blocks) and self.blocks[0].kind in kinds

    def _take_prose(self) -> list[Block]:
        prose = []
        while self.blocks and not self._next_is(*NOT_PROSE):
            prose.append(self.blocks.popleft())
        return prose

    def _take_cell(self) -> Block:
        cell = self.blocks.popleft()
        self.earlier |= definitions(cell.source, self.earlier)
        self.result = cell.outputs[-1:]
        return cell

    def take_next(self) -> None:
        prose, lead = self._part_lead(self._take_prose())
        for block in prose:
            self._add_prose(block)
        if self._next_is("heading"):
            self._add_heading(self.blocks.popleft())
        elif self._next_is("cell"):
            self._add_cell(lead, self._take_cell())
        elif self._next_is("question"):
            self._add_prediction(lead)
        elif self._next_is("folded"):
            folded = self.blocks.popleft()
            self.deck.begin("answer")
            self.deck.add(folded_parts(folded), [note(folded)], ANY_WORDS)

    def _part_lead(self, prose: list[Block]) -> tuple[list[Block], list[Block]]:
        """Split off the last paragraph, if it introduces the code or the question that follows."""
        if not prose or not self._next_is("cell", "question"):
            return prose, []
        *others, last = prose
        is_for_cover = self.deck.last.kind == "cover" and not others
        if is_for_cover or last.kind != "paragraph" or last.source.startswith("**By the end"):
            return prose, []
        if others or not self.result:
            return others, [last]
        return looking_back(last, self.result[0] if self._next_is("cell") else None)

    def _add_prose(self, block: Block) -> None:
        deck, notes, label = self.deck, [note(block)], LABEL.match(block.source)
        if label:
            rest = block.source[label.end() :]
            block = replace(block, source=rest[0].upper() + rest[1:])
        parts = prose_parts(block, whole=True)
        if parts and label:
            deck.begin()
            deck.last.title = html.escape(label[1])
        elif parts and self.result:
            parts = self._keep_result_in_view(block, parts)
        elif parts and deck.last.parts and (deck.last.kind != "plain" or not deck.last.is_prose):
            deck.begin()
        is_below_result = bool(self.result) and deck.last.parts == making_room(self.result)
        deck.add(parts, notes, REMARK_WORDS if is_below_result else MOST_WORDS)
        self.result = []

    def _keep_result_in_view(self, remark: Block, parts: list[Part]) -> list[Part]:
        """Begin the remark below the output that it is about, and return its parts."""
        deck, result = self.deck, making_room(self.result)
        for first, *rest in ways_to_cut(remark):
            if deck.last.kind == "plain" and fits([*deck.last.parts, first]):
                return [first, *rest]
            if result[0].kind != "stepper" and fits([*result, first], REMARK_WORDS):
                deck.begin("plain", result)
                return [first, *rest]
        deck.begin()
        return parts

    def _add_heading(self, heading: Block) -> None:
        title = heading.markup.render(f"# {heading.source}").strip()[len("<h1>") : -len("</h1>")]
        self.deck.title, self.result = title, []
        if heading.source.lower().startswith("try it"):
            self._add_task()
        else:
            self.section = title
            self.deck.begin("cover" if heading.level == 1 else "plain")

    def _add_cell(self, lead: list[Block], cell: Block) -> None:
        deck = self.deck
        words = [part for block in lead for part in prose_parts(block)]
        code = [] if only_displays(cell) else shown_code(cell)
        notes = [note(block) for block in (lead if code else [*lead, cell])]
        # Code with no words of its own carries on from the slide before, if there is room.
        is_open = not words and deck.last.kind == "plain" and not is_set_up(cell)
        is_open = is_open and fits([*deck.last.parts, *code, *cell.outputs])
        # So do words that have no room beside their code.
        are_apart = not fits([*words, *code]) and deck.last.kind == "plain" and deck.last.is_prose
        if not (is_open or are_apart):
            deck.begin()
        if is_set_up(cell) and not deck.last.parts:
            deck.last.title = "What we start from"
        deck.add(words, notes)
        if not fits([*words, *code]) and fits([*code, *cell.outputs]):
            deck.begin()
        # With little or no code, the words are about the figure, so it shrinks to stay with them.
        is_direct = len(cell.source.splitlines()) <= 3 or not code
        deck.add([*code, *(making_room(cell.outputs) if is_direct else cell.outputs)], [])

    def _add_prediction(self, lead: list[Block]) -> None:
        question = [self.blocks.popleft(), *self._take_prose()]  # with any choices below it
        earlier, cells = dict(self.earlier), list[Block]()
        while self._next_is("cell") and not any(cell.outputs for cell in cells):
            cells.append(self._take_cell())
        answer = self.blocks.popleft() if self._next_is("folded") else None
        add_prediction(self.deck, lead, question, cells, answer, earlier)

    def _add_task(self) -> None:
        deck = self.deck
        deck.begin("task")
        for block in self._take_prose():
            deck.add(prose_parts(block, whole=True), [note(block)], ANY_WORDS)
        while self._next_is("cell"):
            cell = self._take_cell()
            deck.add([*shown_code(cell), *cell.outputs], [], ANY_WORDS)
        if self._next_is("folded"):
            solution = self.blocks.popleft()
            deck.begin("solution")
            deck.add(folded_parts(solution), [note(solution)], ANY_WORDS)
        deck.title, self.result = self.section, []
        deck.begin()
