"""Drawing a sweep: its phase diagram, which is the rate of success against the hidden set's size, and its times.

A curve's size is its n, together with whichever of k and the mean is fixed in the block model. See `Curve.size`.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from statistics import median
from typing import Any, TypeAlias

import numpy as np

from hiddenclique.core.display import counted, harmless, shortened
from hiddenclique.core.errors import InputError
from hiddenclique.sweeps.curves import GOOD_F1, Curve, Point, curves, on_scale
from hiddenclique.sweeps.rows import BLOCK
from hiddenclique.theory.blocks import block_message_passing_threshold, block_significance_threshold
from hiddenclique.theory.thresholds import natural_clique_size, signal

#: What a legend shows for one thing: a line, and its label.
_Entry: TypeAlias = tuple[Any, str]

#: The width in inches of a diagram with its legend.
_WIDTH = 9.5
#: The least height in inches of a diagram.
_HEIGHT = 4.6
#: The width in inches that a panel of times adds.
_TIMES_WIDTH = 4.0
#: A line of the legend is this many inches high. A panel grows if its legend would not fit.
_LEGEND_LINE = 0.24
#: The lines of a legend besides its methods and sizes, which are for the theory and the intervals.
_OTHER_LEGEND_LINES = 4
#: The inches that a panel's title and axis take above and below its legend.
_MARGIN = 1
#: The points between a diagram and its title, which hold the names of the thresholds.
_TITLE_GAP = 60
#: A longer name would leave the diagram no room beside its legend.
_LONGEST_NAME = 40
#: Times are drawn on a logarithmic axis, which has no 0, so none is drawn below a microsecond.
_SHORTEST_SECONDS = 1e-6
#: The axis of n has room for about this many labels.
_MOST_TICKS = 6
#: The colours of Matplotlib's cycle.
_COLOURS = 10
_DASHES = ("-", "--", "-.", (0, (1, 1)), (0, (6, 1, 1, 1, 1, 1)), (0, (8, 3)))
_MARKERS = "osD^v<>"
_GREY = "0.4"

#: Thresholds in c: that of message passing, the spectral one, and the two of Dekel, Gurel-Gurevich and Peres.
_GRAPH_THRESHOLDS = {
    "message passing, 1/√e": math.e**-0.5,
    "spectral, 1": 1.0,
    "refined DGP, 1.261": 1.261,
    "DGP, 1.65": 1.65,
}
#: The λ above which a block pushes the top singular value out of those of the noise.
_SPECTRAL_SIGNAL = 1.0


def phase_diagram(rows: Any, ax: Any = None, *, names: Mapping[str, str] | None = None) -> Any:
    """A figure of success, or of power, against the hidden part's strength, with the theory's lines.

    Each task, model, p and q has a panel, which all its n share. Where there are several n, a second panel shows the
    time against n.

    Args:
        rows: A sweep's rows, as dicts or as a data frame.
        ax: Your own axes to draw on, or a list of them with one for each panel. The times are then left out.
        names: What to call some of the methods, by their names in the legend.
    """
    from matplotlib.figure import Figure

    all_curves = _renamed(curves(rows), names or {})
    methods = list(dict.fromkeys(curve.name for curve in sorted(all_curves, key=_halfway)))
    panels = _panels(all_curves)
    if ax is not None:
        axes = list(np.ravel(ax))
        if len(axes) != len(panels):
            raise InputError(f"these rows make {counted(len(panels), 'panel')}, so give as many axes, not {len(axes)}")
        for own, panel in zip(axes, panels, strict=True):
            _draw_rates(own, panel, methods)
        return axes[0].figure
    shows_times = any(_has_several_n(panel) for panel in panels)
    across = 1 if shows_times or len(panels) <= 2 else 2
    down = max(1, math.ceil(len(panels) / across))

    width = _WIDTH + _TIMES_WIDTH if shows_times else _WIDTH * across
    height = max(map(_height_of, panels), default=_HEIGHT) * down
    figure = Figure(figsize=(width, height), layout="constrained")
    grid = figure.add_gridspec(down, 2, width_ratios=[2, 1]) if shows_times else figure.add_gridspec(down, across)
    for number, panel in enumerate(panels):
        row, column = divmod(number, across)
        _draw_rates(figure.add_subplot(grid[row, column]), panel, methods)
        if _has_several_n(panel):
            _draw_times(figure.add_subplot(grid[row, 1]), panel, methods)
    return figure


def _renamed(all_curves: list[Curve], names: Mapping[str, str]) -> list[Curve]:
    known = sorted({curve.name for curve in all_curves})
    if unknown := names.keys() - set(known):
        raise InputError(f"names has {min(unknown)!r}, and the legend has {', '.join(known)}")
    if len({names.get(name, name) for name in known}) < len(known):
        raise InputError("names gives two methods the same name")
    # A curve that was told k is called by its method alone.
    return [replace(own, method=names[own.name], told_k=True) if own.name in names else own for own in all_curves]


def _panels(all_curves: list[Curve]) -> list[list[Curve]]:
    panels = defaultdict(list)
    for curve in all_curves:
        panels[curve.task, curve.model, curve.p, curve.q].append(curve)
    return list(panels.values())


def _halfway(curve: Curve) -> float:
    """Where a curve passes 50%. The legend lists the methods in that order."""
    value = curve.crossing(0.5)
    if math.isnan(value):
        return math.inf
    if math.isinf(value):
        return value
    first = curve.points[0]
    if curve.along == "mean":
        return on_scale(curve.n, first.k, value)
    return on_scale(curve.n, value, first.mean)


def _height_of(panel: list[Curve]) -> float:
    lines = len({curve.name for curve in panel}) + len(_sizes(panel)) + _OTHER_LEGEND_LINES
    return max(_HEIGHT, _LEGEND_LINE * lines + _MARGIN)


def _has_several_n(panel: list[Curve]) -> bool:
    return len({curve.n for curve in panel}) > 1


def _sizes(panel: list[Curve]) -> list[str]:
    return list(dict.fromkeys(curve.size for curve in panel))


def _shown(name: str) -> str:
    return shortened(harmless(name), _LONGEST_NAME)


def _colour(number: int) -> str:
    return f"C{number % _COLOURS}"


def _dashes(number: int) -> Any:
    return _DASHES[number % len(_DASHES)]


def _style(number: int) -> dict[str, Any]:
    """The look of one of several lines. Once the colours run out, dashes tell the lines apart."""
    return {
        "color": _colour(number),
        "marker": _MARKERS[number % len(_MARKERS)],
        "markersize": 3.5,
        "linestyle": _dashes(number // _COLOURS),
    }


def _sample(**style: Any) -> Any:
    """A line that is shown only in a legend."""
    from matplotlib.lines import Line2D

    return Line2D([], [], **style)


def _draw_rates(ax: Any, panel: list[Curve], names: list[str]) -> None:
    """A colour for each method and a kind of dash for each size. A lone method's sizes get the colours."""
    first = panel[0]
    sizes = _sizes(panel)
    coloured_by_size = len(names) == 1 and len(sizes) > 1

    entries = _draw_curves(ax, panel, names, coloured_by_size)
    if len(sizes) > 1 and not coloured_by_size:
        for number, size in enumerate(sizes):
            entries.append((_sample(color="black", linestyle=_dashes(number)), size))
    _draw_thresholds(ax, first)
    # The lines of chance all have one name, so the first stands for the rest.
    entries += _draw_chance_lines(ax, panel, coloured_by_size)[:1]
    about_intervals = "95% interval"
    if first.task == "detect":
        about_intervals += ", taking\nthe threshold as fixed"
    entries.append((_sample(color=_GREY, marker="|", markersize=12, linestyle=""), about_intervals))

    _label_axes(ax, first)
    title = harmless(first.setting if len(sizes) == 1 else first.described(""))
    if coloured_by_size:
        title = f"{_shown(names[0])}; {title}"
    ax.set_title(title, pad=_TITLE_GAP, parse_math=False)
    _draw_legend(ax, entries)


