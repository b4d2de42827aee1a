"""A deck of slides, which takes parts and begins a new slide when one is full."""

from dataclasses import dataclass, field

from mrcourse.authoring.slides.parts import ROOM, Part, height_of

MOST_WORDS = 75


@dataclass
class Slide:
    title: str  # as HTML
    kind: str  # cover, plain, question, answer, task or solution
    parts: list[Part] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def is_prose(self) -> bool:
        return all(part.kind in ("prose", "text") for part in self.parts)


def fits(parts: list[Part], most_words: int = MOST_WORDS) -> bool:
    return height_of(parts) <= ROOM and sum(part.words for part in parts) <= most_words


@dataclass
class Deck:
    title: str  # for the slides to come
    slides: list[Slide] = field(default_factory=list)

    @property
    def last(self) -> Slide:
        return self.slides[-1]

    def begin(self, kind: str = "plain", parts: list[Part] | None = None) -> None:
        self.slides.append(Slide(self.title, kind, parts or []))

    def add(self, parts: list[Part], notes: list[str], most_words: int = MOST_WORDS) -> None:
        """Add parts, on as many slides as they need. The notes go with the first."""
        for part in parts:
            if self.last.parts and not fits([*self.last.parts, part], most_words):
                kind = "plain" if self.last.kind == "cover" else self.last.kind
                self.slides.append(Slide(self.last.title, kind))
            self.last.parts.append(part)
            self.last.notes += notes
            notes = []
        self.last.notes += notes

    def finished(self) -> list[Slide]:
        """Return the slides. One with nothing to show hands its notes to the one before it."""
        kept = self.slides[:1]
        for slide in self.slides[1:]:
            if slide.parts or slide.kind == "cover":
                kept.append(slide)
            else:
                kept[-1].notes += slide.notes
        return kept
