"""Listing and counting cliques, on the tasks and lanes of `solver/exact`, whose words hold here too.

- A clique is maximal if no vertex can be added to it.
- A lister is a lane of this search.
- A batch is what one lister wrote in one turn: the sizes of some cliques, and their vertices one after another.
"""
