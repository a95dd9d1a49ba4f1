"""The run that `find` gives to a method. It alone knows the checkpoint and the cluster."""

from collections.abc import Callable
from dataclasses import dataclass

from hiddenclique.core.run import Run
from hiddenclique.solver.cluster.cluster import Cluster
from hiddenclique.solver.exact.checkpoint import Checkpoint
from hiddenclique.solver.exact.proof import Proof
from hiddenclique.solver.problem import Problem
from hiddenclique.solver.scheduling import Schedule, Share


@dataclass
class EngineRun(Run):
    """A run that can set engines to work. A method that uses no engine takes it as a plain `Run`."""

    #: Where a proof finds what an earlier run left of it, and saves what it leaves.
    checkpoint: Checkpoint | None = None
    #: The workers on which the engines may run.
    cluster: Cluster | None = None
    #: Is told the nodes of the proof after each turn.
    on_nodes: Callable[[int], None] | None = None

    def new_proof(self, problem: Problem) -> Proof:
        """The engine that proves a problem. With a checkpoint, it goes on where the file left it."""
        if self.checkpoint is None:
            return Proof(problem)
        return Proof(problem, self.checkpoint.resume(problem))

    def schedule(self, shares: list[Share], problem: Problem) -> Schedule:
        """The turns of some engines on this machine, between which the progress is saved."""

        def after_turn() -> None:
            if self.checkpoint is not None:
                self.checkpoint.save_if_due()
            if self.on_nodes is not None:
                self.on_nodes(sum(share.engine.counts.get("nodes", 0) for share in shares))

        return Schedule(shares, problem, self, after_turn)

    def take_turns(self, shares: list[Share], problem: Problem) -> None:
        """Run some engines until the problem is settled or one has finished, on the workers as long as those serve."""
        schedule = self.schedule(shares, problem)
        if self.cluster is not None:
            self.cluster.take_turns(schedule)
        schedule.take_turns()
