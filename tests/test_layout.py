"""The rules of the source's layout that the import linter cannot state."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

from paths import ROOT

from hiddenclique.native.numba_internals import kernel_sources

PACKAGE = ROOT / "src" / "hiddenclique"


def _name(path):
    inside = path.parts[len(path.parts) - path.parts[::-1].index("hiddenclique") - 1 : -1]
    return ".".join([*inside, path.stem]).removesuffix(".__init__")


TREES = {_name(path): ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}
COMPILED = {_name(path) for path in kernel_sources()}


def _imports(module):
    """The package's modules that a module imports, also inside functions and for types alone."""
    found = set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.ImportFrom):
            for alias in node.names:
                submodule = f"{node.module}.{alias.name}"
                found.add(submodule if submodule in TREES else node.module)
        elif isinstance(node, ast.Import):
            found.update(alias.name for alias in node.names)
    return found & TREES.keys()


def test_no_files_import_each_other():
    order = TopologicalSorter({module: _imports(module) for module in TREES}).static_order()
    assert set(order) == TREES.keys()


def test_no_two_classes_have_one_name():
    classes = (node for tree in TREES.values() for node in tree.body if isinstance(node, ast.ClassDef))
    names = Counter(node.name.lstrip("_") for node in classes)
    assert [name for name, count in names.items() if count > 1] == []


def test_the_cache_sees_all_that_is_compiled():
    """Compiled code is only in the files that the cache hashes, and takes no constant from any other."""
    for module, tree in TREES.items():
        functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        decorators = {ast.unparse(decorator) for function in functions for decorator in function.decorator_list}
        assert module in COMPILED or not decorators & {"kernel", "routine", "inline"}, module
        if module.endswith("_kernel"):
            assert _imports(module) <= COMPILED | {"hiddenclique.core.arrays"}, module
