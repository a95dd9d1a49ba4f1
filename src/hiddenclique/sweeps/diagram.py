"""Drawing a sweep: its phase diagram, which is the rate of success against the hidden set's size, and its times."""

import math
from collections import defaultdict
from statistics import median
from typing import Any

from hiddenclique.core.display import harmless, shortened
from hiddenclique.sweeps import landmarks
from hiddenclique.sweeps.curves import GOOD_F1, Curve, curves
from hiddenclique.sweeps.rows import BLOCK

#: The width and the height in inches of a diagram with its legend, and the width that a panel of times adds.
_WIDTH, _HEIGHT, _TIMES_WIDTH = 9.5, 4.6, 4.0
#: A line of the legend is this many inches high. A panel grows if its legend would not fit.
_LEGEND_LINE = 0.24
#: A longer name would leave the diagram no room beside its legend.
_LONGEST_NAME = 40
#: Times are drawn on a logarithmic axis, which has no 0, so none is drawn below a microsecond.
_SHORTEST = 1e-6
_DASHES = "-", "--", "-.", (0, (1, 1)), (0, (6, 1, 1, 1, 1, 1)), (0, (8, 3))
_MARKERS = "osD^v<>"
_GREY = "0.4"


def phase_diagram(rows: Any) -> Any:
    """A figure of success, or of power, against the hidden part's strength, with the theory's lines.

    `rows` are a sweep's, as dicts or as a data frame. Each task, model, p and q has a panel, which all its n share.
    Where there are several n, a second panel shows the time against n.
    """
    from matplotlib.figure import Figure

    summary, panels = curves(rows), defaultdict(list)
    for curve in summary:
        panels[curve.task, curve.model, curve.p, curve.q].append(curve)
    names = list(dict.fromkeys(curve.name for curve in sorted(summary, key=_halfway)))
    timed = any(_has_several_n(panel) for panel in panels.values())
    across = 1 if timed or len(panels) < 3 else 2
    down = max(1, math.ceil(len(panels) / across))
    entries = max((len({x.name for x in panel}) + len(_sizes(panel)) + 4 for panel in panels.values()), default=0)
    size = (_WIDTH + _TIMES_WIDTH * timed) * across, max(_HEIGHT, _LEGEND_LINE * entries + 1) * down
    figure = Figure(figsize=size, layout="constrained")
    grid = figure.add_gridspec(down, 2 if timed else across, width_ratios=[7, 3.5] if timed else None)
    for number, panel in enumerate(panels.values()):
        row, column = divmod(number, across)
        _draw_rates(figure.add_subplot(grid[row, column]), panel, names)
        if _has_several_n(panel):
            _draw_times(figure.add_subplot(grid[row, 1]), panel, names)
    return figure


def _halfway(curve: Curve) -> float:
    """Where a curve passes 50%. The legend lists the methods in that order."""
    value, first = curve.crossing(0.5), curve.points[0]
    if not math.isfinite(value):
        return -math.inf if value < 0 else math.inf
    return landmarks.scaled(curve, *((first.k, value) if curve.along == "mean" else (value, first.mean)))


def _has_several_n(panel: list[Curve]) -> bool:
    return len({curve.n for curve in panel}) > 1


def _sizes(panel: list[Curve]) -> list[str]:
    return list(dict.fromkeys(curve.size for curve in panel))


def _shown(name: str) -> str:
    return shortened(harmless(name), _LONGEST_NAME)


def _look(colour: int, dashes: int) -> dict[str, Any]:
    return {
        "color": f"C{colour % 10}",
        "marker": _MARKERS[colour % len(_MARKERS)],
        "markersize": 3.5,
        "linestyle": _DASHES[dashes % len(_DASHES)],
    }


