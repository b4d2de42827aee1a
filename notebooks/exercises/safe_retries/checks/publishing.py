"""Checks for atomic output. Every moment at which an attempt could stop is tried."""

from itertools import count

from mrcourse.checks import Answer, CheckFailed, Function, Mistake, Section, check

from .story import Story

_IN_PLACE = Mistake("`write` is not atomic. Write a draft under another name, and rename it.")
_SHARED_DRAFT = Mistake(
    "Two attempts share one draft, or one touches the other's. Each needs a draft with its own "
    "number in the name, and must leave all others alone."
)
_DELETED = Mistake("The file is deleted first. `rename` replaces a file by itself, in one step.")
_ONE_NAME = Mistake("Two tasks share one draft. Put the file's name into the draft's name.")


@check
def publish_survives_crashes(publish: Answer, seed: int) -> str:
    _try_every_crash(publish, seed)
    return "whenever an attempt crashes, the file is whole or absent, and a retry completes it."


@check
def publish_survives_overlaps(publish: Answer, seed: int) -> str:
    _try_every_crash(publish, seed)
    for same_task, cause in ((True, _SHARED_DRAFT), (False, _ONE_NAME)):
        try:
            _try_every_overlap(publish, seed, same_task)
        except CheckFailed as failure:
            raise failure.revised(cause=cause) from None
    _try_names_that_begin_alike(publish)
    return "attempts that overlap, at one task or at two, do not spoil each other's work."


def _try_every_crash(answer: Answer, seed: int) -> None:
    answer.result_is_used = False
    undisturbed = _Output(answer, seed)
    with undisturbed.story.told(Section.ATOMIC):
        undisturbed.attempt(0)
    for earlier_attempts in (0, 1):
        for moment in count():
            output = _Output(answer, seed)
            with output.story.told(Section.ATOMIC):
                if earlier_attempts:
                    output.attempt(0)
                crashed = output.attempt(earlier_attempts, moment)
                output.attempt(earlier_attempts + 1)
            if not crashed:
                break


def _try_names_that_begin_alike(answer: Answer) -> None:
    story = Story({"part-10": "654321"})
    with story.told(Section.ATOMIC):
        story.attempt("attempt 0 at part-1", lambda disk: answer(disk, "part-1", 0, "123456"))
        if story.files.get("part-10") != "654321":
            cause = Mistake("A draft's name can be that of a finished file. Add a word like draft.")
            raise CheckFailed("The file 'part-10' was there, and has been spoilt.", cause=cause)


def _try_every_overlap(answer: Answer, seed: int, same_task: bool) -> None:
    for stall_at in count():
        for crash_at in count():
            stalled, crashed = _overlap(answer, seed, same_task, stall_at, crash_at)
            if not crashed:
                break
        if not stalled:
            return


def _overlap(
    answer: Answer, seed: int, same_task: bool, stall_at: int, crash_at: int
) -> tuple[bool, bool]:
    """One attempt stalls. Meanwhile another runs, and crashes or finishes."""
    first = _Output(answer, seed)
    second = first if same_task else _Output(answer, seed + 1, first.story)
    crashes = []
    with first.story.told(Section.ATOMIC):
        stalled = first.attempt(
            0, stall_at, lambda: crashes.append(second.attempt(int(same_task), crash_at))
        )
        second.verify()
    return stalled, any(crashes)


class _Output:
    """One task's output file, and what a reader may find in it."""

    def __init__(self, answer: Answer, seed: int, story: Story | None = None) -> None:
        self.story, self._answer = story or Story(), answer
        self._name, self._text = f"part-{seed % 10}", str(123456 + 111 * (seed % 1000))
        self._must_exist = self._was_there = False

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
                cause=_DELETED if self._was_there else None,
            )
        self._was_there |= found is not None
        if found not in (None, self._text):
            raise CheckFailed(
                f"A reader of {self._name!r} would get a wrong number.",
                f"{self._text!r}, or no such file yet",
                repr(found),
                cause=_IN_PLACE,
            )
