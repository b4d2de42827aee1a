"""Checks for atomic output. Every moment at which an attempt could stop is tried."""

from collections import Counter
from itertools import count
from typing import Any

from mrcourse.checks import Answer, CheckFailed, Function, Mistake, Section, check

from .story import Story

_IN_PLACE = Mistake("`write` is not atomic. Write a draft under another name, and rename it.")
_UNFINISHED = Mistake("A draft that a crash left unfinished is taken for a whole one.")
_DELETED = Mistake("The file is taken away first. `rename` replaces a file by itself, in one step.")
_SHARED_DRAFT = Mistake(
    "Two attempts touch one draft. Each needs a draft with its own number in the name, and must "
    "leave all others alone."
)
_ONE_NAME = Mistake(
    "Two tasks touch one draft. Each needs a draft with the file's whole name in its own, and "
    "must leave all others alone."
)
# Two attempts, each as a name and a number. The later pairs begin or end alike.
RIVALS = [
    (("part-1", 0), ("part-1", 1)),
    (("part-1", 0), ("part-2", 0)),
    (("part-1", 1), ("part-1", 11)),
    (("part-1", 12), ("part-1", 0)),
    (("part-10", 0), ("part-1", 0)),
    (("may.csv", 0), ("may.json", 0)),
    (("may/sum", 0), ("june/sum", 0)),
]
ODD_TEXTS = ("", " Zoë's\n\n")


@check
def publish_survives_crashes(publish: Answer, seed: int) -> str:
    _try_every_crash(publish, seed)
    for text in ODD_TEXTS:
        output = _Output(publish, "part-1", text)
        with output.story.told(Section.ATOMIC):
            output.attempt(0)
    return "whenever an attempt crashes, the file is whole or absent, and a retry completes it."


@check
def publish_survives_overlaps(publish: Answer, seed: int) -> str:
    _try_every_crash(publish, seed)
    _try_names_that_begin_alike(publish)
    for rivals in RIVALS:
        _try_every_overlap(publish, seed, rivals)
    for rivals in RIVALS:
        _verify_own_drafts(publish, seed, rivals)
    return "attempts that overlap, at one task or at two, do not spoil each other's work."


def _try_every_crash(answer: Answer, seed: int) -> None:
    answer.result_is_used = False
    undisturbed = _Output(answer, "part-1", _text(seed))
    with undisturbed.story.told(Section.ATOMIC):
        undisturbed.attempt(0)
    for earlier_attempts in (0, 1):
        for moment in count():
            output = _Output(answer, "part-1", _text(seed))
            with output.story.told(Section.ATOMIC):
                if earlier_attempts:
                    output.attempt(0)
                crashed = output.attempt(earlier_attempts, moment)
                output.attempt(earlier_attempts + 1)
            if not crashed:
                break


def _text(seed: int) -> str:
    return str(123456 + 111 * (seed % 1000))


def _try_names_that_begin_alike(answer: Answer) -> None:
    earlier = _Output(answer, "part-10", "654321")
    with earlier.story.told(Section.ATOMIC):
        earlier.attempt(0)
        _Output(answer, "part-1", "123456", earlier.story).attempt(0)
        if earlier.story.files.get("part-10") != "654321":
            cause = Mistake("A draft's name is that of a finished file. Add a word like draft.")
            is_draft = earlier.story.did("write", "part-10")
            headline = "The file 'part-10' was there, and has been spoilt."
            raise CheckFailed(headline, cause=cause if is_draft else None)


def _try_every_overlap(answer: Answer, seed: int, rivals: Any) -> None:
    for stall_at in count():
        for crash_at in count():
            stalled, crashed = _overlap(answer, seed, rivals, stall_at, crash_at)
            if not crashed:
                break
        if not stalled:
            return


def _overlap(
    answer: Answer, seed: int, rivals: Any, stall_at: int, crash_at: int
) -> tuple[bool, bool]:
    """One attempt stalls. Meanwhile another runs, and crashes or finishes."""
    (name, number), (other_name, other_number) = rivals
    first = _Output(answer, name, _text(seed))
    same_task = name == other_name
    second = first if same_task else _Output(answer, other_name, _text(seed + 1), first.story)
    crashes = []
    with first.story.told(Section.ATOMIC):
        try:
            stalled = first.attempt(
                number, stall_at, lambda: crashes.append(second.attempt(other_number, crash_at))
            )
            second.verify()
        except CheckFailed as failure:
            cause = _SHARED_DRAFT if same_task else _ONE_NAME
            is_shared = _touched_by_two(first.story) - {name, other_name}
            raise failure.revised(cause=cause if is_shared else None) from None
    return stalled, any(crashes)


def _verify_own_drafts(answer: Answer, seed: int, rivals: Any) -> None:
    """Two that can choose one draft are unsafe, though it takes both stalling to spoil a file."""
    (name, number), (other_name, other_number) = rivals
    drafts = []
    for file, attempt in rivals:  # each looks at the disk before the other has written
        _Output(answer, file, _text(seed), story := Story()).attempt(attempt)
        drafts.append({moment.names[0] for _, moment in story.done if moment.operation == "write"})
    if shared := sorted(drafts[0] & drafts[1]):
        raise CheckFailed(
            f"If they start together, attempt {number} at {name} and attempt {other_number} at "
            f"{other_name} both write {shared[0]!r}.",
            rule="Either may stall, even between looking and writing. So one could rename the "
            "draft while the other has just emptied it.",
            cause=_SHARED_DRAFT if name == other_name else _ONE_NAME,
            section=Section.ATOMIC,
        )


def _touched_by_two(story: Story) -> set[str]:
    touched = {(name, who) for who, moment in story.done for name in moment.names}
    return {name for name, n in Counter(name for name, _ in touched).items() if n > 1}


class _Output:
    """One task's output file, and what a reader may find in it."""

    def __init__(self, answer: Answer, name: str, text: str, story: Story | None = None) -> None:
        self.story, self._answer = story or Story(), answer
        self._name, self._text = name, text
        self._must_exist = False

    def attempt(
        self, number: int, stop_at: int | None = None, meanwhile: Function | None = None
    ) -> bool:
        stopped = self.story.attempt(
            f"attempt {number} at {self._name}",
            lambda disk: self._answer(disk, self._name, number, self._text),
            stop_at,
            meanwhile,
        )
        self._must_exist |= not stopped or meanwhile is not None
        self.verify()
        return stopped

    def verify(self) -> None:
        found = self.story.files.get(self._name)
        if found is None and self._must_exist:
            raise CheckFailed(
                f"An attempt has finished, and yet there is no file {self._name!r}.",
                cause=_DELETED if self._was_taken_away() else None,
            )
        if found not in (None, self._text):
            raise CheckFailed(
                f"A reader of {self._name!r} would get the wrong text.",
                f"{self._text!r}, or no such file yet",
                repr(found),
                cause=self._cause(str(found)),
            )

    def _was_taken_away(self) -> bool:
        return self.story.did("delete", self._name) or self.story.did("rename", self._name)

    def _cause(self, found: str) -> Mistake | None:
        if self.story.did("write", self._name) and self._text.startswith(found):
            return _IN_PLACE
        return _UNFINISHED if self.story.used_half_written else None
