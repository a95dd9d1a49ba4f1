"""The run that `find` gives to a method. It alone knows the checkpoint and the cluster."""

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

    def new_proof(self, problem: Problem) -> Proof:
        """The engine that proves a problem. With a checkpoint, it goes on where the file left it."""
        if self.checkpoint is None:
            return Proof(problem)
        return Proof(problem, self.checkpoint.resume(problem))

    def schedule(self, shares: list[Share], problem: Problem) -> Schedule:
        """The turns of some engines on this machine, between which the progress is saved."""
        if self.checkpoint is None:
            return Schedule(shares, problem, self)
        return Schedule(shares, problem, self, after_turn=self.checkpoint.save_if_due)

    def take_turns(self, shares: list[Share], problem: Problem) -> None:
        """Run some engines until the problem is settled or one has finished, on the workers as long as those serve."""
        schedule = self.schedule(shares, problem)
        if self.cluster is not None:
            self.cluster.take_turns(schedule)
        schedule.take_turns()
