"""Generate one day of two synthetic logs: the taxi meters' pings, and the booking app's lines."""

from itertools import accumulate
from typing import TypeVar

from mrcourse.datasets.stable_random import StableRandom

Item = TypeVar("Item")
DAY = 24 * 60 * 60  # seconds
PINGS = {"cab 1": 420, "cab 2": 610, "cab 3": 380, "cab 4": 6_000, "cab 5": 540, "cab 6": 290}
RIDERS, VISITS = 200, 1_000
ACTIONS = ("open", "search", "book", "rate")


def practice_pings() -> list[tuple[str, int]]:
    """Generate (cab, second of the day) in no order. One faulty meter pings far too often."""
    cabs = [cab for cab, count in PINGS.items() for _ in range(count)]
    rng = StableRandom("pings", len(cabs))
    return _shuffled(list(zip(cabs, rng.below(DAY).tolist(), strict=True)), "pings")


def practice_log() -> list[str]:
    """Generate the app's lines in no order. Some are damaged, and some are there twice."""
    lines = _visits() + _lines("robot", "web", list(range(0, DAY, 20)), ["search"] * (DAY // 20))
    draws = StableRandom("damage", len(lines)).below(150).tolist()
    logged = [copy for pair in zip(lines, draws, strict=True) for copy in _as_logged(*pair)]
    return ["# time rider device action", *_shuffled(logged, "log")]


def _visits() -> list[str]:
    """Generate visits, which open the app and search, and may go on to book and to rate."""
    rng = StableRandom("visits", VISITS)
    draws = [rng.below(limit).tolist() for limit in (RIDERS, 4, DAY - 3600, 4, 3, 200)]
    lines = []
    for rider, device, start, searches, further, pause in zip(*draws, strict=True):
        actions = ["open", *["search"] * (1 + searches), *ACTIONS[2 : 2 + further]]
        seconds = list(accumulate([start, *[pause] * (len(actions) - 1)]))
        lines += _lines(f"r{rider}", "phone" if device else "web", seconds, actions)
    return lines


def _lines(rider: str, device: str, seconds: list[int], actions: list[str]) -> list[str]:
    return [
        f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02} {rider} {device} {action}"
        for second, action in zip(seconds, actions, strict=True)
    ]


def _as_logged(line: str, draw: int) -> list[str]:
    """Damage or double a line. Most draws leave it as it is."""
    head, _, action = line.rpartition(" ")
    mishaps = [
        [line, line],
        [line, ""],
        [f"{head}\t{action.upper()}\r"],
        [line[:11]],
        [line[:-2]],
        [f"--:--:--{line[8:]}"],
    ]
    return mishaps[draw] if draw < len(mishaps) else [line]


def _shuffled(items: list[Item], seed: str) -> list[Item]:
    ranks = StableRandom(f"order of {seed}", len(items)).below(2**40)
    return [items[place] for place in ranks.argsort(kind="stable")]
