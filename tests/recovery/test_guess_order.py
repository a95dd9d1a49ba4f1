"""The order of guesses that cliques and blocks share."""

import numpy as np
import pytest

from hiddenclique.recovery.guess_order import Band, GuessOrder, Level, choose_children

CHILD = Level(hidden=3, size=10, iterations=4, finishes=True, children=0, chance=0.5, work=1.0)
PLAN = [CHILD._replace(children=2, work=3.0), CHILD]


def test_each_band_visits_the_roots_from_the_likeliest_down_and_the_bands_cover_all_children():
    beliefs = np.array([0.1, 0.0, 0.4, 0.2, 0.01])
    order = GuessOrder(beliefs, PLAN, PLAN, lambda count: np.full(count, 0.3))
    visits = []
    while taken := order.take(lambda band: 1):
        band, (root,) = taken
        visits.append((band.first, band.levels[0].children, root))
    for ranks in (0, 2), (2, 4), (6, 12):
        assert [visit[2] for visit in visits if visit[:2] == ranks] == [2, 3, 0, 4]
    assert len(visits) == 12
    # More children of the likeliest root come before the first visit to an unlikely one.
    assert visits.index((2, 4, 2)) < visits.index((0, 2, 4))


def test_below_the_roots_a_likelier_guess_gets_more_children():
    beliefs = np.array([[0.2, 0.5, 0.4, 0.0], [0.9, 0.1, 0.0, 0.0]])
    children = choose_children(Band(PLAN, 0), np.array([0.5, 0.1]), beliefs, None)
    assert children.parents.tolist() == [0, 0, 0, 1]
    assert children.places.tolist() == [1, 2, 0, 0]
    assert children.chances == pytest.approx([0.25, 0.2, 0.1, 0.09])


@pytest.mark.parametrize(("belief_as_root", "places"), [(0.1, [0, 1]), (0.4, [1])])
def test_a_pair_is_left_to_its_likelier_root(belief_as_root, places):
    as_roots = np.array([[belief_as_root, 0.1, 0.1]])
    children = choose_children(Band(PLAN, 0), np.array([0.3]), np.array([[0.8, 0.2, 0.1]]), as_roots)
    assert children.places.tolist() == places
