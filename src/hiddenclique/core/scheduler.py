"""The connection to a dask.distributed cluster."""

from typing import Any

from hiddenclique.core.errors import InputError


def client_of(address: str) -> Any:
    """A client of the scheduler at this address, which the caller must close."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("a scheduler needs dask: pip install 'dask[distributed]'") from None
    try:
        return Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach the scheduler at {address}: {error}") from error
