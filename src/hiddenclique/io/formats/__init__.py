"""A file for each format of graphs, with what several of them share."""
