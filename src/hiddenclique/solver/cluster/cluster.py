"""One search on many machines: the engines lend pieces of their work to the workers of an executor.

A piece stays its engine's own until its answer is back. So a lost worker costs time, but cannot leave a gap in a proof.
If the executor fails or falls silent, the search takes its pieces back and goes on alone.
"""

import time
import warnings
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Any

from hiddenclique.core.run import Run
from hiddenclique.solver.cluster import worker as jobs
from hiddenclique.solver.cluster.dask_client import NEEDS, error_of, withdraw
from hiddenclique.solver.cluster.worker import Job, Missing
from hiddenclique.solver.engine import Answer, Engine, Piece, Share, is_over, take_turns
from hiddenclique.solver.problem import Problem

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
#: The workers have fallen silent if none has replied for so many seconds, and so many more for each nanosecond of a
#: piece's work. This is shorter than the wait for one piece, because meanwhile the whole search stands still.
_SILENCE, _SLOW = 5.0, 4e-9


class _Failed(Exception):
    """The executor takes no more work. The argument is its own error."""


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
        self._failed = False

    def take_turns(self, shares: list[Share], problem: Problem, run: Run) -> None:
        """Do what `engine.take_turns` does, with the workers. If they fail, return with no piece still lent."""
        if self._failed or not _works_alone(shares, problem, run, _WARM_UP):
            return
        with closing(_Lender(self.executor, shares, problem, run)) as lender:
            try:
                lender.search()
            except _Failed as failure:
                self._failed = True
                cause = repr(failure.args[0])
                warnings.warn(f"the search goes on without its workers, which failed: {cause}. {NEEDS}", stacklevel=1)
                lender.take_back()


def _works_alone(shares: list[Share], problem: Problem, run: Run, work: float) -> bool:
    """Search here for some work. Returns whether there is more to do."""
    take_turns(shares, problem, run, until=min(share.due for share in shares) + work)
    return not is_over(shares, problem, run)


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
        #: The pieces that the executor would not take.
        self._unsent: list[_Loan] = []
        self._has_warned = False

    def close(self) -> None:
        """Withdraw the pieces that have not begun."""
        for future in self._loans:
            withdraw(future)
        jobs.forget(self._token)

    def search(self) -> None:
        """Search with the workers while they reply, and alone while they do not, until the search is over."""
        patience = _SILENCE
        while self._greet() and self._lend_until_silence(patience):
            self._warn("the workers do not answer, so the search goes on alone until they do")
            self.take_back()
            # They may only have been slow, as when a large graph is on its way.
            patience *= 2

    def take_back(self) -> None:
        """Do here every piece that is still lent."""
        for future in list(self._loans):
            withdraw(future)
            self._unsent.append(self._recall(future))
        while self._unsent and not is_over(self._shares, self._problem, self._run):
            self._run.check()
            self._do_here(self._unsent.pop())
            if self._problem.checkpoint:
                self._problem.checkpoint.save_if_due()

    def _greet(self) -> bool:
        """Go on searching here until some worker has shown that it can work. Returns whether there is more to do."""
        greeting = self._submit(jobs.release)
        try:
            while not greeting.done():
                if not _works_alone(self._shares, self._problem, self._run, _SLICE):
                    return False
        finally:
            withdraw(greeting)
        if error := error_of(greeting):
            raise _Failed(error)
        jobs.check_release(greeting.result(), jobs.release())
        return True

    def _lend_until_silence(self, patience: float) -> bool:
        """Lend, and do here what cannot be lent. Returns whether there is more to do."""
        shares, problem, run = self._shares, self._problem, self._run
        heard = time.monotonic()
        while not is_over(shares, problem, run):
            run.check()
            if not self._loans:
                heard = time.monotonic()
            here = self._lend()
            if here:
                # Once it can lend again it must stop, or it could wait for ever for work that is all lent.
                here.step(run.incumbent, _SLICE, enough=here.can_lend)
            wait(self._loans, 0 if here else 0.05, FIRST_COMPLETED)
            # `wait` leaves out the futures that an executor cancelled as it shut down.
            for future in [future for future in self._loans if future.done()]:
                self._collect(future)
                heard = time.monotonic()
            for future, oldest in list(islice(self._loans.items(), 1)):
                if time.monotonic() - heard > patience + _SLOW * oldest.piece.work:
                    return True
                if time.monotonic() - oldest.sent > _OVERDUE + _SLOWEST * oldest.piece.work:
                    withdraw(future)
                    self._lost(self._recall(future), TimeoutError("no answer came"))
            if problem.checkpoint:
                problem.checkpoint.save_if_due()
        return False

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

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Future[Any]:
        with warnings.catch_warnings():
            # dask advises against large arguments, but the graph goes to each worker only once.
            warnings.filterwarnings("ignore", "Sending large graph")
            try:
                return self._executor.submit(function, *arguments)
            except Exception as error:
                # Executors have no common class for their errors.
                raise _Failed(error) from error

    def _job(self, loan: _Loan) -> Job:
        budget = self._run.budget
        return Job(self._token, loan.piece, self._run.incumbent.best, budget.time_limit - budget.seconds)

    def _send(self, loan: _Loan, with_graph: bool = False) -> None:
        loan.sent = time.monotonic()
        try:
            self._loans[self._submit(jobs.work, self._job(loan), self._parcel if with_graph else None)] = loan
        except _Failed:
            self._unsent.append(loan)
            raise
        self._run.count("graphs sent", with_graph)

    def _do_here(self, loan: _Loan) -> None:
        self._receive(loan, jobs.answer(self._job(loan), self._problem, self._run.budget.threads))

    def _warn(self, message: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            warnings.warn(message, stacklevel=1)

    def _recall(self, future: Future[Answer | Missing]) -> _Loan:
        loan = self._loans.pop(future)
        self._supplied = {worker: own for worker, own in self._supplied.items() if own is not loan}
        return loan

    def _collect(self, future: Future[Answer | Missing]) -> None:
        loan = self._recall(future)
        error = error_of(future)
        if isinstance(error, jobs.OtherRelease):
            raise error
        if error:
            self._lost(loan, error)
        elif isinstance(answer := future.result(), Missing):
            self._send(loan, with_graph=self._supplied.setdefault(answer.worker, loan) is loan)
        else:
            # A short wait shows that there was a free worker, and a long one that there was none.
            waited = time.monotonic() - loan.sent - answer.seconds
            self._width += (waited < 0.2 * answer.seconds + 0.03) - (waited > answer.seconds + 0.1 and self._width > 2)
            self._run.count("pieces")
            self._receive(loan, answer)

    def _lost(self, loan: _Loan, error: BaseException) -> None:
        self._run.count("pieces lost")
        loan.losses += 1
        if loan.losses < _ATTEMPTS:
            self._send(loan)
        else:
            self._warn(f"the search does the pieces that its workers keep losing: {error!r}. {NEEDS}")
            self._do_here(loan)

    def _receive(self, loan: _Loan, answer: Answer) -> None:
        for name, amount in answer.counts.items():
            self._run.count(name, amount)
        loan.engine.spent += answer.work - loan.piece.work
        loan.engine.receive(loan.piece, answer, self._run.incumbent)
