"""The figures that researchers put into papers."""

import runpy

import pytest
from matplotlib.figure import Figure
from paths import ROOT

import hiddenclique as hc


def test_the_example_draws_the_figures_of_the_slides(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    drawn = runpy.run_path(str(ROOT / "examples" / "slides.py"))
    factions = [own == "Officer" for _, own in drawn["club"].nodes(data="club")]
    assert (drawn["signs"] == factions).sum() in (1, 33)
    rings = {line.get_label(): line for line in drawn["axes"]["vector 30"].lines}["planted"]
    assert rings.get_xdata().tolist() == drawn["instance"].vertices
    assert (tmp_path / "slides.png").exists()


def test_a_phase_diagram_takes_axes_and_names(tmp_path):
    rows = hc.sweep(100, [8, 16], methods=["degree", "spectral"], trials=2, workers=1)
    figure = Figure()
    left, right = figure.subplots(1, 2)
    assert hc.phase_diagram(rows, right, names={"degree": "Kučera"}) is figure
    assert not left.lines
    assert {"Kučera", "spectral"} <= {text.get_text() for text in right.get_legend().get_texts()}
    assert {"spectral, 1", "DGP, 1.65"} <= {text.get_text() for text in right.texts}
    hc.plots.save(figure, tmp_path / "figure.pdf")
    assert b"/Type3" not in (tmp_path / "figure.pdf").read_bytes()
    with pytest.raises(hc.InputError, match="1 panel"):
        hc.phase_diagram(rows, [left, right])
    with pytest.raises(hc.InputError, match="the legend has degree, spectral"):
        hc.phase_diagram(rows, names={"amp": "AMP"})
