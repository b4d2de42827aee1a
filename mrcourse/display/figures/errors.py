"""Draw how wrong a result is, and why."""

import math
from collections import Counter
from collections.abc import Iterable

import pandas as pd
from matplotlib.ticker import PercentFormatter, StrMethodFormatter

from mrcourse.display.canvas import BLUE, GREY, ORANGE, RED, chart, charts, literal
from mrcourse.display.picture import Picture


def error_by_size(errors: pd.Series, trips: pd.Series, names: pd.Series) -> Picture:
    """Plot each zone's error against its number of trips."""
    errors = errors.round(6)  # where the true error is 0, the last bits vary by platform
    figure, axes = chart("How far off is the mean of means? One dot for each zone")
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.scatter(trips[errors.index], errors, s=14, color=BLUE, alpha=0.6, linewidths=0)
    worst = errors.abs().idxmax()
    axes.scatter([trips[worst]], [errors[worst]], s=40, color=RED)
    place = (trips[worst], errors[worst])
    axes.annotate(literal(names[worst]), place, (7, -3), textcoords="offset points", color=RED)
    axes.set(xscale="log", xlabel="trips in the zone", ylabel="error in dollars")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    alt = (
        f"Scatter plot of each zone's error against its number of trips. The worst is "
        f"{names[worst]}, off by {errors[worst]:.2f} dollars with {trips[worst]:,} trips."
    )
    return Picture(figure, alt)


def votes(partials: pd.DataFrame) -> Picture:
    """Draw each partition's mean and weight, from one zone's `sum` and `count` by partition."""
    figure, (left, right) = charts(["Each partition's mean fare", "Its weight in the answer"], 3.3)
    places, means = range(len(partials)), partials["sum"] / partials["count"]
    true_mean = partials["sum"].sum() / partials["count"].sum()
    left.bar(places, means, color="#c8c8c8")
    left.axhline(true_mean, color=BLUE)
    left.axhline(means.mean(), color=ORANGE, linestyle="--")
    left.set_ylabel("dollars")
    shares = partials["count"] / partials["count"].sum()
    right.bar([place - 0.2 for place in places], shares, 0.4, color=BLUE, label="true mean")
    right.bar(
        [place + 0.2 for place in places],
        1 / len(partials),
        0.4,
        color=ORANGE,
        label="mean of means",
    )
    right.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    for axes in (left, right):
        axes.set_xticks(places, map(str, partials.index))
        axes.set_xlabel("partition")
    figure.legend(frameon=False, loc="outside lower center", ncols=2)
    alt = (
        f"Two bar charts. The true mean, {true_mean:.2f}, weights each partition by its trips. The "
        f"mean of means, {means.mean():.2f}, weights all {len(partials)} equally."
    )
    return Picture(figure, alt)


def rounding_spread(totals: Iterable[float]) -> Picture:
    """Draw how often each total came out, on an axis of neighbouring floats."""
    counts = dict(sorted(Counter(totals).items()))
    lowest = min(counts)
    step = math.ulp(lowest)
    figure, axes = chart("The same partials, merged in different orders", height=3)
    places = [round((total - lowest) / step) for total in counts]
    axes.bar_label(axes.bar(places, list(counts.values()), 0.7, color=BLUE), fontsize=9)
    axes.set_xticks(places, [f"+{place}" for place in places])
    axes.set(xlabel=f"steps of {step:.1e} dollars above the lowest total", ylabel="orders")
    axes.margins(y=0.12)
    alt = (
        f"Bar chart. {sum(counts.values())} orders give {len(counts)} different totals, within "
        f"{max(counts) - lowest:.1e} dollars of each other."
    )
    return Picture(figure, alt)
