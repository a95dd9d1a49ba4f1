"""Find cliques and tightly linked groups that are hidden in graphs.

A clique is a set of vertices that are all linked to each other. `find` looks for the largest one, `find_groups` for the
unusually tight groups of a network, and `find_blocks` for raised values in a matrix.

>>> import hiddenclique as hc
>>> instance = hc.plant(2000, 30, rng=0)
>>> hc.find(instance.graph).vertices == instance.vertices
True
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from hiddenclique import plots as plots
    from hiddenclique import theory as theory
    from hiddenclique.api.blocks import find_blocks as find_blocks
    from hiddenclique.api.find import find as find
    from hiddenclique.api.find import find_independent_set as find_independent_set
    from hiddenclique.api.groups import find_groups as find_groups
    from hiddenclique.api.listing import cliques as cliques
    from hiddenclique.api.listing import count_cliques as count_cliques
    from hiddenclique.api.listing import count_maximal_cliques as count_maximal_cliques
    from hiddenclique.api.listing import maximal_cliques as maximal_cliques
    from hiddenclique.api.partition import partition as partition
    from hiddenclique.api.steps import certify as certify
    from hiddenclique.api.steps import complete as complete
    from hiddenclique.api.steps import decode as decode
    from hiddenclique.core.blocks import Block as Block
    from hiddenclique.core.blocks import Blocks as Blocks
    from hiddenclique.core.errors import FormatError as FormatError
    from hiddenclique.core.errors import InputError as InputError
    from hiddenclique.core.errors import Interrupted as Interrupted
    from hiddenclique.core.errors import MissingGlyphsWarning as MissingGlyphsWarning
    from hiddenclique.core.errors import NotApplicableError as NotApplicableError
    from hiddenclique.core.errors import TooLargeError as TooLargeError
    from hiddenclique.core.groups import Group as Group
    from hiddenclique.core.groups import Groups as Groups
    from hiddenclique.core.result import Result as Result
    from hiddenclique.formats.measurements import Matrix as Matrix
    from hiddenclique.formats.measurements import load_matrix as load_matrix
    from hiddenclique.formats.objects import as_graph as as_graph
    from hiddenclique.formats.objects import complement as complement
    from hiddenclique.formats.reading import load as load
    from hiddenclique.formats.reading import read as read
    from hiddenclique.formats.writing import write as write
    from hiddenclique.graph.base import Graph as Graph
    from hiddenclique.lab.diagram import phase_diagram as phase_diagram
    from hiddenclique.lab.reports import curves as curves
    from hiddenclique.lab.store import load_sweep as load_sweep
    from hiddenclique.lab.sweeping import replay as replay
    from hiddenclique.lab.sweeping import sweep as sweep
    from hiddenclique.models.adversaries import plant_camouflaged as plant_camouflaged
    from hiddenclique.models.adversaries import plant_semirandom as plant_semirandom
    from hiddenclique.models.blocks import BlockInstance as BlockInstance
    from hiddenclique.models.blocks import plant_block as plant_block
    from hiddenclique.models.chung_lu import chung_lu as chung_lu
    from hiddenclique.models.communities import communities as communities
    from hiddenclique.models.partitions import PartitionInstance as PartitionInstance
    from hiddenclique.models.partitions import plant_partition as plant_partition
    from hiddenclique.models.planted import Instance as Instance
    from hiddenclique.models.planted import plant as plant
    from hiddenclique.models.planted import plant_into as plant_into
    from hiddenclique.reports.export import export_groups as export_groups
    from hiddenclique.reports.groups import write_report as write_report

__version__ = "0.2.0"

# Each name is imported on first use, so that `--help` does not wait for NumPy and Numba.
_MODULES = {
    "api.blocks": ["find_blocks"],
    "api.find": ["find", "find_independent_set"],
    "api.listing": ["cliques", "count_cliques", "count_maximal_cliques", "maximal_cliques"],
    "api.groups": ["find_groups"],
    "api.partition": ["partition"],
    "api.steps": ["certify", "complete", "decode"],
    "core.blocks": ["Block", "Blocks"],
    "core.errors": [
        "FormatError",
        "InputError",
        "Interrupted",
        "MissingGlyphsWarning",
        "NotApplicableError",
        "TooLargeError",
    ],
    "core.groups": ["Group", "Groups"],
    "core.result": ["Result"],
    "formats.measurements": ["Matrix", "load_matrix"],
    "formats.reading": ["load", "read"],
    "formats.writing": ["write"],
    "graph.base": ["Graph"],
    "formats.objects": ["as_graph", "complement"],
    "lab.diagram": ["phase_diagram"],
    "lab.reports": ["curves"],
    "lab.store": ["load_sweep"],
    "lab.sweeping": ["replay", "sweep"],
    "models.adversaries": ["plant_camouflaged", "plant_semirandom"],
    "models.blocks": ["BlockInstance", "plant_block"],
    "models.chung_lu": ["chung_lu"],
    "models.communities": ["communities"],
    "models.partitions": ["PartitionInstance", "plant_partition"],
    "models.planted": ["Instance", "plant", "plant_into"],
    "reports.export": ["export_groups"],
    "reports.groups": ["write_report"],
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names}
_SUBPACKAGES = ["plots", "theory"]
__all__ = sorted([*_HOMES, *_SUBPACKAGES])


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
