"""Options are declared once, and every interface takes them from there."""

import inspect
import pickle
import pydoc

import numpy as np
import pytest
import typer
from support import careers

import careergraph as cg
from careergraph.cli.main import app
from careergraph.options.questions import QUESTIONS


def test_numpy_numbers_are_saved_as_plain_ones(tmp_path):
    options = {
        "min_people": np.int64(3),
        "grid": np.float64(4),
        "gamma": np.float32(0.5),
        "job_by": np.array(["title"]),
    }
    cg.fit(careers((9, [("Cook", 9), ("Chef", 9)])), **options).save(tmp_path / "model.cg")
    settings = cg.load(tmp_path / "model.cg").settings
    assert (settings.min_people, settings.grid, settings.gamma, settings.job_by) == (3, 4, 0.5, ("title",))


@pytest.mark.parametrize("function", [cg.fit, cg.check, cg.evaluate, cg.moves, cg.Model.label])
def test_help_shows_every_parameter_and_what_it_does(function):
    parameters = inspect.signature(function).parameters
    assert {"source", "column", "as_of", "memory"} <= parameters.keys() and "options" not in parameters
    assert "as_of: Cut the histories back" in pydoc.render_doc(function)


@pytest.mark.parametrize("name", QUESTIONS)
def test_a_question_has_the_same_options_in_python_and_on_the_command_line(name):
    in_python = set(inspect.signature(getattr(cg.Model, name)).parameters) - {"self"}
    on_the_line = {parameter.name for parameter in typer.main.get_command(app).commands[name].params}
    assert in_python - {"all"} == on_the_line - {"model", "all", "chart", "format", "output"}


@pytest.mark.parametrize(
    ("options", "option", "message"),
    [
        ({"min_people": 2.5}, "min_people", "--min-people must be a whole number"),
        ({"layout": "{rows}"}, "layout", "--layout cannot be '{rows}'"),
        ({"day_first": True, "month_first": True}, "day_first", "only one of --day-first and --month-first"),
        ({"column": {"title": "Role"}}, "column", "no column 'Role'"),
        ({"colour": "red"}, None, "no option 'colour'"),
    ],
)
def test_an_error_carries_the_option_that_cures_it(options, option, message):
    with pytest.raises(cg.InputError) as raised:
        cg.fit(careers((9, [("Cook", 9)])), **options)
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.option == option and message in str(error)
