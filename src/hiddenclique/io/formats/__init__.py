"""A file for each format of graphs that is no plain table. Each has a `read`, and some have a `write`.

Several share these: `declarations` collects nodes and edges that go by ids, `xml_handler` feeds it from XML, `numbered`
reads columns of vertex numbers, and `edge_lines` writes a line for each edge. A writer yields its bytes in *pieces*.
"""
