"""Files that hand a result to someone else: a web page, and a graph for other programs."""
