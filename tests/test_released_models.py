"""A model of each released format must open, whole, and give the answers that it gave then.

`format-1.cg` was fitted on `careergraph simulate --people 600 --seed 1`, with `--job-by title`. Never make it anew.
"""

import json
from pathlib import Path

import pytest

import careergraph as cg
from careergraph.model.storage import VERSION
from careergraph.ui.text.wording import records

MODELS = Path(__file__).parent / "models"


def answers(model):
    asked = {
        "jobs": (model.jobs(), "job title people level pay"),
        "ladder": (model.ladder("Alder Systems"), "title ladder level level_sd market_level people pay"),
        "gbn": (model.ladder("Alder Systems", method="gbn"), "title level"),
        "next": (model.next("Junior Developer"), "outcome title people months share_2y share_5y"),
        "plan": (
            model.plan("Junior Developer", to="Staff Engineer", method="most-likely"),
            "title months share people",
        ),
        "translate": (model.translate("Accountant", "Alder Systems", "Birch Bank"), "title gap linking_movers"),
    }
    return {name: records(frame[columns.split()]) for name, (frame, columns) in asked.items()}


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_a_released_model_opens_and_answers_as_it_did(version, tmp_path):
    model = cg.load(MODELS / f"format-{version}.cg")
    found = answers(model)
    for name, rows in json.loads((MODELS / f"format-{version}.json").read_text("utf-8")).items():
        assert found[name] == [pytest.approx(row, abs=2e-4) for row in rows]
    assert model.label(cg.simulate(50, seed=1))["level"].notna().any()
    model.report(tmp_path / "report.html")
