"""Every format holds what it is given, or refuses it with its cause."""

import errno
import json
import subprocess
import sys
from datetime import date

import openpyxl
import pyarrow as pa
import pytest

import careergraph as cg
from careergraph.cli.output import is_a_closed_pipe
from careergraph.support.writing import FILE_FORMATS, RowStream, write_rows

AWKWARD = {
    "text": pa.array(["a\uffff\ufffe\0\x1bb"]),
    "bytes": pa.array([b"=1\xff"]),
    "early": pa.array([date(1753, 1, 1)]),
    "late": pa.array([date(9999, 12, 31)]),
    "too_late": pa.array([3_000_000], pa.date32()),
    "id": pa.array([2**53 + 1]),
    "code": pa.array(["4.10"]),
    "infinite": pa.array([float("inf")]),
}
# A limit on the size of files fails a write as a full disk does, and that of any temporary file too.
ON_A_FULL_DISK = """
import resource, sys, pathlib, pyarrow as pa
from careergraph.errors import InputError
from careergraph.support.writing import FILE_FORMATS, RowStream, write_rows
for room, rows in ((4000, 5000), (2000, 300), (2000, 40), (100, 30)):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, 4000))
    table = pa.table({"title": [f"Cook {at}" * 20 for at in range(rows)], "id": list(range(rows))})
    for ending in FILE_FORMATS:
        try:
            write_rows(RowStream(table.schema, table.to_batches()), pathlib.Path(sys.argv[1], f"{rows}{ending}"))
        except InputError as error:
            print(rows, ending, error)
"""


def written(columns, path):
    table = pa.table(columns)
    write_rows(RowStream(table.schema, table.to_batches()), path)
    return path


@pytest.mark.parametrize("ending", FILE_FORMATS)
def test_awkward_values_are_written_in_every_format(ending, tmp_path):
    assert written(AWKWARD, tmp_path / f"out{ending}").stat().st_size


def test_what_a_cell_or_a_date_cannot_hold_becomes_text(tmp_path):
    sheet = openpyxl.load_workbook(written(AWKWARD, tmp_path / "out.xlsx")).active
    cells = {header.value: cell.value for header, cell in sheet.columns}
    assert cells["text"] == "a" + 4 * "\ufffd" + "b"
    assert cells["early"] == "1753-01-01"
    assert cells["late"].date() == date(9999, 12, 31)
    assert cells["id"] == "9007199254740993"
    assert cells["code"] == "4.10"
    assert cells["infinite"] is None
    (record,) = json.loads(written(AWKWARD, tmp_path / "out.json").read_text())
    assert record["too_late"] == cells["too_late"] == "10183-09-21"


def test_a_text_too_long_for_a_cell_is_refused(tmp_path):
    with pytest.raises(cg.InputError, match="at most 32,767 characters"):
        written({"notes": ["a" * 32_768]}, tmp_path / "out.xlsx")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on the size of files")
def test_a_full_disk_is_an_error_with_no_traceback(tmp_path):
    done = subprocess.run([sys.executable, "-B", "-c", ON_A_FULL_DISK, tmp_path], capture_output=True, text=True)
    assert done.stderr == ""
    for ending in FILE_FORMATS:
        assert f"5000 {ending} Cannot write" in done.stdout
    assert done.stdout.count(".xlsx Cannot write") == 4
    assert not list(tmp_path.glob("5000*"))


@pytest.mark.parametrize(
    ("code", "system", "is_closed"),
    [
        (errno.EPIPE, "posix", True),
        (errno.EINVAL, "nt", True),
        (errno.EINVAL, "posix", False),
        (errno.ENOSPC, "nt", False),
    ],
)
def test_a_closed_pipe_is_known_on_every_system(code, system, is_closed):
    assert is_a_closed_pipe(OSError(code, ""), system) == is_closed


def test_a_damaged_language_model_is_refused(tmp_path):
    pytest.importorskip("onnxruntime")
    from careergraph.words.occupations.meaning import LanguageModel

    (tmp_path / "onnx").mkdir()
    for name in ("onnx/model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("cut sh")
    with pytest.raises(cg.InputError, match=r"model\.onnx is damaged"):
        LanguageModel(str(tmp_path))
