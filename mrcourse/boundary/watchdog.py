"""Limit a process by the work that it does, so that neither load nor a pause can cost a point."""

import sys
from contextlib import suppress
from dataclasses import dataclass

import psutil

TICK = 0.2  # seconds between looks
MOST_PROCESSES = 64
# A process that is kept from running is not charged, or hardly: one may have stopped itself.
HELD_UP = {psutil.STATUS_STOPPED, psutil.STATUS_DISK_SLEEP}
if sys.platform == "linux":  # other systems say this of a sleeping process too
    HELD_UP.add(psutil.STATUS_RUNNING)
HELD_UP_RATE = 0.05


@dataclass
class Usage:
    seconds: float = 0  # of processor time, since the processes started
    memory: int = 0
    is_held_up: bool = False


def family_of(pid: int, with_children: bool = True) -> list[psutil.Process]:
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        return [leader, *(leader.children(recursive=True) if with_children else ())]
    return []


def usage_of(processes: list[psutil.Process]) -> Usage:
    usage = Usage()
    for process in processes:
        with suppress(psutil.Error), process.oneshot():
            usage.seconds += sum(process.cpu_times()[:4])  # with its children that have ended
            usage.memory += process.memory_info().rss
            usage.is_held_up |= process.status() in HELD_UP
    return usage


def charge(before: Usage, now: Usage, is_awaited: bool) -> float:
    """Count one tick: the processor time used, or the tick itself if it was slept through.

    Ticks are counted and no clock is read, so a pause of the whole machine is one tick.
    """
    worked = max(0, now.seconds - before.seconds)
    if not is_awaited or worked > TICK / 10:
        return worked
    return TICK * (HELD_UP_RATE if now.is_held_up else 1)
