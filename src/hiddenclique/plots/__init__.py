"""Pictures. Each function draws on the Matplotlib axes given, or on new ones, and returns them.

A found set may be a `Result`, a `Group`, or a collection of labels.
"""

from hiddenclique.plots.evolution import state_evolution
from hiddenclique.plots.heat import heat_map
from hiddenclique.plots.matrices import adjacency
from hiddenclique.plots.networks import network
from hiddenclique.plots.pages import gallery, overview, save
from hiddenclique.plots.values import scores, spectrum

__all__ = ["adjacency", "gallery", "heat_map", "network", "overview", "save", "scores", "spectrum", "state_evolution"]
