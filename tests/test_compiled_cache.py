"""Compiled loops are reused until what is compiled into them changes, and run uncached where nothing can be written."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import careergraph as cg

LOOP = """
from careergraph.support import compiled
from careergraph.constant import ANSWER

compiled.UNCOMPILED_CELLS = 0

@compiled.kernel
def answer():
    return ANSWER
"""


@pytest.fixture
def package(tmp_path):
    """A copy of the package, with a loop that reads a constant from another file."""
    copy = shutil.copytree(Path(cg.__file__).parent, tmp_path / "careergraph", ignore=lambda *_: ["__pycache__"])
    (copy / "loop.py").write_text(LOOP)
    (copy / "constant.py").write_text("ANSWER = 1")
    return copy


def run_loop(package, **environment):
    """Its answer, and whether it had to be compiled."""
    command = [sys.executable, "-B", "-c", "from careergraph.loop import answer; print(answer())"]
    environment = os.environ | {"PYTHONPATH": str(package.parent), "NUMBA_CACHE_DIR": ""} | environment
    done = subprocess.run(command, capture_output=True, text=True, env=environment, check=True)
    return int(done.stdout), "Compiling" in done.stderr


def test_only_a_change_to_what_it_uses_reaches_a_cached_loop(package):
    assert run_loop(package) == (1, True)
    for name in ("options/questions.py", "constant.py"):
        (package / name).write_text((package / name).read_text("utf-8") + "\nHELP = 'Other words.'", "utf-8")
    assert run_loop(package) == (1, False)
    (package / "constant.py").write_text("ANSWER = 2")
    assert run_loop(package) == (2, True)


def test_a_change_to_a_loop_reaches_the_loops_that_call_it(package):
    inner = "from careergraph.support.compiled import kernel\n@kernel\ndef ANSWER():\n    return {}"
    (package / "loop.py").write_text(LOOP.replace("return ANSWER", "return ANSWER()"))
    for number in (3, 4):
        (package / "constant.py").write_text(inner.format(number))
        assert run_loop(package) == (number, True)


@pytest.mark.skipif(os.name == "nt", reason="Windows does not take the user's cache folder from HOME")
def test_loops_run_where_no_folder_is_writable(package):
    blocked = package / "__pycache__"
    blocked.touch()  # not even root can make a folder where a file is
    nowhere = {"HOME": str(blocked), "XDG_CACHE_HOME": str(blocked)}
    assert [run_loop(package, **nowhere), run_loop(package, **nowhere)] == [(1, True), (1, True)]