def _draw_curves(ax: Any, panel: list[Curve], names: list[str], coloured_by_size: bool) -> list[_Entry]:
    """Draw the rates with their intervals, and return the legend's entry for each colour."""
    sizes = _sizes(panel)
    lines: dict[str, Any] = {}
    measured = set()
    for curve in sorted(panel, key=lambda curve: names.index(curve.name)):
        if coloured_by_size:
            label = curve.size
            style = _style(sizes.index(curve.size))
        else:
            label = curve.name
            style = _style(names.index(curve.name))
            if len(sizes) > 1:
                style["linestyle"] = _dashes(sizes.index(curve.size))
        lines.setdefault(label, _draw_curve(ax, curve, style))
        if curve.measured:
            measured.add(label)

    entries = []
    for label, line in lines.items():
        remark = "" if label in measured else " (no threshold)"
        entries.append((line, _shown(label) + remark))
    return entries


def _draw_curve(ax: Any, curve: Curve, style: dict[str, Any]) -> Any:
    points = curve.measured
    places = [on_scale(curve.n, point.k, point.mean) for point in points]
    (line,) = ax.plot(places, [point.rate for point in points], **style)
    lows = [point.interval[0] for point in points]
    highs = [point.interval[1] for point in points]
    ax.vlines(places, lows, highs, color=style["color"], alpha=0.3, linewidth=1)
    return line


def _label_axes(ax: Any, curve: Curve) -> None:
    ax.set_xlabel("λ = mean² k²/n" if curve.model == BLOCK else "k/√n")
    ax.set_ylim(-0.03, 1.03)
    ax.spines[["top", "right"]].set_visible(False)
    if curve.task == "detect":
        ax.set_ylabel("power at 1% false alarms")
    elif curve.model == BLOCK:
        ax.set_ylabel(f"share with F1 ≥ {GOOD_F1}")
    else:
        ax.set_ylabel("share recovered exactly")


