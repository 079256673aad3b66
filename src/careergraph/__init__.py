"""Learn employers' real job ladders, and the best routes through a career, from work histories."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from careergraph.errors import CareerGraphError, ConvergenceError, InputError, ModelFileError, QueryError

if TYPE_CHECKING:
    from careergraph.algorithms import gbn, mul_d
    from careergraph.api import Model, fit, load
    from careergraph.reading import check, moves
    from careergraph.simulation.careers import simulate
    from careergraph.studies.evaluation import Evaluation, evaluate

__version__ = "0.1.0"
__all__ = [
    "CareerGraphError",
    "ConvergenceError",
    "Evaluation",
    "InputError",
    "Model",
    "ModelFileError",
    "QueryError",
    "check",
    "evaluate",
    "fit",
    "gbn",
    "load",
    "moves",
    "mul_d",
    "simulate",
]

# Loaded on first use, so that importing the package, and `--help`, cost nothing.
_HOMES = {
    "Model": "api",
    "fit": "api",
    "load": "api",
    "check": "reading",
    "moves": "reading",
    "evaluate": "studies.evaluation",
    "Evaluation": "studies.evaluation",
    "gbn": "algorithms",
    "mul_d": "algorithms",
    "simulate": "simulation.careers",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'careergraph' has no attribute {name!r}")
    return getattr(import_module(f"careergraph.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
