"""Independent sets in sparse graphs: reduce the graph, and search what is left one piece at a time.

- An independent set has no edge among its vertices. It is a clique of the complement.
- A reduction is a rule that shrinks the graph, and secures a known weight, the offset, for the best set.
- A sweep tries the rules on every vertex.
- The rest is the graph that the rules leave, and a piece is one of its connected components.
- Lifting turns an independent set of the rest into one of the original graph.
"""
