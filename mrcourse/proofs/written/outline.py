"""Find a proof's parts, and the equations and reasons in each. Sentences are passed over."""

import re
import textwrap
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction

from mrcourse.proofs.written.notation import Call, Equation, Formula, Reader, Unreadable

LONGEST_LINE = 400
ANY_ROWS = ("P", "Q", "R")  # in a lemma or a fact
_SIGNS = {"−": "-", "–": "--", "—": "--", "×": "*", "·": "*", "⋯": "...", "==": "=", "`": ""}  # noqa: RUF001
_HEADING = re.compile(
    r"[#*\s\d.)]*(?:the )?(?:induct\w+ (?=step))?(claim|lemma|bas(?:e|is)|step|conclu)\w*(?: case)?"
    r"(?:[^:=]{0,40}:|[\s\d*,()]*(?:\.|$))[*\s]*",
    re.IGNORECASE,
)
_WHICH_K = re.compile(r"\b(?:(?:for|with|when|at|let|all|any|every) )*[kn] *(?:=|>=|≥) *\d+", re.I)
_ANNOUNCEMENT = re.compile(
    r"(?:(?:now|we|i|the|our|induct\w+),? )*"
    r"(?:assum|suppos|hypothesis|ih\b|want|must|need|will|have to|show|to show|to prove|goal)",
    re.IGNORECASE,
)
_LABELS = re.compile(r"^(?:\(?\d+[.)]|[-*•]) |\b(?:[LR]HS|(?:left|right) side) ?[=:] ?", re.I)
_WHERE = re.compile(r"(?<=\S),? where ([\w']+ ?=.*?)(?= because| by| since|$)")
_REASON_FIRST = re.compile(r"(?:because|by|since|using|from)\b", re.IGNORECASE)
_NAMES = r"\(?\s*([^\W\d]\w*'?(?:\s*,\s*[^\W\d]\w*'?)*)\s*\)?"


class Part(StrEnum):
    CLAIM = "claim"
    LEMMA = "lemma"
    BASE = "base case"
    STEP = "step"
    CONCLUSION = "conclusion"


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    equations: list[Equation] = field(default_factory=list)
    reason: str = ""
    error: str = ""  # why it cannot be read


def read_outline(text: str, functions: set[str]) -> dict[Part, list[Line]]:
    return _Outliner(functions).read(text)


