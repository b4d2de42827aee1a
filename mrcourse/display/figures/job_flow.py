"""Draw a job's records through the phases: listed if they are few, or else counted."""

import re
from itertools import accumulate
from textwrap import TextWrapper

from matplotlib.axes import Axes

from mrcourse.display import canvas
from mrcourse.display.canvas import PALE_BLUE, PALE_GREEN, PALE_GREY, PALE_ORANGE
from mrcourse.display.figures.job_timing import refuse_many_tasks
from mrcourse.display.picture import Picture
from mrcourse.engine import Trace
from mrcourse.engine.records.attempts import committed
from mrcourse.engine.records.log import Log

Row = list[list[str]]  # one task's boxes, each a list of lines
MAX_LINES, LINE_WIDTH = 14, 23  # in one box
SPARE_LINES = 2.5  # for a task's name, and a gap
NO_BREAK_SPACE = "\N{NO-BREAK SPACE}"  # keeps a short tuple on one line
COLOURS = (PALE_GREY, PALE_BLUE, PALE_BLUE, PALE_ORANGE, PALE_GREEN)
PLACES = (0, 1, 2, 3.45, 4.45)  # the wide gap is the shuffle


def flow(trace: Trace) -> Picture:
    """Draw a row for each task, and lines that are thicker where more pairs go to a reducer."""
    refuse_many_tasks(trace)
    maps, reduces = _rows(trace)
    height = max(sum(map(_height, rows)) for rows in (maps, reduces))
    figure, axes = canvas.chart("", height=0.175 * height + 0.5)
    figure.set_figwidth(9)
    canvas.blank(axes, PLACES[-1] + 1, height)
    axes.set_ylim(height, -2)
    third = "after combine" if trace.job.combiner else "sent"
    headings = ("records", "after map", third, "after shuffle", "after reduce")
    for place, text in zip(PLACES, headings, strict=True):
        canvas.heading(axes, (place, -1.2), text)
    senders = _draw_rows(axes, "map", maps, range(3), height)
    receivers = _draw_rows(axes, "reduce", reduces, range(3, 5), height)
    _draw_shuffle(axes, trace, senders, receivers)
    counters = trace.counters
    alt = (
        f"Flow diagram. Map tasks: {len(maps)}. Records: {counters.map_input_records:,}. Pairs "
        f"emitted: {counters.map_output_records:,}. Pairs shuffled: {trace.shuffled:,}. "
        f"Reducers: {len(reduces)}. Keys: {counters.reduce_input_groups:,}."
    )
    return Picture(figure, alt)


def _rows(trace: Trace) -> tuple[list[Row], list[Row]]:
    maps, reduces = ([a.log for a in committed(phase)] for phase in (trace.maps, trace.reduces))
    if trace.is_small:
        listed = [*map(_listed_map, maps)], [*map(_listed_reduce, reduces)]
        if all(len(lines) <= MAX_LINES for rows in listed for row in rows for lines in row):
            return listed
    return [*map(_counted_map, maps)], [*map(_counted_reduce, reduces)]


def _listed_map(log: Log) -> Row:
    calls = [step for step in log.steps if step.kind == "map"]
    emitted = calls[-1].holding if calls else []
    return _wrapped([call.given for call in calls], emitted, log.steps[-1].holding)


def _listed_reduce(log: Log) -> Row:
    return _wrapped(log.steps[0].holding, log.steps[-1].holding)


def _wrapped(*boxes: list[str]) -> Row:
    wrapper = TextWrapper(LINE_WIDTH, subsequent_indent="  ", max_lines=4, placeholder="…")

    def lines(item: str) -> list[str]:
        unbreakable = re.sub(
            r"\([^()]{1,17}\)", lambda pair: pair[0].replace(" ", NO_BREAK_SPACE), item
        )
        return [line.replace(NO_BREAK_SPACE, " ") for line in wrapper.wrap(unbreakable)]

    return [[line for item in items for line in lines(item)] for items in boxes]


def _counted_map(log: Log) -> Row:
    return [
        [f"records: {log.counters.map_input_records:,}"],
        [f"pairs: {log.counters.map_output_records:,}"],
        [f"pairs: {sum(log.parcel_sizes):,}"],
    ]


def _counted_reduce(log: Log) -> Row:
    return [[f"pairs: {sum(log.key_sizes.values()):,}"], [f"keys: {len(log.key_sizes):,}"]]


def _height(row: Row) -> float:
    return max(1, *map(len, row)) + SPARE_LINES


def _draw_rows(
    axes: Axes, phase: str, rows: list[Row], columns: range, height: float
) -> list[float]:
    """Spread the rows over the whole height, and return their centres."""
    heights = [_height(row) for row in rows]
    ends = accumulate(heights)
    centres = [
        (e - h / 2) * height / sum(heights) + 0.5 for e, h in zip(ends, heights, strict=True)
    ]
    for number, (row, centre) in enumerate(zip(rows, centres, strict=True)):
        first, last = PLACES[columns[0]], PLACES[columns[-1]]
        canvas.link(axes, (first, centre), (last, centre))
        above = centre - max(1, len(row[0])) / 2 - 0.5
        axes.text(first, above, f"{phase} {number}", ha="center", size=9, weight="bold")
        for column, lines in zip(columns, row, strict=True):
            text = "\n".join(lines) or "nothing"
            canvas.box(axes, (PLACES[column], centre), text, COLOURS[column])
    return centres


def _draw_shuffle(axes: Axes, trace: Trace, senders: list[float], receivers: list[float]) -> None:
    sizes = [attempt.log.parcel_sizes for attempt in committed(trace.maps)]
    largest = max(map(max, sizes), default=0)
    for sender, parcels in zip(senders, sizes, strict=True):
        canvas.link(axes, (PLACES[2], sender), (PLACES[2] + 0.4, sender))
        for receiver, size in zip(receivers, parcels, strict=True):
            if size:
                ends = (PLACES[2] + 0.4, sender), (PLACES[3] - 0.4, receiver)
                canvas.link(axes, *ends, canvas.ORANGE, 0.4 + 2.6 * size / largest)
    for receiver in receivers:
        canvas.link(axes, (PLACES[3] - 0.4, receiver), (PLACES[3], receiver))
