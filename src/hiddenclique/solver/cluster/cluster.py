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
from typing import Any

from hiddenclique.core.budget import SLICE_WORK
from hiddenclique.solver.cluster import worker
from hiddenclique.solver.cluster.dask_client import NEEDS, error_of, withdraw
from hiddenclique.solver.cluster.worker import Job, Missing
from hiddenclique.solver.engine import Answer, Engine, Piece
from hiddenclique.solver.scheduling import Schedule

#: The work that an ordinary core does in a second.
_SECOND = 1e9
#: The search does this much work before it troubles the workers, which an easy problem never needs.
_WARM_UP = 2e8
#: With nothing to do here, it waits so many seconds for an answer before it looks at the clock again.
_WAIT = 0.05

#: A piece has the work of this share of the time so far, so that a short search is not held up by a long piece.
_PIECE_SHARE = 1 / 10
#: It has at least this much work, which hides the cost of sending it.
_SHORTEST = 1e8
#: It has at most this much, so that a better clique soon reaches all the workers.
_LONGEST = 2e9
#: Among many workers a piece has this much work for each, so that they ask for about 50 pieces a second in all.
_FOR_EACH_WORKER = 2e7

#: At least so many pieces are kept out, so that one is on its way while another is worked on.
_LEAST_WIDTH = 2
#: A piece found a free worker if it waited less than this share of the time that it ran, and the time of its journey.
_SHORT_WAIT = 0.2
#: The seconds of a journey to a worker and back, when it is quick and when it is slow.
_QUICK_JOURNEY = 0.03
_SLOW_JOURNEY = 0.1

#: A piece that has been lost so often is done here.
_ATTEMPTS = 3
#: A piece counts as lost if its answer is so many seconds later than that of the slowest worker should be.
_OVERDUE = 120.0
#: The seconds for a nanosecond of work on that worker, which is 20 times as slow as an ordinary core.
_SLOWEST = 2e-8
#: The workers have fallen silent if none has replied for so many seconds more than a slow one needs for a piece.
#: This is shorter than the wait for one piece, because meanwhile the whole search stands still.
_SILENCE = 5.0
#: The seconds for a nanosecond of work on a slow worker.
_SLOW = 4e-9


class _Failed(Exception):
    """The executor takes no more work. The argument is its own error."""


@dataclass
class _Loan:
    """A piece that is out, with the engine that lent it, when it was last sent, and how often it was lost."""

    engine: Engine
    piece: Piece
    sent: float = 0.0
    losses: int = 0


class Cluster:
    """The workers of an executor, whose number is not known and may change."""

    def __init__(self, executor: Executor) -> None:
        self.executor = executor
        self._failed = False

    def take_turns(self, schedule: Schedule) -> None:
        """Take the schedule's turns with the workers. If they fail, return with no piece still lent."""
        if self._failed:
            return
        _work_alone(schedule, _WARM_UP)
        if schedule.is_over():
            return
        with closing(_Lender(self.executor, schedule)) as lender:
            try:
                lender.search()
            except _Failed as failure:
                self._failed = True
                cause = repr(failure.args[0])
                warnings.warn(f"the search goes on without its workers, which failed: {cause}. {NEEDS}", stacklevel=1)
                lender.take_back()


def _work_alone(schedule: Schedule, work: float) -> None:
    """Search here for some work."""
    schedule.take_turns(until=schedule.next_share().due + work)


