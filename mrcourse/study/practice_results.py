"""What a workspace remembers of practice: which tests of each problem last passed."""

import json
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from mrcourse import paths
from mrcourse.finding import Finding


@dataclass(frozen=True)
class PracticeResult:
    name: str
    topic: str
    tests: dict[str, bool | None]  # None for a test that has not judged an answer yet
    time: float

    @property
    def is_solved(self) -> bool:
        return all(self.tests.values())

    @property
    def is_wrong(self) -> bool:
        return False in self.tests.values()


def is_unwritten(finding: Finding) -> bool:
    """Tell whether a test met a blank, and so found no mistake."""
    return "is not written yet" in finding.headline


def remember(root: Path, name: str, topic: str, tests: dict[str, bool | None]) -> None:
    """Store the verdicts. A test that is given as None keeps its earlier one."""
    if all(passed is None for passed in tests.values()):
        return
    file = _folder(root) / f"{name}.json"
    earlier = result.tests if (result := _read(file)) else {}
    tests = {test: earlier.get(test) if now is None else now for test, now in tests.items()}
    paths.write_file(
        file, json.dumps(asdict(PracticeResult(name, topic, tests, time.time()))).encode()
    )


def results(root: Path) -> list[PracticeResult]:
    """List them from the oldest to the newest."""
    found = filter(None, map(_read, _folder(root).glob("*.json")))
    return sorted(found, key=lambda result: result.time)


def summary(found: list[PracticeResult]) -> str:
    solved, wrong = sum(r.is_solved for r in found), sum(r.is_wrong for r in found)
    return f"{solved} solved" + (f", {wrong} failing" if wrong else "")


def _read(file: Path) -> PracticeResult | None:
    with suppress(OSError, ValueError):  # the next check simply writes it again
        match json.loads(file.read_bytes()):
            case {"topic": str(topic), "tests": dict(tests), "time": float(when)}:
                return PracticeResult(file.stem, topic, tests, when)
    return None


def _folder(root: Path) -> Path:
    return root / ".mrcourse" / "practice"
