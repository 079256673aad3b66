"""How numba compiles a kernel: cached on disk, free of the GIL, and announced the first time.

The cache extends private parts of numba. tests/test_numba.py says when those have changed.
"""

import hashlib
import inspect
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType
from typing import Any

import numba
import numpy as np
from numba.core import caching, event

from careergraph.support import simd_instructions
from careergraph.support.progress import announce


def dispatcher(function: Callable[..., Any], fastmath: bool) -> Any:
    """numba's stand-in for the function, which compiles it, or loads it from the cache, for each set of types."""
    compiled = numba.njit(nogil=True, error_model="numpy", fastmath=fastmath)(function)
    with suppress(RuntimeError):  # no folder is writable, so each run compiles anew
        compiled._cache = _Cache(function)
    return compiled


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """numba's own cache watches only a loop's file, though constants and loops from other files are compiled in."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        # This comes before any compiling, and late enough for all the loop's names to be defined.
        sources = [Path(simd_instructions.__file__).read_bytes(), *_compiled_in(self._py_func)]
        stamp = hashlib.sha256(b"".join(sources)).hexdigest()
        self._cache_file = caching.IndexDataCacheFile(self.cache_path, self._impl.filename_base, stamp)
        return super().load_overload(signature, context)


def _compiled_in(function: Any) -> Iterator[bytes]:
    """A loop's own module, the constants that it names, and the same for whatever else of ours it names."""
    yield Path(function.__code__.co_filename).read_bytes()
    for name in sorted(_names_in(function.__code__) & function.__globals__.keys() - {function.__name__}):
        value = function.__globals__[name]
        module = inspect.getmodule(value)
        if hasattr(value, "py_func"):
            yield from _compiled_in(value.py_func)
        elif isinstance(value, int | float | str | tuple | np.ndarray | np.generic):
            yield repr(np.asarray(value, object).tolist()).encode()
        elif module and module.__name__.startswith("careergraph."):
            yield Path(inspect.getfile(module)).read_bytes()


def _names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(*(_names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


class _FirstCompilation(event.Listener):  # type: ignore[misc]
    announced = False

    def on_start(self, started: Any) -> None:
        if not self.announced and started.data["dispatcher"].py_func.__module__.startswith("careergraph"):
            self.announced = True
            announce("Compiling the loops that this needs. It can take 20 seconds, and only the first time.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _FirstCompilation())
