"""Draws the figures of Montanari, "The hidden clique problem and graphical models" (2013), into slides.png."""

import networkx as nx
import numpy as np
from matplotlib.figure import Figure

import hiddenclique as hc

figure = Figure(figsize=(13, 8), layout="constrained")
axes = figure.subplot_mosaic([["club", "spectrum 100", "vector 100"], ["toy", "spectrum 30", "vector 30"]])

# The signs of the leading eigenvector of the modularity matrix split the karate club, as Newman showed in
# "Modularity and community structure in networks" (2006). Squares and circles are the factions that really formed.
club = nx.karate_club_graph()
signs = np.linalg.eigh(nx.modularity_matrix(club))[1][:, -1] > 0
places = nx.kamada_kawai_layout(club, weight=None)
nx.draw_networkx_edges(club, places, ax=axes["club"], edge_color="0.75")
for faction, shape in ("Mr. Hi", "s"), ("Officer", "o"):
    members = [v for v, own in club.nodes(data="club") if own == faction]
    colours = np.where(signs[members], "#d1410c", "#8fa3b8")
    nx.draw_networkx_nodes(club, places, members, node_shape=shape, node_color=colours, node_size=90, ax=axes["club"])
axes["club"].set_title("The karate club, split by an eigenvector")
axes["club"].set_axis_off()

# The toy example has 15 fully linked vertices among 150. They stand out only when they are put first.
toy = hc.plant(150, 15, rng=0)
given, found_first = axes["toy"].inset_axes((0, 0, 0.46, 1)), axes["toy"].inset_axes((0.54, 0, 0.46, 1))
hc.plots.adjacency(toy.graph, hc.find(toy.graph), (given, found_first))
axes["toy"].set_axis_off()

# Above k = √n an eigenvalue leaves the semicircle, and its eigenvector shows the clique. Below, neither happens.
for k in 100, 30:
    instance = hc.plant(2000, k, rng=0)
    result = hc.find(instance.graph, k, method="naive-spectral")
    hc.plots.spectrum(instance.graph, axes[f"spectrum {k}"]).set_title(f"Spectrum: n = 2000, k = {k}")
    hc.plots.scores(instance.graph, result, axes[f"vector {k}"], planted=instance.vertices)
    axes[f"vector {k}"].set_title(f"Top eigenvector: n = 2000, k = {k}")

hc.plots.save(figure, "slides.png")
