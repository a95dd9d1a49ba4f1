import warnings
from itertools import combinations

import pytest
from made_groups import group_of, groups_of, network_with
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import hiddenclique as hc


@pytest.mark.parametrize(
    ("n", "k", "p"), [(0, 0, 0.5), (1, 1, 0.5), (40, 40, 0.5), (150, 15, 0.5), (4000, 150, 0.5), (3000, 12, 0.002)]
)
def test_pictures(tmp_path, n, k, p):
    instance = hc.plant(n, k, p, rng=0)
    hc.plots.save(hc.plots.overview(instance.graph, instance), tmp_path / "p.png")
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    left, right = hc.plots.adjacency(instance.graph, instance, Figure().subplots(1, 2))
    if k > 1:
        corner = right.collections[0].get_array()[:2, :2]
        assert corner[0, 1] == corner[1, 0] == 1
        assert left.collections[0].get_array().mean() == pytest.approx(instance.graph.density, rel=0.05)


def long_names(count):
    return [f"Wolfgang Åmadeus Gyppy Maximilian of Württemberg {i}" for i in range(count)]


def assert_legible(figure, labels):
    """The figure has so many labels, which lie inside it and meet neither each other nor a title."""
    FigureCanvasAgg(figure).draw()
    boxes = [text.get_window_extent() for ax in figure.axes for text in ax.texts]
    assert len(boxes) == labels
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    boxes += [ax.title.get_window_extent() for ax in figure.axes]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(("k", "inches"), [(3, 8), (33, 8), (80, 8), (80, 4)])
def test_labels_do_not_overprint(k, inches):
    names = long_names(k)
    ax = hc.plots.network(network_with(names), names, Figure(figsize=(inches, inches)).subplots())
    assert_legible(ax.figure, k + min(k, 30))
    assert len({text.get_text() for text in ax.texts}) == len(ax.texts)


def test_a_gallery_draws_the_first_groups():
    names = long_names(100)
    cliques = names[:80], names[80:90], names[90:]
    figure = hc.plots.gallery(network_with(*cliques), groups_of(*map(group_of, cliques)), top=2)
    assert [ax.get_title()[:7] for ax in figure.axes] == ["Group 1", "Group 2"]
    assert_legible(figure, 80 + 20 + 10 + 10)
    assert min(text.get_fontsize() for text in figure.axes[0].texts[:80]) > 4


def test_a_two_sided_group_has_a_column_for_each_side():
    users, items = [f"user {i}" for i in range(50)], ["x", "y", "z"]
    graph = hc.as_graph([(user, item) for user in users for item in items], two_sided=True)
    ax = hc.plots.network(graph, users + items, Figure().subplots())
    assert_legible(ax.figure, 43)
    assert [text.get_text() for text in ax.texts if text.get_position()[0] > 0] == items
    assert len({text.get_position()[0] for text in ax.texts}) == 2


@pytest.mark.parametrize("format", ["png", "svg", "pdf"])
def test_missing_glyphs_give_one_warning(tmp_path, format):
    def warned(names):
        figure = hc.plots.network(network_with(names), names, Figure().subplots()).figure
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            hc.plots.save(figure, tmp_path / f"p.{format}")
        return [warning for warning in caught if issubclass(warning.category, UserWarning)]

    (warning,) = warned(["東京", "京", "Zoë"])
    assert warning.category is hc.MissingGlyphsWarning
    assert "no glyph for 京 東," in str(warning.message)
    assert warned(["Zoë", "Борис"]) == []
