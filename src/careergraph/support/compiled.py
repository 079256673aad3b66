"""The one way that loops are compiled: cached on disk, free of the GIL, and announced the first time."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, event

from careergraph.support.progress import announce

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parents[1]


def kernel(function: Function) -> Function:
    return _compiled(function, fastmath=False)


def vector_kernel(function: Function) -> Function:
    """A kernel whose sums and maxima may be reordered, so that they use vector instructions. Inputs are finite."""
    return _compiled(function, fastmath=True)


def _compiled(function: Function, fastmath: bool) -> Function:
    compiled = numba.njit(nogil=True, error_model="numpy", fastmath=fastmath)(function)
    with suppress(RuntimeError):  # no folder is writable, so each run compiles anew
        compiled._cache = _PackageCache(function)
    return cast(Function, compiled)


class _PackageCache(caching.FunctionCache):  # type: ignore[misc]
    """numba's own cache watches only a loop's file, though constants and loops from other files are compiled in."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = caching.IndexDataCacheFile(self.cache_path, self._impl.filename_base, _source_hash())


@cache
def _source_hash() -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(_PACKAGE.rglob("*.py")))).hexdigest()


class _FirstCompilation(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, started: Any) -> None:
        if not self.announced and started.data["dispatcher"].py_func.__module__.startswith("careergraph"):
            self.announced = True
            announce("Compiling the loops that this needs. It can take 20 seconds, and only the first time.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _FirstCompilation())
