"""The engines that look for a planted clique, and that judge whether a clique plainly is the planted one.

- The ladder runs the hunts of `recovery` for one assumed size after another. Each size is a rung.
- The judge ends a search before any proof, if its clique plainly is the hidden one.
- The rest is the graph without the cliques that the judge has set aside. The look searches it for a larger clique.
- A survey is a sample of the degrees of a graph that is too large to read.
"""