class _Lender:
    """Keeps the workers supplied with pieces of one problem."""

    def __init__(self, executor: Executor, schedule: Schedule) -> None:
        self._executor = executor
        self._schedule = schedule
        self._run = schedule.run
        self._parcel = worker.parcel_of(schedule.problem)
        self._token = worker.register(schedule.problem)
        #: The pieces that are out, from the oldest to the newest.
        self._loans: dict[Future[Answer | Missing], _Loan] = {}
        #: How many pieces to keep out. It settles a little above the number of workers.
        self._width = _LEAST_WIDTH
        #: The workers that lack the graph. For each, a piece that carries it is on its way.
        self._carriers: dict[str, _Loan] = {}
        #: The pieces that the executor would not take.
        self._unsent: list[_Loan] = []
        self._has_warned = False

    def close(self) -> None:
        """Withdraw the pieces that have not begun, and record what was done here."""
        for future in self._loans:
            withdraw(future)
        worker.forget(self._token)
        self._schedule.record_counts()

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
        while self._unsent and not self._schedule.is_over():
            self._run.check()
            self._do_here(self._unsent.pop())
            self._schedule.after_turn()

    def _greet(self) -> bool:
        """Go on searching here until some worker has shown that it can work. Returns whether there is more to do."""
        greeting = self._submit(worker.release)
        try:
            while not greeting.done():
                _work_alone(self._schedule, SLICE_WORK)
                if self._schedule.is_over():
                    return False
        finally:
            withdraw(greeting)
        if error := error_of(greeting):
            raise _Failed(error)
        worker.check_release(greeting.result(), worker.release())
        return True

    def _lend_until_silence(self, patience: float) -> bool:
        """Lend, and do here what cannot be lent. Returns whether there is more to do."""
        last_heard = time.monotonic()
        while not self._schedule.is_over():
            self._run.check()
            if not self._loans:
                last_heard = time.monotonic()
            self._lend_and_wait()
            # `wait` leaves out the futures that an executor cancelled as it shut down, so each is asked.
            answered = [future for future in self._loans if future.done()]
            for future in answered:
                self._collect(future)
                last_heard = time.monotonic()
            if self._loans:
                future, oldest = next(iter(self._loans.items()))
                if time.monotonic() - last_heard > patience + _SLOW * oldest.piece.work:
                    return True
                if time.monotonic() - oldest.sent > _OVERDUE + _SLOWEST * oldest.piece.work:
                    withdraw(future)
                    self._lost(self._recall(future), TimeoutError("no answer came"))
            self._schedule.after_turn()
        return False

    def _lend_and_wait(self) -> None:
        """Fill the free places from the engines that are due. Then work here for a while, or wait for an answer."""
        work = self._piece_work()
        lending, staying = self._engines_due()
        while lending and self._lend(lending, work):
            lending, staying = self._engines_due()
        if staying:
            # Once it can lend again it must stop, or it could wait for ever for work that is all lent.
            staying.step(self._run.incumbent, SLICE_WORK, enough=staying.can_lend)
        wait(self._loans, 0 if staying else _WAIT, FIRST_COMPLETED)

    def _piece_work(self) -> float:
        """The work that a piece should have now."""
        work = _PIECE_SHARE * _SECOND * self._run.seconds
        work = min(_LONGEST, max(_SHORTEST, work))
        return max(work, _FOR_EACH_WORKER * self._width)

    def _engines_due(self) -> tuple[Engine | None, Engine | None]:
        """The first engine in turn that can lend, and the first one before it, which can only work here."""
        staying = None
        for share in sorted(self._schedule.shares, key=lambda share: share.due):
            if share.engine.can_lend(self._run.incumbent):
                return share.engine, staying
            if staying is None:
                staying = share.engine
        return None, staying

    def _lend(self, engine: Engine, work: float) -> bool:
        """Send out a piece of an engine. Returns whether there was a free place, and a piece for it."""
        free_places = self._width - len(self._loans)
        if free_places < 1:
            return False
        piece = engine.lend(self._run.incumbent, work, free_places)
        if piece is None:
            return False
        self._run.budget.stage = engine.stage
        engine.spent += piece.work
        self._send(_Loan(engine, piece))
        return True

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
            future = self._submit(worker.work, self._job(loan), self._parcel if with_graph else None)
        except _Failed:
            self._unsent.append(loan)
            raise
        self._loans[future] = loan
        self._run.count("graphs sent", 1 if with_graph else 0)

    def _do_here(self, loan: _Loan) -> None:
        answer = worker.answer(self._job(loan), self._schedule.problem, self._run.budget.threads)
        self._receive(loan, answer)

    def _warn(self, message: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            warnings.warn(message, stacklevel=1)

    def _recall(self, future: Future[Answer | Missing]) -> _Loan:
        """The loan of a future, which is then no longer out."""
        loan = self._loans.pop(future)
        self._carriers = {name: carrier for name, carrier in self._carriers.items() if carrier is not loan}
        return loan

    def _collect(self, future: Future[Answer | Missing]) -> None:
        """Take in a future that is done. Its piece is sent again if it was lost, or if the worker lacked the graph."""
        loan = self._recall(future)
        error = error_of(future)
        if isinstance(error, worker.OtherRelease):
            raise error
        if error:
            self._lost(loan, error)
            return
        reply = future.result()
        if isinstance(reply, Missing):
            carrier = self._carriers.setdefault(reply.worker, loan)
            self._send(loan, with_graph=carrier is loan)
        else:
            self._adjust_width(loan, reply)
            self._run.count("pieces")
            self._receive(loan, reply)

    def _adjust_width(self, loan: _Loan, answer: Answer) -> None:
        """Keep one more piece out if this one found a free worker, and one fewer if it waited for a whole other."""
        waited = time.monotonic() - loan.sent - answer.seconds
        if waited < _SHORT_WAIT * answer.seconds + _QUICK_JOURNEY:
            self._width += 1
        elif waited > answer.seconds + _SLOW_JOURNEY and self._width > _LEAST_WIDTH:
            self._width -= 1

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
        # The engine was charged the planned work when it lent the piece.
        loan.engine.spent += answer.work - loan.piece.work
        loan.engine.receive(loan.piece, answer, self._run.incumbent)
