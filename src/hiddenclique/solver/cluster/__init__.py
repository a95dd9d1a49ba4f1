"""One search on many machines.

- A worker is a thread or a process of an executor, on any machine.
- A piece is a part of an engine's work that can be done elsewhere. It is on loan until its answer is back.
- A job is a piece as it is sent, with the clique to beat and the time that is left.
- A parcel is the problem as it is sent. Each worker gets it once, and later jobs name it by a token.
"""
