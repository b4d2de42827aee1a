"""Words about an output, which make sense only while that output is in view."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from mrcourse.authoring.slides.blocks import Block
from mrcourse.authoring.slides.parts import Part, without_tags
from mrcourse.authoring.slides.prose import prose_parts, sentences, shown_sentences

POINTS_BACK = re.compile(r"(That|Those|They|If that|Each of these|This is|This time)\b")
CARRIES_ON = re.compile(r"(That|Those|They|It|So|But)\b|\(")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
NUMBER_OR_WORD = re.compile(NUMBER.pattern + r"|\w{6,}")


def looking_back(paragraph: Block, output: Part | None) -> tuple[list[Block], list[Block]]:
    """Part a remark on the last output, such as "That is right.", from what leads on."""
    first, *rest = sentences(paragraph.source)
    if not (POINTS_BACK.match(first) or (output and rest and _is_about(first, output))):
        return [], [paragraph]
    remark = [first, *takewhile(CARRIES_ON.match, rest)]
    lead = rest[len(remark) - 1 :]
    return [_saying(paragraph, remark)], [_saying(paragraph, lead)] if lead else []


def _is_about(sentence: str, output: Part) -> bool:
    """Tell whether it names a number of the output, or a long word of a figure's description."""
    if output.kind == "figure":
        signs, text = NUMBER_OR_WORD, " ".join(re.findall(r'alt="([^"]*)"', output.html))
    else:
        signs, text = NUMBER, without_tags(output.html)
    return not set(signs.findall(text)).isdisjoint(signs.findall(sentence))


def ways_to_cut(remark: Block) -> Iterator[list[Part]]:
    """Yield the remark whole, and then with ever fewer sentences in its first part."""
    yield prose_parts(remark, whole=True)
    said = shown_sentences(remark.source) if remark.kind == "paragraph" else []
    for cut in range(len(said) - 1, 0, -1):
        halves = (_saying(remark, said[:cut]), _saying(remark, said[cut:]))
        yield [part for half in halves for part in prose_parts(half, whole=True)]


def _saying(paragraph: Block, some: list[str]) -> Block:
    return replace(paragraph, source=" ".join(some))
