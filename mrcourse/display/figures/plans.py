"""Draw the plan of a Spark query."""

from typing import Any

from mrcourse.display import canvas
from mrcourse.display.canvas import PALE_BLUE, PALE_GREY, PALE_ORANGE
from mrcourse.display.picture import Picture
from mrcourse.engine.plans import Step, run_steps

LETTERS = 96  # that fit across the figure
MANY_ROWS = 10_000


def plan(query: Any, title: str) -> Picture:
    """Run a query, and draw its steps with the rows that pass between them. Scans are lowest."""
    steps = run_steps(query)
    parents, places = _parents(steps), _places(steps)
    columns, levels = int(max(places)) + 1, max(step.depth for step in steps) + 1
    figure, axes = canvas.chart(title, height=0.62 * levels + 0.4)
    canvas.blank(axes, columns, levels)
    for number, (step, place, parent) in enumerate(zip(steps, places, parents, strict=True)):
        is_alone = sum(other.depth == step.depth for other in steps) == 1
        room = 2 * min(place + 0.5, columns - 0.5 - place) if is_alone else 1  # in columns
        text = step.text.partition(" PartitionFilters")[0]
        text = canvas.clipped(text, int(LETTERS * room / columns))
        colour = PALE_ORANGE if step.is_exchange else PALE_GREY if step.folder else PALE_BLUE
        canvas.box(axes, (place, step.depth), text, colour)
        rows = _rows_out(steps, number)
        top = (place, -0.5) if parent is None else (places[parent], step.depth - 1)
        canvas.link(axes, (place, step.depth), top, width=5 if rows > MANY_ROWS else 1)
        label, side = f"   ↑ {rows:,} rows   ", "right" if top[0] > place else "left"
        axes.text(place, step.depth - 0.42, label, size=9, ha=side, va="center", color=canvas.INK)
    moved = "; ".join(f"{s.text} moves {s.rows:,} rows" for s in steps if s.is_exchange)
    alt = f"Plan of {len(steps)} steps. {title}. {moved or 'It has no exchange'}."
    return Picture(figure, alt)


def _parents(steps: list[Step]) -> list[int | None]:
    return [
        max((n for n in range(place) if steps[n].depth < step.depth), default=None)
        for place, step in enumerate(steps)
    ]


def _places(steps: list[Step]) -> list[float]:
    """Give each scan a column, and put every other step midway above its inputs."""
    parents = _parents(steps)
    leaves = [n for n in range(len(steps)) if n not in parents]
    places: dict[int, float] = {leaf: column for column, leaf in enumerate(leaves)}
    for n in reversed(range(len(steps))):
        if below := [places[child] for child, parent in enumerate(parents) if parent == n]:
            places[n] = sum(below) / len(below)
    return [places[n] for n in range(len(steps))]


def _rows_out(steps: list[Step], place: int) -> int:
    """Count the rows that leave a step. One with no count, such as a sort, passes all on."""
    return next((step.rows for step in steps[place:] if step.rows is not None), 0)
