"""One search on many machines: the engines lend pieces of their work to the workers of an executor.

A piece stays its engine's own until its answer is back. So a lost worker costs time, but cannot leave a gap in a proof.
"""

import time
import warnings
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice

from hiddenclique.core.errors import InputError
from hiddenclique.core.run import Run
from hiddenclique.search import jobs
from hiddenclique.search.engine import Answer, Engine, Piece, Share, is_over, take_turns
from hiddenclique.search.jobs import Job, Missing
from hiddenclique.search.problem import Problem

#: The search does this much work, in nanoseconds, before it troubles the workers.
_WARM_UP = 2e8
#: The work that is done here between two looks at the workers.
_SLICE = 3e7
#: A piece has the work of this share of the time so far, within these limits. Long pieces hide the cost of sending
#: them, and short ones spread a better clique sooner.
_PIECE_SHARE, _SHORTEST, _LONGEST = 1 / 10, 1e8, 2e9
#: Among many workers a piece has this much work for each, so that they ask for about 50 pieces a second in all.
_FOR_EACH_WORKER = 2e7
#: A piece that has been lost so often is done here. It counts as lost if it has no answer after so many seconds,
#: and so many more for each nanosecond of its work.
_ATTEMPTS, _OVERDUE, _SLOWEST = 3, 120.0, 2e-8


@dataclass
class _Loan:
    engine: Engine
    piece: Piece
    sent: float = 0.0
    losses: int = 0


class Cluster:
    """The workers of an executor, whose number is not known and may change."""

    def __init__(self, executor: Executor) -> None:
        self.executor = executor

    def take_turns(self, shares: list[Share], problem: Problem, run: Run) -> None:
        """Do what `engine.take_turns` does, with the workers."""
        if _works_alone(shares, problem, run, _WARM_UP):
            with closing(_Lender(self.executor, shares, problem, run)) as lender:
                lender.search()


def _works_alone(shares: list[Share], problem: Problem, run: Run, work: float) -> bool:
    """Search here for some work. Returns whether there is more to do."""
    take_turns(shares, problem, run, until=min(share.due for share in shares) + work)
    return not is_over(shares, problem, run)


@contextmanager
def _reaching_workers() -> Iterator[None]:
    try:
        yield
    except (RuntimeError, ImportError, OSError, AttributeError) as error:
        raise InputError(f"the workers cannot run hiddenclique: {error!r}") from error


class _Lender:
    """Keeps the workers supplied with pieces of one problem."""

    def __init__(self, executor: Executor, shares: list[Share], problem: Problem, run: Run) -> None:
        self._executor, self._shares, self._problem, self._run = executor, shares, problem, run
        self._token, self._parcel = jobs.register(problem), jobs.parcel_of(problem)
        self._loans: dict[Future[Answer | Missing], _Loan] = {}
        #: How many pieces to keep out. It settles a little above the number of workers.
        self._width = 2
        #: The workers that lack the graph. For each, a piece that carries it is on its way.
        self._supplied: dict[str, _Loan] = {}
        self._broken = False

    def close(self) -> None:
        """Withdraw the pieces that have not begun."""
        for future in self._loans:
            future.cancel()
        jobs.forget(self._token)

    def search(self) -> None:
        """Lend, and do here what cannot be lent, until the search is over."""
        shares, problem, run = self._shares, self._problem, self._run
        self._greet()
        while not is_over(shares, problem, run):
            run.check()
            here = self._lend()
            if here:
                here.step(run.incumbent, _SLICE)
            for future in wait(self._loans, 0 if here else 0.05, FIRST_COMPLETED).done:
                self._collect(future)
            for future, oldest in list(islice(self._loans.items(), 1)):
                if time.monotonic() - oldest.sent > _OVERDUE + _SLOWEST * oldest.piece.work:
                    future.cancel()
                    self._lost(self._recall(future))
            if problem.checkpoint:
                problem.checkpoint.save_if_due()

    def _greet(self) -> None:
        """Go on searching here until some worker has shown that it can work, or the search is over."""
        with _reaching_workers():
            greeting = self._executor.submit(jobs.release)
        try:
            while not greeting.done() and _works_alone(self._shares, self._problem, self._run, _SLICE):
                pass
        finally:
            greeting.cancel()
        if greeting.done() and not greeting.cancelled():
            with _reaching_workers():
                release = greeting.result()
            jobs.check_release(release, jobs.release())

    def _lend(self) -> Engine | None:
        """Fill the free places from the engines that are due. Returns any that is due and can only work here."""
        run, work = self._run, min(_LONGEST, max(_SHORTEST, _PIECE_SHARE * 1e9 * self._run.seconds))
        work = max(work, _FOR_EACH_WORKER * self._width)
        while True:
            here = None
            for share in sorted(self._shares, key=lambda share: share.due):
                if share.engine.can_lend(run.incumbent):
                    break
                here = here or share.engine
            else:
                return here
            free = self._width - len(self._loans)
            if free < 1 or (piece := share.engine.lend(run.incumbent, work, free)) is None:
                return here
            run.budget.stage = share.engine.stage
            share.engine.spent += piece.work
            self._send(_Loan(share.engine, piece))
            if self._broken:
                return here

    def _send(self, loan: _Loan, with_graph: bool = False) -> None:
        budget, loan.sent = self._run.budget, time.monotonic()
        job = Job(self._token, loan.piece, self._run.incumbent.best, budget.time_limit - budget.seconds)
        if not self._broken and loan.losses < _ATTEMPTS:
            try:
                with warnings.catch_warnings():
                    # dask advises against large arguments, but this one goes to each worker only once.
                    warnings.filterwarnings("ignore", "Sending large graph")
                    self._loans[self._executor.submit(jobs.work, job, self._parcel if with_graph else None)] = loan
                self._run.count("graphs sent", with_graph)
                return
            except (RuntimeError, OSError) as error:
                self._broken = True
                warnings.warn(f"the search goes on without its workers, which failed: {error!r}", stacklevel=1)
        self._receive(loan, jobs.answer(job, self._problem, budget.threads))

    def _recall(self, future: Future[Answer | Missing]) -> _Loan:
        loan = self._loans.pop(future)
        self._supplied = {worker: own for worker, own in self._supplied.items() if own is not loan}
        return loan

    def _collect(self, future: Future[Answer | Missing]) -> None:
        loan = self._recall(future)
        if not future.cancelled() and isinstance(error := future.exception(), InputError):
            raise error
        if future.cancelled() or future.exception():
            self._lost(loan)
        elif isinstance(answer := future.result(), Missing):
            self._send(loan, with_graph=self._supplied.setdefault(answer.worker, loan) is loan)
        else:
            # A short wait shows that there was a free worker, and a long one that there was none.
            waited = time.monotonic() - loan.sent - answer.seconds
            self._width += (waited < 0.2 * answer.seconds + 0.03) - (waited > answer.seconds + 0.1 and self._width > 2)
            self._run.count("pieces")
            self._receive(loan, answer)

    def _lost(self, loan: _Loan) -> None:
        self._run.count("pieces lost")
        loan.losses += 1
        self._send(loan)

    def _receive(self, loan: _Loan, answer: Answer) -> None:
        for name, amount in answer.counts.items():
            self._run.count(name, amount)
        loan.engine.spent += answer.work - loan.piece.work
        loan.engine.receive(loan.piece, answer, self._run.incumbent)
