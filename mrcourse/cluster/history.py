"""A history: the size of a job, and everything that is to go wrong in it."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

from mrcourse.errors import BadInput, suggestion

Task = tuple[str, int]  # such as ("map", 0)
WORK = 2  # the ticks that an attempt takes
LEASE = 5
LARGEST = 200  # of any number in a history
FAULTS = ("slow", "crash", "late", "duplicate", "lose")


@dataclass(frozen=True, repr=False)
class _AtTask:
    """The faults that name one task befall its attempts in turn, one each."""

    kind: str
    number: int

    @property
    def task(self) -> Task:
        return self.kind, self.number

    def __repr__(self) -> str:
        return f"{type(self).__name__}{tuple(vars(self).values())}"


@dataclass(frozen=True, repr=False)
class Crash(_AtTask):
    """The worker dies in mid-task, and nobody is told. Its disk can still be read."""


@dataclass(frozen=True, repr=False)
class Delay(_AtTask):
    """The attempt's report takes this many ticks to arrive. Its worker waits until it has."""

    ticks: int


@dataclass(frozen=True, repr=False)
class Duplicate(_AtTask):
    """The attempt's report arrives a second time, this many ticks after the first."""

    ticks: int


@dataclass(frozen=True)
class Lose:
    """A worker's machine goes at this tick, with its disk, and the coordinator is told."""

    worker: int
    at: int


Fault = Crash | Delay | Duplicate | Lose


@dataclass(frozen=True, repr=False)
class History:
    maps: int
    reduces: int
    workers: int
    faults: Sequence[Fault] = ()
    lease: int = LEASE

    def __post_init__(self) -> None:
        for name in ("maps", "reduces", "workers"):
            _require(name, getattr(self, name), 1)
        _require("lease", self.lease, WORK + 1)  # or else no attempt could ever be in time
        if not isinstance(self.faults, list | tuple):
            raise BadInput('Put the faults in a list, as in faults=[Crash("map", 0)].')
        object.__setattr__(self, "faults", tuple(self.faults))
        for fault in self.faults:
            self._validate(fault)

    def _validate(self, fault: Fault) -> None:
        if isinstance(fault, Lose):
            _require(f"In {fault}, the worker", fault.worker, 0)
            _require(f"In {fault}, the tick", fault.at, 1)
        elif not isinstance(fault, _AtTask):
            raise BadInput(f"{fault!r} is no fault. Use Crash, Delay, Duplicate or Lose.")
        elif fault.kind not in ("map", "reduce"):
            raise BadInput(f'In {fault}, the kind of task must be "map" or "reduce".')
        else:
            _require(f"In {fault}, the task", fault.number, 0, self.count(fault.kind) - 1)
            _require(f"In {fault}, the ticks", getattr(fault, "ticks", 1), 1)

    def count(self, kind: str) -> int:
        return self.maps if kind == "map" else self.reduces

    @property
    def has_late_report(self) -> bool:
        """Say whether a report comes after its lease. A duplicate counts as one."""
        delays = (fault.ticks for fault in self.faults if isinstance(fault, Delay))
        has_duplicate = any(isinstance(fault, Duplicate) for fault in self.faults)
        return has_duplicate or WORK + max(delays, default=0) >= self.lease

    def __repr__(self) -> str:
        """This is code that makes the same history."""
        faults = f", faults={list(self.faults)}" if self.faults else ""
        lease = f", lease={self.lease}" if self.lease != LEASE else ""
        size = f"maps={self.maps}, reduces={self.reduces}, workers={self.workers}"
        return f"History({size}{faults}{lease})"


def _require(name: str, value: object, least: int, most: int = LARGEST) -> None:
    if not isinstance(value, int) or not least <= value <= most:
        raise BadInput(f"{name} must be a whole number from {least} to {most}, not {value!r}.")


def random_histories(count: int, seed: int = 0, faults: Sequence[str] = FAULTS) -> list[History]:
    """Draw small jobs with up to five faults each. A "slow" report is delayed, but in time."""
    for name in faults:
        if name not in FAULTS:
            raise BadInput(f"There is no fault {name!r}. {suggestion(name, FAULTS)}")
    rng = random.Random(seed)
    return [_random_history(rng, faults) for _ in range(count)]


def _random_history(rng: random.Random, names: Sequence[str]) -> History:
    """Most jobs are tiny, since faults then meet at one task, where they do the most harm."""
    maps, workers = rng.choice([1, 1, 2, 2, 3, 4]), rng.choice([1, 2, 2, 2, 3, 4])
    calm = History(maps, rng.randint(1, 3), workers, (), rng.randint(4, 7))
    chosen = rng.choices(names, k=rng.randint(1, 5)) if names else []
    faults = [_random_fault(rng, name, calm) for name in chosen]
    return History(calm.maps, calm.reduces, calm.workers, faults, calm.lease)


def _random_fault(rng: random.Random, name: str, job: History) -> Fault:
    kind = rng.choices(["map", "reduce"], [3, 2])[0]
    number, spare = rng.randrange(job.count(kind)), job.lease - WORK
    match name:
        case "slow":
            return Delay(kind, number, rng.randrange(1, spare))
        case "late":
            return Delay(kind, number, spare + rng.randrange(job.lease))
        case "duplicate":
            return Duplicate(kind, number, rng.choice([1, rng.randint(1, job.lease)]))
        case "crash":
            return Crash(kind, number)
    return Lose(rng.randint(0, job.workers), rng.randint(1, 2 * job.lease))