def _draw_legend(ax: Any, entries: list[_Entry]) -> None:
    lines, labels = zip(*entries, strict=True)
    legend = ax.legend(lines, labels, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, handlelength=3)
    for text in legend.get_texts():
        text.set_parse_math(False)


def _draw_thresholds(ax: Any, curve: Curve) -> None:
    """Draw the theory's thresholds that are the same at every n."""
    if curve.model == BLOCK:
        k = curve.points[0].k
        message_passing = on_scale(curve.n, k, block_message_passing_threshold(curve.n, k))
        places = {"message passing, 1/e": message_passing, "spectral, 1": _SPECTRAL_SIGNAL}
    else:
        places = {name: c / math.sqrt(signal(curve.p, curve.q)) for name, c in _GRAPH_THRESHOLDS.items()}
    # A threshold far from all that was measured would only squeeze the curves.
    low, high = ax.get_xlim()
    reach = (high - low) / 2
    style = {"rotation": 25, "rotation_mode": "anchor", "color": "0.3", "fontsize": "small"}
    for name, place in places.items():
        if low - reach <= place <= high + reach:
            ax.axvline(place, color=_GREY, linestyle=":", linewidth=1, zorder=0)
            ax.annotate(name, (place, 1), (0, 3), ax.get_xaxis_transform(), "offset points", **style)


def _draw_chance_lines(ax: Any, panel: list[Curve], coloured_by_size: bool) -> list[_Entry]:
    """For each size, draw the line below which chance alone makes something as striking."""
    name = "significance" if panel[0].model == BLOCK else "natural clique"
    one_of_each_size = {curve.size: curve for curve in panel}
    entries = []
    for number, curve in enumerate(one_of_each_size.values()):
        place = _place_of_chance(curve)
        if place is None:
            continue
        style = {"color": _colour(number)} if coloured_by_size else {"color": _GREY, "linestyle": _dashes(number)}
        entries.append((ax.axvline(place, linewidth=2, alpha=0.3, zorder=0, **style), name))
    return entries


def _place_of_chance(curve: Curve) -> float | None:
    """The place up to which chance reaches, or None if no block of the curve's mean stands out."""
    n = curve.n
    first = curve.points[0]
    if first.mean is None:
        return on_scale(n, natural_clique_size(n, curve.p), None)
    if curve.along == "mean":
        return on_scale(n, first.k, block_significance_threshold(n, first.k))
    for k in range(1, n + 1):
        if block_significance_threshold(n, k) <= first.mean:
            return on_scale(n, k, first.mean)
    return None


def _draw_times(ax: Any, panel: list[Curve], names: list[str]) -> None:
    """The panel of times against n."""
    for number, name in enumerate(names):
        points_by_n = _timed_points(panel, name)
        style = _style(number)
        if len(names) == 1:
            # In the diagram beside this panel, a lone method's colours stand for sizes.
            style["color"] = "black"
        if points_by_n:
            _draw_times_of_method(ax, points_by_n, style)
    if any(point.time_outs for curve in panel for point in curve.points):
        cross = _sample(color=_GREY, marker="x", markersize=10, linestyle="")
        ax.legend([cross], ["some trials timed out"], frameon=False)
    ax.set(xscale="log", yscale="log", xlabel="n", ylabel="median seconds, and the range over cells")
    ax.set_title("Time against n", pad=_TITLE_GAP)
    ticks = _spaced(sorted({curve.n for curve in panel}))
    ax.set_xticks(ticks, [f"{n:,}" for n in ticks])
    ax.set_xticks([], minor=True)


def _timed_points(panel: list[Curve], name: str) -> dict[int, list[Point]]:
    """One method's points by n. A point whose trials all ended in errors has no time worth drawing."""
    points_by_n = defaultdict(list)
    for curve in panel:
        for point in curve.points:
            if curve.name == name and point.errors < point.trials:
                points_by_n[curve.n].append(point)
    return points_by_n


def _draw_times_of_method(ax: Any, points_by_n: dict[int, list[Point]], style: dict[str, Any]) -> None:
    """For each n, the median of the cells' times, in a band from the quickest cell to the slowest."""
    times_by_n = [[max(point.seconds, _SHORTEST_SECONDS) for point in points] for points in points_by_n.values()]
    ns = list(points_by_n)
    medians = [median(times) for times in times_by_n]
    quickest = [min(times) for times in times_by_n]
    slowest = [max(times) for times in times_by_n]
    ax.plot(ns, medians, **style)
    ax.fill_between(ns, quickest, slowest, color=style["color"], alpha=0.15, linewidth=0)
    for n, seconds in zip(ns, medians, strict=True):
        if any(point.time_outs for point in points_by_n[n]):
            ax.plot(n, seconds, "x", color=style["color"], markersize=10)


def _spaced(values: list[int]) -> list[int]:
    """Those of some ascending values whose labels fit on a logarithmic axis."""
    least_ratio = (values[-1] / values[0]) ** (1 / _MOST_TICKS)
    kept = values[:1]
    for value in values[1:]:
        if value >= kept[-1] * least_ratio:
            kept.append(value)
    return kept
