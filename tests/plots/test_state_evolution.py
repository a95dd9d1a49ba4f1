"""The picture of message passing's trace beside what state evolution predicts."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import hiddenclique as hc


def test_on_average_the_trace_of_amp_follows_state_evolution():
    leads = []
    for seed in range(8):
        instance = hc.plant(10_000, 70, rng=seed)
        result = hc.find(instance.graph, 70, method="amp", cap=1, damping=0, iterations=3, full_trace=True)
        predicted, measured = hc.plots.state_evolution(instance.graph, result, instance, Figure().add_subplot()).lines
        leads.append(measured.get_ydata())
    assert list(predicted.get_ydata()) == [0, *hc.theory.state_evolution(10_000, 70, iterations=3)]
    assert np.mean(leads, axis=0) == pytest.approx(predicted.get_ydata(), abs=0.15)


def test_the_trace_ends_with_the_search_unless_it_is_full_and_is_drawn_only_for_its_own_graph():
    graph = hc.plant(1000, 50, rng=0).graph
    early, result = (hc.find(graph, 50, method="amp", iterations=10, full_trace=full) for full in (False, True))
    assert early.vertices == result.vertices
    assert len(early.trace["fields"]) == early.trace["iterations"] < 10
    assert len(result.trace["fields"]) == result.trace["iterations"] == 10
    small = hc.plant(200, 30, rng=0).graph
    overview = hc.plots.overview(small, hc.find(small, 30, method="amp"))
    assert "Message passing" in [ax.get_title() for ax in overview.axes]
    for graph, found, cause in (small, result, "1,000 vertices"), (small, hc.find(small, 30), "no record"):
        with pytest.raises(hc.InputError, match=cause):
            hc.plots.state_evolution(graph, found)
