"""The course of message passing, beside the theory's prediction of it."""

from typing import Any

import numpy as np

from hiddenclique.core.arrays import Array, Vertices
from hiddenclique.core.errors import InputError
from hiddenclique.io.objects import as_graph
from hiddenclique.plots.common import FOUND, axes_or_new, graph_and_set, legend_below
from hiddenclique.theory import thresholds

#: Above its threshold the prediction grows without bound, so the axis ends at this multiple of the measured lead.
_HEADROOM = 1.5
#: A prediction is cut to this multiple of the axis, which Matplotlib can draw and which still leaves by the top.
_FAR_BEYOND = 100
#: The standard errors on each side of a 95% interval.
_Z_95 = 1.96


def has_trace(result: Any) -> bool:
    """Whether a result holds the record that `state_evolution` draws."""
    return bool(getattr(result, "trace", {}).get("fields"))


def state_evolution(graph: Any, result: Any, hidden: Any = None, ax: Any = None) -> Any:
    """Draw the lead of the hidden vertices after each iteration of `amp`, beside the lead that the theory predicts.

    The lead is the distance from the other vertices' mean score to the hidden ones', in standard deviations of the
    others' scores. Each bar is its 95% interval as a mean over the set's vertices. The prediction, called state
    evolution, is the limit for large graphs of the plain form of the method, `cap=1, damping=0`. The record ends when
    cleaning finds the set, unless `amp` was given `full_trace=True`.

    Args:
        graph: The graph that was searched.
        result: What `find(graph, k, method="amp")` returned.
        hidden: The planted vertices, or the `Instance` that has them. If None, the found set stands in for them. That
            is the same if the search succeeded, and otherwise overstates the lead, since the scores chose the set.
        ax: The axes to draw on.
    """
    if not has_trace(result):
        raise InputError('the result has no record of message passing: use find(graph, k, method="amp") without guess')
    trace = result.trace
    graph = as_graph(graph)
    if len(trace["fields"][0]) != graph.n:
        raise InputError(f"the result is for a graph of {len(trace['fields'][0]):,} vertices, and this has {graph.n:,}")
    _, members = graph_and_set(graph, result if hidden is None else hidden)
    if not 0 < len(members) < graph.n:
        raise InputError("a lead needs some vertices inside the set and some outside it")

    # Before the first iteration there is no lead.
    leads, errors = np.transpose([(0.0, 0.0)] + [_lead(fields, members) for fields in trace["fields"]])
    predicted = [0.0, *thresholds.state_evolution(graph.n, trace["k"], trace["p"], trace["q"], len(leads) - 1)]
    ax = axes_or_new(ax)
    _draw_leads(ax, leads, errors, predicted, "found" if hidden is None else "hidden")
    return ax


def _lead(fields: Array, members: Vertices) -> tuple[float, float]:
    """The members' lead, and its standard error."""
    others = np.delete(fields, members).astype(np.float64)
    deviation = others.std()
    if not deviation:
        return 0.0, 0.0
    leads = (fields[members] - others.mean()) / deviation
    return float(leads.mean()), float(leads.std() / np.sqrt(len(leads)))


def _draw_leads(ax: Any, leads: Array, errors: Array, predicted: list[float], which_set: str) -> None:
    top = max(1.0, _HEADROOM * leads.max(), _HEADROOM * predicted[1])
    ax.plot(np.minimum(predicted, _FAR_BEYOND * top), "--", color="black", label="predicted by state evolution")
    ax.plot(leads, "o-", color=FOUND, markersize=4, label=f"measured on the {which_set} set")
    ax.vlines(range(len(leads)), leads - _Z_95 * errors, leads + _Z_95 * errors, color=FOUND, alpha=0.4, linewidth=1)
    ax.set(title="Message passing", xlabel="iteration", ylabel="lead, in standard deviations")
    ax.set_ylim(leads.min() - 0.03 * top, top)
    ax.xaxis.get_major_locator().set_params(integer=True)
    legend_below(ax, columns=2)
    ax.spines[["top", "right"]].set_visible(False)
