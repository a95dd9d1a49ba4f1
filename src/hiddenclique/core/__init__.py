"""What every other folder shares: errors, checks of arguments, output files, and the state and limits of a search.

- A *budget* is what a search may spend: its time, its threads and its random numbers.
- The *incumbent* is the best set found so far, together with the best bound proved so far.
- A *run* is one search in progress: a budget and an incumbent.
- A *stream* is the random numbers that one seed gives for one purpose.
- *Room* is memory that the process may still take.
"""
