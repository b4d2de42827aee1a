"""Draw diagrams of data on its way through a job."""

from collections.abc import Callable, Sequence
from typing import Any

from matplotlib.axes import Axes

from mrcourse.display import canvas
from mrcourse.display.canvas import PALE_BLUE, PALE_GREEN, PALE_GREY, PALE_ORANGE, Point, box, link
from mrcourse.display.picture import Picture
from mrcourse.engine.phases import Mapper, Reducer, emit, shuffle
from mrcourse.errors import BadInput

MAX_PAIRS = 30
MAX_PARTITIONS = 8


def pair_flow(records: Sequence[Any], mapper: Mapper, reducer: Reducer) -> Picture:
    """Run a small job, and draw every pair from its record to its result."""
    emitted = [
        (index, pair) for index, record in enumerate(records) for pair in emit(mapper, record)
    ]
    if not 0 < len(emitted) <= MAX_PAIRS:
        raise BadInput(f"This job emits {len(emitted)} pairs. A picture holds 1 to {MAX_PAIRS}.")
    groups = shuffle(pair for _, pair in emitted)
    figure, axes = _diagram(["records", "after map", "after shuffle", "after reduce"], len(emitted))
    record_rows = canvas.spread(len(records), 0.5, len(emitted) + 0.5)
    key_rows = dict(zip(groups, canvas.spread(len(groups), 0.5, len(emitted) + 0.5), strict=True))
    busiest = max(groups, key=lambda key: len(groups[key]))
    for record, row in zip(records, record_rows, strict=True):
        box(axes, (0, row), _short(_fields(record)), PALE_GREY)
    for row, (index, (key, value)) in enumerate(emitted, start=1):
        link(axes, (0.15, record_rows[index]), (0.85, row))
        style = (canvas.RED, 1.6) if key == busiest else (canvas.GREY, 0.9)
        link(axes, (1.15, row), (1.87, key_rows[key]), *style)
        box(axes, (1, row), _short((key, value)), PALE_BLUE)
    for key, row in key_rows.items():
        link(axes, (2, row), (3, row))
        box(axes, (2, row), _short(f"{key}: {groups[key]}"), PALE_ORANGE)
        box(axes, (3, row), _short(f"{key}: {reducer(key, groups[key])}"), PALE_GREEN)
    alt = (
        f"{len(records)} records become {len(emitted)} pairs, which the shuffle gathers under "
        f"{len(groups)} keys. Thick lines follow the {len(groups[busiest])} pairs of {busiest!r}."
    )
    return Picture(figure, alt)


def fan_in(partitions: Sequence[str], partials: Sequence[str], result: str) -> Picture:
    """Draw how each partition yields a partial, and the partials merge into one result."""
    rows = list(zip(partitions, partials, strict=True))
    if len(rows) > MAX_PARTITIONS:
        hidden = len(rows) - MAX_PARTITIONS + 1
        rows[MAX_PARTITIONS - 1 :] = [(f"{hidden} more partitions", f"{hidden} more partials")]
    figure, axes = _diagram(
        ["partitions", "map: one partial each", "reduce: merge them"], len(rows)
    )
    centre = (2, (len(rows) + 1) / 2)
    for row, (partition, partial) in enumerate(rows, start=1):
        link(axes, (0, row), (1.2, row))
        link(axes, (1.2, row), (1.9, centre[1]))
        box(axes, (0, row), partition, PALE_GREY)
        box(axes, (1, row), partial, PALE_BLUE)
    box(axes, centre, result, PALE_GREEN, size=11)
    alt = (
        f"{len(partitions)} partitions each yield a partial; the first turns {partitions[0]} into "
        f"{partials[0]}. The partials merge into {result}."
    )
    return Picture(figure, alt)


def merge_trees(partials: Sequence[Any], merge: Callable[[Any, Any], Any]) -> Picture:
    """Draw four partials, merged in a chain and in pairs."""
    a, b, c, d = range(4)
    shapes = {"One after another": (((a, b), c), d), "In pairs": ((a, b), (c, d))}
    figure, panels = canvas.charts(list(shapes), height=2.8)
    results = []
    for axes, shape in zip(panels, shapes.values(), strict=True):
        canvas.blank(axes, 4, 4)
        value, root = _draw_tree(axes, shape, partials, merge)
        box(axes, root, value, PALE_GREEN, size=11)
        results.append(value)
    alt = (
        f"Two merge trees over {list(partials)}. One after another they give {results[0]}, and in "
        f"pairs {results[1]}."
    )
    return Picture(figure, alt)


def _draw_tree(
    axes: Axes, shape: Any, partials: Sequence[Any], merge: Callable[[Any, Any], Any]
) -> tuple[Any, Point]:
    """Draw all but the root, and return the root's value and place."""
    if isinstance(shape, int):
        return partials[shape], (shape, 0)
    (left, at_left), (right, at_right) = (_draw_tree(axes, s, partials, merge) for s in shape)
    root = (at_left[0] + at_right[0]) / 2, max(at_left[1], at_right[1]) + 1
    for value, place in ((left, at_left), (right, at_right)):
        link(axes, place, root)
        box(axes, place, value, PALE_ORANGE if place[1] else PALE_BLUE, size=11)
    return merge(left, right), root


def _diagram(headings: list[str], rows: int) -> tuple[Any, Axes]:
    figure, axes = canvas.chart("", height=0.36 * (rows + 1) + 0.1)
    canvas.blank(axes, len(headings), rows + 1)
    for column, text in enumerate(headings):
        canvas.heading(axes, (column, 0), text)
    return figure, axes


def _fields(record: object) -> object:
    if not isinstance(record, tuple):
        return record
    shown = " ".join(map(str, record[:3]))
    return f"{shown} …" if len(record) > 3 else shown


def _short(value: object) -> str:
    return canvas.clipped(value, 26)