def _draw_rates(ax: Any, panel: list[Curve], names: list[str]) -> None:
    """A colour for each method and a kind of dash for each size. A lone method's sizes get the colours."""
    from matplotlib.lines import Line2D

    sizes, first, legend = _sizes(panel), panel[0], dict[str, Any]()
    by_size = len(names) == 1 and len(sizes) > 1
    for curve in sorted(panel, key=lambda x: names.index(x.name)):
        method, size = names.index(curve.name), sizes.index(curve.size)
        # After ten colours, dashes tell methods apart if the sizes do not need them.
        look = _look(size, size // 10) if by_size else _look(method, size if len(sizes) > 1 else method // 10)
        places = [landmarks.place(curve, x) for x in curve.measured]
        (line,) = ax.plot(places, [x.rate for x in curve.measured], **look)
        lows, highs = ([x.interval[end] for x in curve.measured] for end in (0, 1))
        ax.vlines(places, lows, highs, color=look["color"], alpha=0.3, linewidth=1)
        legend.setdefault(curve.size if by_size else curve.name, line)
    measured = {label for curve in panel if curve.measured for label in (curve.size, curve.name)}
    entries = [(line, _shown(label) + " (no threshold)" * (label not in measured)) for label, line in legend.items()]
    if len(sizes) > 1 and not by_size:
        entries += [(Line2D([], [], color="black", linestyle=_look(0, i)["linestyle"]), x) for i, x in enumerate(sizes)]
    entries += _draw_theory(ax, panel, by_size)

    detect, block = first.task == "detect", first.model == BLOCK
    success = f"share with F1 ≥ {GOOD_F1}" if block else "share recovered exactly"
    ax.set(xlabel="λ = mean² k²/n" if block else "k/√n", ylim=(-0.03, 1.03))
    ax.set_ylabel("power at 1% false alarms" if detect else success)
    title = first.setting if len(sizes) == 1 else first.described("")
    ax.set_title(f"{_shown(names[0])}; " * by_size + harmless(title), pad=20, parse_math=False)
    bar = Line2D([], [], color=_GREY, marker="|", markersize=12, linestyle="")
    entries.append((bar, "95% interval" + ", taking\nthe threshold as fixed" * detect))
    drawn = ax.legend(
        *zip(*entries, strict=True), loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, handlelength=3
    )
    for text in drawn.get_texts():
        text.set_parse_math(False)


def _draw_theory(ax: Any, panel: list[Curve], by_size: bool) -> list[tuple[Any, str]]:
    """Draw the theory's lines, and return the legend's entry for those that move with the size."""
    for name, mark in landmarks.lines(panel[0]).items():
        ax.axvline(mark, color=_GREY, linestyle=":", linewidth=1, zorder=0)
        ax.text(mark, 1.01, name, transform=ax.get_xaxis_transform(), ha="center", va="bottom", color="0.3", fontsize=9)
    entries = []
    for i, curve in enumerate({curve.size: curve for curve in panel}.values()):
        name, place = landmarks.chance_line(curve)
        if place is not None:
            look = {"color": _look(i, 0)["color"]} if by_size else {"color": _GREY, "ls": _look(0, i)["linestyle"]}
            entries.append((ax.axvline(place, linewidth=2, alpha=0.3, zorder=0, **look), name))
    return entries[:1]


def _draw_times(ax: Any, panel: list[Curve], names: list[str]) -> None:
    """For each method and n, the median of its cells' times, in a band from the quickest cell to the slowest."""
    from matplotlib.lines import Line2D

    cut_short = False
    for index, name in enumerate(names):
        by_n = defaultdict(list)
        for curve in panel:
            for point in curve.points:
                # A method that only ever failed has no time worth drawing.
                if curve.name == name and point.errors < point.trials:
                    by_n[curve.n].append(point)
        if not by_n:
            continue
        times = [[max(x.seconds, _SHORTEST) for x in points] for points in by_n.values()]
        middle, look = [median(own) for own in times], _look(index, index // 10)
        look["color"] = "black" if len(names) == 1 else look["color"]
        ax.plot(list(by_n), middle, **look)
        ax.fill_between(list(by_n), list(map(min, times)), list(map(max, times)), color=look["color"], alpha=0.15, lw=0)
        for (n, points), seconds in zip(by_n.items(), middle, strict=True):
            if any(x.time_outs for x in points):
                ax.plot(n, seconds, "x", color=look["color"], markersize=10)
                cut_short = True
    if cut_short:
        cross = Line2D([], [], color=_GREY, marker="x", markersize=10, linestyle="")
        ax.legend([cross], ["some trials timed out"], frameon=False)
    ax.set(xscale="log", yscale="log", xlabel="n", ylabel="median seconds, and the range over cells")
    ax.set_title("Time against n", pad=20)
    ticks = _spaced(sorted({curve.n for curve in panel}))
    ax.set_xticks(ticks, [f"{n:,}" for n in ticks])
    ax.set_xticks([], minor=True)


def _spaced(values: list[int]) -> list[int]:
    """Those of some ascending values whose labels fit on a logarithmic axis, which has room for about six."""
    step, kept = (values[-1] / values[0]) ** (1 / 6), values[:1]
    for value in values[1:]:
        if value >= kept[-1] * step:
            kept.append(value)
    return kept
