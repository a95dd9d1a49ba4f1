"""The connection to a dask.distributed cluster, and the futures of any executor, which may fail at any time."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from typing import Any

from hiddenclique.core.errors import InputError

#: What to check when an executor fails. dask's scheduler unpickles each task, so it imports the package too.
NEEDS = "Every worker needs the same release of hiddenclique, and so does a dask scheduler"
#: The seconds to wait for a scheduler, after which a wrong address is likelier than a slow network.
_CONNECTING_SECONDS = 10


@contextmanager
def client_of(address: str) -> Iterator[Any]:
    """A client of the scheduler at this address. If the scheduler is lost, closing the client is still no error."""
    client = _connect(address)
    # dask logs a traceback for each call that a lost scheduler cuts short. The caller reports the loss once.
    with _without_tracebacks("distributed.client"), _without_tracebacks("tornado.application"):
        try:
            yield client
        finally:
            with suppress(Exception):
                client.close()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs dask: pip install 'dask[distributed]'") from None
    try:
        return Client(address, timeout=_CONNECTING_SECONDS, set_as_default=False)
    except Exception as error:
        # dask has no common class for its errors. Missing certificates, for one, are a TypeError.
        message = f"cannot reach the scheduler at {address}: {error}"
        if address.startswith(("tls://", "wss://")):
            message += (
                "\nSuch an address needs certificates. Name their files in DASK_DISTRIBUTED__COMM__TLS__CA_FILE, "
                "DASK_DISTRIBUTED__COMM__TLS__CLIENT__CERT and DASK_DISTRIBUTED__COMM__TLS__CLIENT__KEY"
            )
        raise InputError(message) from error


def error_of(future: Future[Any]) -> BaseException | None:
    """Why a future that is done has no result; None if it has one."""
    if future.cancelled():
        return CancelledError("the executor was closed, or lost its connection")
    return future.exception()


def withdraw(future: Future[Any]) -> None:
    """Cancel a call that has not begun. An executor that has failed may fail at this too, which does no harm."""
    with _without_tracebacks("concurrent.futures"), suppress(Exception):
        future.cancel()


@contextmanager
def _without_tracebacks(logger_name: str) -> Iterator[None]:
    """Keep a logger from printing the records that carry a traceback."""

    def has_no_traceback(record: logging.LogRecord) -> bool:
        return not record.exc_info

    logger = logging.getLogger(logger_name)
    logger.addFilter(has_no_traceback)
    try:
        yield
    finally:
        logger.removeFilter(has_no_traceback)
