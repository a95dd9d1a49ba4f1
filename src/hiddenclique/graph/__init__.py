"""The `Adjacency` class, which says what an algorithm may ask of a graph, and the ways to store one behind it."""
