"""A model of each released format must open, whole, with all that it stored. Its estimates may have improved.

`models/recipe.py` says how each was made. Each JSON file has its model's answers then. Never make them anew.
"""

import json
import zipfile
from pathlib import Path

import pytest

import careergraph as cg
from careergraph.model.migrations import VERSION
from careergraph.options.questions import QUESTIONS
from careergraph.ui.text.wording import plain_rows
from careergraph.ui.views.view import Viewport, view_of

MODELS = Path(__file__).parent / "models"
NAMES = sorted(path.stem for path in MODELS.glob("*.cg"))
OWNERS = [name for name in NAMES if not name.endswith("-published")]
STORED_ANSWERS = {
    "jobs": (lambda model: model.jobs(), "job title people level pay"),
    "ladder": (lambda model: model.ladder("Alder Systems"), "title ladder level level_sd market_level people pay"),
    "gbn": (lambda model: model.ladder("Alder Systems", method="gbn"), "title level"),
    "next": (
        lambda model: model.next("Junior Developer").query("basis == 'seen' and job.notna()"),
        "outcome title people",
    ),
    "plan": (lambda model: model.plan("Junior Developer", to="Staff Engineer", method="most-likely"), "title people"),
    "translate": (lambda model: model.translate("Accountant", "Alder Systems", "Birch Bank"), "title gap"),
    "families": (lambda model: model.families(), "family people people_now"),
    "flows": (lambda model: model.flows(by="band"), "band people_now hired leavers"),
    "compare": (lambda model: model.compare("parity").query("scope == 'all'"), "group outcome people crude_ratio"),
}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_released_model_opens_and_answers_as_it_did(name, saved_again, tmp_path):
    model = cg.load(MODELS / f"{name}.cg")
    if saved_again:
        model.save(tmp_path / "migrated.cg")
        model = cg.load(tmp_path / "migrated.cg")
    for question, rows in json.loads((MODELS / f"{name}.json").read_text("utf-8")).items():
        ask, columns = STORED_ANSWERS[question]
        rows = [row for row in rows if question != "next" or row["outcome"] == "moved"]
        if not model.record.is_published:  # it works out anew which moves are up
            rows = [row | {"crude_ratio": None} if row.get("outcome") == "up" else row for row in rows]
        then = [pytest.approx({column: row[column] for column in columns.split()}, abs=2e-4) for row in rows]
        now = plain_rows(ask(model)[columns.split()])
        if not model.record.is_published:  # its small counts were stored, and its owner now sees them
            now = [
                {name: None if old[name] is None else value for name, value in row.items()}
                for row, old in zip(now, rows, strict=True)
            ]
        if question == "translate":  # titles of the same work now come first, so the others may differ
            gaps = {row["title"]: row["gap"] for row in now}
            assert rows[0]["title"] in gaps
            assert all(gaps.get(row["title"], row["gap"]) == pytest.approx(row["gap"], abs=2e-4) for row in rows)
        else:
            assert now == then
    assert model.publish().next("Junior Developer")["share_5y"].sum() == pytest.approx(1, abs=1e-3)
    assert model.label(cg.simulate(50, seed=1))["level"].notna().any()


def test_a_migration_keeps_the_bytes_of_every_table(tmp_path):
    def tables(path):
        with zipfile.ZipFile(path) as archive:
            return {archive.read(name) for name in archive.namelist() if name.endswith(".parquet")}

    cg.load(MODELS / "format-1.cg").save(tmp_path / "migrated.cg")
    assert tables(tmp_path / "migrated.cg") >= tables(MODELS / "format-1.cg")


def test_every_format_has_its_models():
    kinds = ("", "-published", "-onet", "-onet-published")
    assert set(NAMES) == {"format-1", *(f"format-{n}{kind}" for n in range(2, VERSION + 1) for kind in kinds)}


ORG, JOB = "Alder Systems", "Accountant"
CV = "Experience\nAccounts Clerk, Alder Systems, 2015 - 2019\nAccountant, Alder Systems, 2019 - present"
# Each question is asked in these ways. One that is not listed is asked with its defaults.
WAYS = {
    "findings": [{}, {"org": ORG}],
    "families": [{}, {"org": ORG, "titles": True}],
    "ladder": [{"org": ORG}, {"org": ORG, "steps": True}, {"org": ORG, "disagreements": True}],
    "next": [{"title": JOB}, {"title": JOB, "org": ORG}, {"title": JOB, "feeders": True}, {"all": True}],
    "plan": [
        {"title": JOB},
        {"title": JOB, "org": ORG, "to": "Finance Manager"},
        {"title": "Teller", "shortlist": True},
    ],
    "translate": [{"title": JOB, "org": ORG, "to_org": "Birch Bank"}],
    "flows": [{}, {"by": "family", "org": ORG}, {"by": "year"}, {"by": "parity"}],
    "forecast": [{}, {"by": "family", "org": ORG}, {"leaving": f"job {JOB}=-50%", "target": f"job {JOB}=+20%"}],
    "compare": [{}, {"by": "parity"}, {"by": "parity", "org": ORG}],
    "matrix": [{}, {"by": "family", "org": ORG}],
    "report": [{}, {"org": ORG}, {"job": JOB}, {"cv": "cv.txt"}],
}
ASKINGS = {
    " ".join([name, *(f"{option}={value}" for option, value in way.items())]): (name, way)
    for name in [*QUESTIONS, "report"]
    for way in WAYS.get(name, [{}])
}


def every_way_of(*names):
    return {asking for asking, (name, _) in ASKINGS.items() if name in names}


# All that an old model may refuse. Anything else must be answered.
UNDATED = every_way_of("findings", "flows", "forecast", "compare")
NOT_WORKED_OUT = {"flows by=year", "flows by=parity"}
REFUSED = {
    "format-1": UNDATED,
    "format-1 published anew": UNDATED,
    "format-2-published": NOT_WORKED_OUT,
    "format-2-onet-published": NOT_WORKED_OUT,
}


@pytest.fixture(scope="module", params=[*NAMES, *(f"{name} published anew" for name in OWNERS)])
def released(request, tmp_path_factory):
    """A model's name, and the model."""
    path = MODELS / f"{request.param.split()[0]}.cg"
    if request.param.endswith("anew"):
        published = cg.load(path).publish()
        published.save(path := tmp_path_factory.mktemp("anew") / path.name)
    return request.param, cg.load(path)


def put(asking, model):
    name, way = ASKINGS[asking]
    if name == "report":
        Path("cv.txt").write_text(CV, "utf-8")
        model.report("report.html", **way)
    else:
        getattr(model, name)(**way)
        view_of(model.record, QUESTIONS[name](**way), Viewport())


@pytest.mark.parametrize("asking", ASKINGS)
def test_a_released_model_answers_every_question_or_says_to_fit_again(released, asking, tmp_path, monkeypatch):
    name, model = released
    monkeypatch.chdir(tmp_path)
    if asking in REFUSED.get(name, ()):
        with pytest.raises(cg.CareerGraphError, match=r"(?i)(fit|fit it|publish the original) again"):
            put(asking, model)
    else:
        put(asking, model)
