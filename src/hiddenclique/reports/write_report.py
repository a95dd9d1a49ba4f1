"""`write_report`: one web page on the groups of a network, or on the blocks of a matrix."""

import os
from typing import Any

from hiddenclique.blocks.result import Blocks
from hiddenclique.groups.result import Groups
from hiddenclique.io.measurements import as_matrix
from hiddenclique.io.objects import as_graph
from hiddenclique.io.reading import Reading
from hiddenclique.reports.blocks import blocks_page
from hiddenclique.reports.groups import groups_page
from hiddenclique.reports.page import check_page_name, write_page


def write_report(graph: Any, groups: Groups | Blocks, path: str | os.PathLike[str], *, name: str | None = None) -> None:
    """Write one web page that shows the listed groups to someone who does not have the data or this library.

    The page has the verdict, a table of the groups, a search by name, and for each group a picture, its members and
    why it stands out. It uses no network. Of very many groups it shows the first, and says how many it leaves out.

    Args:
        graph: The graph that was searched. Give the `Reading` from `load`, and the page says how the file was read.
        groups: What `find_groups` returned. For what `find_blocks` returned, give its matrix in place of the graph.
        path: A name that ends in `.html`. The file appears whole or not at all.
        name: What the page calls the network, such as the name of its file.

    Raises:
        InputError: If the file cannot be written, or a member is not in the graph.
    """
    check_page_name(path)
    if isinstance(groups, Blocks):
        page = blocks_page(as_matrix(graph), groups, name)
    elif isinstance(graph, Reading):
        page = groups_page(graph.graph, groups, name, reading=graph)
    else:
        page = groups_page(as_graph(graph), groups, name)
    write_page(page, path)
