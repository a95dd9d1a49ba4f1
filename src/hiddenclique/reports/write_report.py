"""`write_report`: one web page on the groups of a network, or on the blocks of a matrix."""

import os
from typing import Any

from hiddenclique.blocks.result import Blocks
from hiddenclique.core.errors import InputError
from hiddenclique.groups.result import Groups
from hiddenclique.io.measurements import as_matrix
from hiddenclique.io.reading import Reading
from hiddenclique.io.vertex_facts import as_facts
from hiddenclique.reports.blocks import blocks_page
from hiddenclique.reports.groups import groups_page
from hiddenclique.reports.html import check_page_name, write_page
from hiddenclique.reports.searched import graph_of


def write_report(
    graph: Any, groups: Groups | Blocks, path: str | os.PathLike[str], *, name: str | None = None, about: Any = None
) -> None:
    """Write one web page that shows the listed groups to someone who does not have the data or this library.

    The page says who is in each group, why it stands out and when it acted, and has the rows behind it. It uses no
    network. Of very many groups it shows the first, and says how many it leaves out.

    Args:
        graph: The graph that was searched. Give the `Reading` from `load`, and the page says how the file was read.
        groups: What `find_groups` returned. For what `find_blocks` returned, give its matrix in place of the graph.
        path: A name that ends in `.html`. The file appears whole or not at all.
        name: What the page calls the network, such as the name of its file.
        about: A table of facts with a row for each vertex, as a path or a data frame. Its columns stand beside the
            members, and each group says what its members have in common.

    Raises:
        InputError: If the file cannot be written, or a member is not in the graph.
    """
    check_page_name(path)
    if isinstance(groups, Blocks):
        if about is not None:
            raise InputError("about holds facts on the vertices of a graph, and blocks have none")
        page = blocks_page(as_matrix(graph), groups, name)
    else:
        reading = graph if isinstance(graph, Reading) else None
        graph = graph_of(graph)
        page = groups_page(graph, groups, name, reading, None if about is None else as_facts(about, graph))
    write_page(page, path)
