"""Independent sets in sparse graphs: reduce the graph, and search what is left one piece at a time."""