class _Outliner:
    def __init__(self, functions: set[str]) -> None:
        self._functions, self._part = functions, Part.CLAIM
        self._parts: dict[Part, list[Line]] = {part: [] for part in Part}
        self._names: dict[str, Formula] = {}
        self._previous: Formula | None = None  # which a line that begins with `=` carries on

    def read(self, text: str) -> dict[Part, list[Line]]:
        for number, typed in _whole_lines(text):
            line, words = Line(number, typed), _WHICH_K.sub("", _normalised(typed))
            if heading := _HEADING.match(words):
                self._part = next(part for part in Part if part[:3] == heading[1][:3].lower())
                self._previous, words = None, words[heading.end() :]
                line = Line(number, typed.partition(":")[2].strip() or typed)
            try:
                if len(typed) > LONGEST_LINE:
                    raise Unreadable(f"This line has over {LONGEST_LINE} characters.")
                self._read_line(line, _LABELS.sub("", words.lstrip("|>,: ")))
            except Unreadable as error:
                self._parts[self._part].append(replace(line, error=str(error)))
        return self._parts

    def _read_line(self, line: Line, words: str) -> None:
        lines = self._parts[self._part]
        if words.startswith("#"):
            return
        if where := _WHERE.search(words):
            self._let(where[1])
            words = words[: where.start()] + words[where.end() :]
        if let := re.match(r"(?i:let|write|where|define) (.*=.*)", words):
            self._let(let[1])
        elif _REASON_FIRST.match(words) and lines and _lacks_reason(lines[-1], line.number):
            lines[-1] = replace(
                lines[-1], reason=words, text=f"{lines[-1].text} {line.text.strip()}"
            )
        elif "=" not in words:
            with suppress(Unreadable):  # then it is a sentence
                self._previous = self._reader(self._split_lead_in(words)[1]).formula()
        elif _ANNOUNCEMENT.match(words) and not re.search(r"\b[Tt]hen\b.*=", words):
            self._previous = None
        else:
            lines.append(self._with_equations(line, words))

    def _with_equations(self, line: Line, words: str) -> Line:
        lead_in, formulas = self._split_lead_in(words)
        reader, equations = self._reader(formulas), []
        left = self._previous if formulas.startswith("=") else reader.formula()
        if left is None:
            raise Unreadable("This line begins with `=`, but no formula stands before it.")
        while reader.take("="):
            equations.append((left, left := reader.formula()))
            if "=" in reader.rest and not _REASON_FIRST.match(reader.rest.strip(", ")):
                left = self._next_left_side(reader, left)
        if not equations:
            raise Unreadable(f"There should be an `=` before `{reader.rest.strip()[:30]}`.")
        self._previous = left
        first = lead_in if _REASON_FIRST.match(lead_in) else ""
        return replace(line, equations=equations, reason=f"{first}{reader.rest}".strip(" .,;|"))

    def _next_left_side(self, reader: Reader, left: Formula) -> Formula:
        """Find what the next `=` is about. In `a = b and c = d`, a new equation begins."""
        return reader.formula() if reader.take(r"(?:[,;]\s*)?and\b|[,;]") else left

    def _split_lead_in(self, words: str) -> tuple[str, str]:
        """Take off words such as "So, by the hypothesis,"."""
        if _ANNOUNCEMENT.match(words) and (then := re.search(r"\b[Tt]hen\b", words)):
            words = words[then.start() :]
        functions = "|".join(sorted(self._functions | {"t"}))
        word = rf"(?!(?i:{functions})\s*\()(?:[A-Za-z']+|k ?\+ ?1)[ ,.:]+(?=[\w(])"
        lead_in = re.match(f"(?:{word})*", words)
        assert lead_in
        return re.sub(r"(?i)^(?:so|then|and|now),? ", "", lead_in[0]), words[lead_in.end() :]

    def _let(self, words: str) -> None:
        """Read `A = formula`, or `(s, c) = formula`, either way round."""
        for definition in re.split(r"(?:[,;]| and) +(?:and )?(?:let )?(?=[\w']+ *=)", words):
            first, _, second = (side.strip(" .") for side in definition.partition("="))
            names, other = (first, second) if re.fullmatch(_NAMES, first) else (second, first)
            if not (found := re.fullmatch(_NAMES, names)):
                raise Unreadable("`Let` takes a plain name, with no (k): Let A = P1 + ... + Pk")
            formula, each = self._reader(other).formula(), re.split(r"\s*,\s*", found[1])
            if len(repr(formula)) > 10 * LONGEST_LINE:
                raise Unreadable("This name stands for too long a formula.")
            for place, name in enumerate(each):
                item = Call("item", (formula, Fraction(place)))
                self._names[name] = item if len(each) > 1 else formula

    def _reader(self, text: str) -> Reader:
        any_rows = {name: name for name in ANY_ROWS if self._part is Part.LEMMA}
        return Reader(text, self._functions, any_rows | self._names)


def _lacks_reason(line: Line, next_number: int) -> bool:
    return not line.reason and not line.error and next_number - line.number <= 2


def _normalised(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)  # which also reads subscripts
    for sign, plain in _SIGNS.items():
        text = text.replace(sign, plain)
    return " ".join(text.split())


def _whole_lines(text: str) -> Iterator[tuple[int, str]]:
    """Number the lines, and join an equation that runs over onto the next."""
    lines = [*map(str.rstrip, textwrap.dedent(text).splitlines()), ""]
    first, joined = 1, ""
    for number, line in enumerate(lines, start=1):
        is_open = joined.count("(") > joined.count(")") or joined.endswith(("=", "+"))
        goes_on = line.strip()[:1] not in ("", "=") and not _HEADING.match(line)
        if "=" in joined and is_open and goes_on:
            joined += f" {line.strip()}"
            continue
        if joined:
            yield first, joined
        first, joined = number, line
