"""Draw bar, range and line charts."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.ticker import LogLocator, NullFormatter, PercentFormatter, StrMethodFormatter

from mrcourse.display.canvas import BLUE, GREEN, ORANGE, PALE_BLUE, PURPLE, chart, literal
from mrcourse.display.picture import Picture
from mrcourse.errors import BadInput

COLOURS = (BLUE, ORANGE, GREEN, PURPLE)


def bars(
    values: Mapping[Any, float] | pd.Series, title: str, unit: str, *, measured: bool = False
) -> Picture:
    """Draw one labelled bar for each entry, from the top down."""
    if not len(values):
        raise BadInput(f"There is nothing to draw for {title!r}.")
    labels, numbers = [str(k) for k, _ in values.items()], [v for _, v in values.items()]
    texts = [f"{n:,.2f}" if isinstance(n, float) else f"{n:,}" for n in numbers]
    figure, axes = chart(title, height=1.1 + 0.28 * len(labels))
    drawn = axes.barh(range(len(labels)), numbers, color=BLUE, height=0.7)
    axes.bar_label(drawn, texts, padding=3, fontsize=9)
    axes.set_yticks(range(len(labels)), map(literal, labels))
    axes.set(xlabel=unit, ylim=(len(labels) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axes.locator_params("x", nbins=6, integer=not measured)
    axes.margins(x=0.12)
    if measured:
        alt = f"Bar chart. {title}, in {unit} on this machine: {'; '.join(labels)}."
        return Picture(figure, alt, measured=True)
    entries = "; ".join(f"{label}, {text}" for label, text in zip(labels, texts, strict=True))
    return Picture(figure, f"Bar chart. {title}, in {unit}: {entries}.")


def grouped_bars(shares: pd.DataFrame, title: str) -> Picture:
    """Draw shares as bars, with a group for each row and a colour for each column."""
    figure, axes = chart(title)
    width = 0.8 / len(shares.columns)
    for place, (column, colour) in enumerate(zip(shares.columns, cycle(COLOURS))):
        centres = [row - 0.4 + width * (place + 0.5) for row in range(len(shares))]
        drawn = axes.bar(centres, shares[column], width * 0.92, color=colour, label=literal(column))
        axes.bar_label(drawn, fmt="{:.0%}", padding=2, fontsize=9)
    axes.set_xticks(range(len(shares)), map(literal, shares.index))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.margins(y=0.12)
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    row, column = shares.stack().idxmax()
    return Picture(figure, f"Grouped bar chart. {title}. The highest is {row}, {column}.")


def ranges(triples: Mapping[str, Sequence[float]], title: str, unit: str) -> Picture:
    """Draw each key's (lowest, highest, mean) as a band with a dot on it."""
    figure, axes = chart(title, height=1.1 + 0.34 * len(triples))
    rows = range(len(triples))
    lows, highs, means = zip(*triples.values(), strict=True)
    widths = [high - low for low, high in zip(lows, highs, strict=True)]
    axes.barh(rows, widths, 0.5, left=lows, color=PALE_BLUE, label="lowest to highest")
    axes.plot(means, rows, "o", color=BLUE, label="mean")
    axes.set_yticks(rows, map(literal, triples))
    axes.set(xlabel=unit, xlim=(0, max(highs) * 1.05), ylim=(len(triples) - 0.4, -0.6))
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    span = f"The means lie between {min(means):.0f} and {max(means):.0f} {unit}."
    return Picture(figure, f"Range chart. {title}. {span}")


def curves(
    series: Mapping[str, Mapping[int, float]],
    title: str,
    x: str,
    y: str,
    *,
    log: bool = False,
    measured: bool = False,
) -> Picture:
    """Draw one line for each named {x: y}."""
    figure, axes = chart(title)
    for (name, points), colour, marker in zip(series.items(), cycle(COLOURS), cycle("os^D")):
        axes.plot(
            list(points), list(points.values()), marker=marker, color=colour, label=literal(name)
        )
    axes.set(xlabel=x, ylabel=y)
    for line in axes.lines:
        line.set_clip_on(False)  # or a marker at zero would be cut in half
    if log:
        axes.set(xscale="log", yscale="log")
        low, high = axes.get_ylim()
        if high < 30 * low:  # too narrow a range for powers of ten alone
            axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    else:
        axes.set_ylim(0, 1.05 * max(max(points.values()) for points in series.values()))
    if len(places := sorted({place for points in series.values() for place in points})) <= 8:
        axes.set_xticks(places)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
        axis.set_minor_formatter(NullFormatter())
    axes.legend(frameon=False)
    if measured:
        alt = f"Line chart of {y} against {x} on this machine. {title}: {'; '.join(series)}."
        return Picture(figure, alt, measured=True)
    ends = "; ".join(
        f"{name} goes from {points[min(points)]:,.0f} to {points[max(points)]:,.0f}"
        for name, points in series.items()
    )
    return Picture(figure, f"Line chart of {y} against {x}. {title}: {ends}.")
