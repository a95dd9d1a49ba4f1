"""A caller's wish for a certificate, which gets either the file or a warning that says why there is none."""

import os
import warnings
from collections.abc import Hashable, Sequence

from hiddenclique.core.arrays import Vertices
from hiddenclique.core.budget import limits
from hiddenclique.core.errors import InputError, SaveError, TooLargeError
from hiddenclique.core.files import check_files
from hiddenclique.solver.certificates import writer
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.result import Result


class CertificateRequest:
    """The certificate that is wanted at a path, for a problem whose vertices have these labels."""

    def __init__(self, path: str | os.PathLike[str], problem: Problem, labels: Sequence[Hashable]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"certificate must be the path of a file, not {path!r}")
        check_files([], {"certificate": path})
        self._path = path
        self._problem = problem
        self._labels = labels
        #: Why there will be no certificate, once that is known.
        self._obstacle = ""
        if problem.graph.m > writer.MOST_EDGES:
            self._give_up(writer.TOO_LARGE)
        elif len(set(map(str, labels))) < len(labels):
            raise InputError("a certificate names the vertices as text, and two of these labels are written alike")

    def _give_up(self, obstacle: str) -> None:
        if not self._obstacle:
            self._obstacle = obstacle
            warnings.warn(f"no certificate will be written, because {obstacle}", stacklevel=1)

    def watch(self, nodes: int) -> None:
        """Learn how many nodes the proof has had so far."""
        if nodes > writer.MOST_NODES:
            self._give_up(writer.TOO_LARGE)

    def fulfil(self, result: Result, best: Vertices) -> Result:
        """Write the certificate for a result, whose trace then says if there is one. This has no time limit."""
        if not result.optimal:
            self._give_up("the search ended without a proof")
        with limits(None, 1) as budget:
            try:
                with budget.active():
                    if not self._obstacle:
                        problem = self._problem
                        writer.write_certificate(self._path, problem.graph, self._labels, problem.weights, best)
            except TooLargeError as error:
                self._give_up(str(error))
            except InputError as error:
                raise SaveError(str(error), result) from error
            result.trace["certificate"] = not self._obstacle and budget.stopped == "done"
            return budget.hand_back(result)
