"""A model of each released format must open, whole, with all that it stored. Its estimates may have improved.

`format-1.cg` was fitted on `careergraph simulate --people 600 --seed 1`, with `--job-by title`. Never make it anew.
"""

import json
import zipfile
from pathlib import Path

import pytest

import careergraph as cg
from careergraph.ui.text.wording import plain_rows

MODELS = Path(__file__).parent / "models"


def answers(model):
    asked = {
        "jobs": (model.jobs(), "job title people level pay"),
        "ladder": (model.ladder("Alder Systems"), "title ladder level level_sd market_level people pay"),
        "gbn": (model.ladder("Alder Systems", method="gbn"), "title level"),
        "next": (
            model.next("Junior Developer").query("basis == 'seen' and outcome == 'moved'"),
            "outcome title people",
        ),
        "plan": (
            model.plan("Junior Developer", to="Staff Engineer", method="most-likely"),
            "title people",
        ),
        "translate": (model.translate("Accountant", "Alder Systems", "Birch Bank"), "title gap"),
    }
    return {name: plain_rows(frame[columns.split()]) for name, (frame, columns) in asked.items()}


@pytest.mark.parametrize("version", [1])
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_released_model_opens_and_answers_as_it_did(version, saved_again, tmp_path):
    model = cg.load(MODELS / f"format-{version}.cg")
    if saved_again:
        model.save(tmp_path / "migrated.cg")
        model = cg.load(tmp_path / "migrated.cg")
    found = answers(model)
    for name, rows in json.loads((MODELS / f"format-{version}.json").read_text("utf-8")).items():
        then = [
            {column: row[column] for column in found[name][0]} for row in rows if row.get("outcome", "moved") == "moved"
        ]
        assert found[name] == [pytest.approx(row, abs=2e-4) for row in then]
    assert model.publish().next("Junior Developer")["share_5y"].sum() == pytest.approx(1, abs=1e-3)
    assert model.label(cg.simulate(50, seed=1))["level"].notna().any()
    model.report(tmp_path / "report.html")


def test_a_migration_keeps_the_bytes_of_every_table(tmp_path):
    def tables(path):
        with zipfile.ZipFile(path) as archive:
            return {archive.read(name) for name in archive.namelist() if name.endswith(".parquet")}

    cg.load(MODELS / "format-1.cg").save(tmp_path / "migrated.cg")
    assert tables(tmp_path / "migrated.cg") >= tables(MODELS / "format-1.cg")
