"""The one way that loops are compiled: cached on disk, free of the GIL, and announced the first time."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from careergraph.progress import announce

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def vector_kernel(function: Function) -> Function:
    """A kernel whose sums and maxima may be reordered, so that they use vector instructions. Inputs are finite."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=True)(function))


class _FirstCompilation(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, started: Any) -> None:
        if not self.announced and started.data["dispatcher"].py_func.__module__.startswith("careergraph"):
            self.announced = True
            announce("Compiling the loops that this needs. It can take 20 seconds, and only the first time.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _FirstCompilation())
