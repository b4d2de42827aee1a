"""Draw where partitions lie, and when processes work on them."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.ticker import StrMethodFormatter

from mrcourse.display.canvas import PALE_BLUE, PALE_GREY, chart, literal
from mrcourse.display.picture import Picture
from mrcourse.files.parquet import read_footer


def row_groups(tasks: Sequence[tuple[str, int]]) -> Picture:
    """Draw each file as a bar, cut into its row groups."""
    files = list(dict.fromkeys(path for path, _ in tasks))
    figure, axes = chart("Each row group is one task", height=1.2 + 0.45 * len(files))
    ends = dict.fromkeys(files, 0)
    for number, (path, group) in enumerate(tasks):
        rows, row = read_footer(Path(path)).row_group(group).num_rows, files.index(path)
        axes.barh(row, rows, 0.7, left=ends[path], color=PALE_BLUE, edgecolor="black", lw=0.6)
        axes.text(ends[path] + rows / 2, row, f"task {number}", ha="center", va="center", size=9)
        ends[path] += rows
    axes.set_yticks(range(len(files)), [literal(Path(path).stem) for path in files])
    axes.set(xlabel="rows", ylim=(len(files) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.locator_params("x", nbins=5)
    return Picture(figure, f"{len(files)} files drawn as bars, cut into {len(tasks)} row groups.")


def timeline(spans: Sequence[tuple[int, float, float]], began: float, processes: int) -> Picture:
    """Draw one bar for each task's (process id, start, end), in seconds since `began`."""
    lanes = list(dict.fromkeys(process for process, _, _ in spans))
    figure, axes = chart("When each task ran, on this machine", height=1.5 + 0.45 * processes)
    for lane, process in enumerate(lanes):
        idle = min(start for owner, start, _ in spans if owner == process) - began
        axes.barh(lane, idle, 0.7, color=PALE_GREY, label=None if lane else "starting up")
    for number, (process, start, end) in enumerate(spans):
        lane, label = lanes.index(process), None if number else "running the numbered task"
        axes.barh(lane, end - start, 0.7, start - began, fc=PALE_BLUE, ec="k", lw=0.6, label=label)
        axes.text((start + end) / 2 - began, lane, str(number), ha="center", va="center", size=9)
    axes.set_yticks(range(processes), [f"process {lane + 1}" for lane in range(processes)])
    axes.set(xlabel="seconds since the pool was made", ylim=(processes - 0.5, -0.5))
    figure.legend(frameon=False, loc="outside lower center", ncols=2)
    alt = f"Timeline of {len(spans)} tasks on {processes} processes, each of which first starts up."
    return Picture(figure, alt, measured=True)
