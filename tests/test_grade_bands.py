"""An employer's own grades are its bands. All people here are invented."""

import re

import numpy as np
import pandas as pd
import pytest
from firms import LINES, firm
from support import client_of

import careergraph as cg

RUNG = {title: rung for line in LINES.values() for rung, title in enumerate(line)}
GRADES = ["G8", "G9", "G10", "G11"]


def graded(names, **shape):
    rows = firm(3, strays=0, **shape).drop(columns=["salary", "gender", "exit_reason"])
    return rows.assign(grade=[names[RUNG[title]] for title in rows["title"]])


def bands(table):
    return dict(zip(table["title"], table["band"], strict=True))


@pytest.fixture(scope="module")
def model():
    return cg.fit(graded(GRADES))


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        (GRADES, GRADES),
        (["4", "3", "2", "1"], ["grade 4", "grade 3", "grade 2", "grade 1"]),
        (["Band A", "Band B", "Band C", "Band D"], ["BAND A", "BAND B", "BAND C", "BAND D"]),
        (["P1", "P2", "M1", "M2/P4"], ["P1", "P2", "M1", "M2/P4"]),
        (["ENTRY", "CAREER", "EXPERT", "CHIEF"], ["ENTRY", "CAREER", "EXPERT", "CHIEF"]),
    ],
)
def test_grades_are_counted_from_the_lowest_however_they_are_written(written, shown):
    fitted = cg.fit(graded(written))
    for each in (fitted, fitted.publish()):
        jobs = each.jobs()
        assert bands(jobs) == {title: RUNG[title] + 1 for title in jobs["title"]}
        assert each.flows(by="band")["band_name"].tolist() == shown[::-1]


def test_levels_do_not_depend_on_grades(model):
    without = cg.fit(graded(GRADES).drop(columns="grade")).jobs()
    assert model.jobs()["level"].tolist() == without["level"].tolist()
    assert "band_name" not in without


def test_a_title_has_its_commonest_grade_and_without_one_no_band():
    rows = graded(GRADES)
    rows.loc[(rows["title"] == "Driver") & (rows["person_id"] % 5 == 0), "grade"] = "G10"
    rows.loc[rows["title"] == "Nurse", "grade"] = None
    found = bands(cg.fit(rows).jobs())
    assert found["Driver"] == 2
    assert pd.isna(found["Nurse"])


def test_dozens_of_grades_share_bands_in_their_order():
    rows = graded(GRADES)
    team = rows["person_id"] % 10
    rows = rows.assign(
        grade=rows["title"].map(RUNG) * 10 + team + 1,
        title=rows["title"] + " of Team " + team.map("KLMNPQRSTU".__getitem__),
    )
    ladder = cg.fit(rows).ladder()
    ladder = ladder.iloc[np.argsort(ladder["grade"].astype(int))]
    assert ladder["band"].is_monotonic_increasing
    assert ladder["band"].max() == 20
    assert ladder["band_name"].iloc[0] == "grade 1 to 2"


def test_employers_share_bands_only_if_they_grade_alike():
    rows = graded(["1", "2", "3", "4"], employers=2)
    assert set(cg.fit(rows).jobs()["band_name"]) == {"grade 1", "grade 2", "grade 3", "grade 4"}
    is_other = rows["organization"] == "Works 1"
    fitted = cg.fit(rows.assign(grade=rows["grade"].mask(is_other, (5 - rows["grade"].astype(int)).astype(str))))
    for each in (fitted, fitted.publish()):
        assert each.jobs()["band_name"].isna().all()
        assert each.flows(by="band", org="Works 0")["band_name"].iloc[-1] == "grade 1"
        assert each.flows(by="band", org="Works 1")["band_name"].iloc[-1] == "grade 4"


def test_the_users_own_bands_stand(model):
    proposal = model.families(titles=True)[["title", "family", "band"]]
    one_moved = proposal.assign(band=proposal["band"].mask(proposal["title"] == "Driver", 3))
    jobs = cg.fit(graded(GRADES), families=one_moved, like=model).jobs().set_index("title")
    assert jobs.loc["Driver", ["band", "band_name"]].tolist() == [3, "G10"]
    jobs = cg.fit(graded(GRADES), families=proposal.assign(band=proposal["band"] + 10), like=model).jobs()
    assert bands(jobs) == {title: RUNG[title] + 11 for title in jobs["title"]}
    assert "band_name" not in jobs


def test_a_refresh_follows_the_grades(model):
    rows = graded(GRADES)
    rows.loc[rows["title"] == "Loader", "grade"] = "G7"
    jobs = cg.fit(rows, like=model).jobs().set_index("title")
    assert jobs.loc[["Loader", "Care Aide", "Driver"], "band"].tolist() == [1, 2, 3]


def test_a_grade_that_few_people_have_is_not_published(tmp_path):
    rows = graded(GRADES)
    is_driver = rows["title"] == "Driver"
    rows.loc[is_driver, "grade"] = None
    rows.loc[rows.index[is_driver][:2], "grade"] = "G77"
    fitted = cg.fit(rows)
    assert "G77" in set(fitted.jobs()["band_name"])
    shared = fitted.publish()
    assert pd.isna(bands(shared.jobs())["Driver"])
    for table in (shared.flows(by="band"), shared.matrix(by="band"), shared.forecast(1, by="band"), shared.ladder()):
        assert "G77" not in table.to_csv()


def test_the_explorer_sorts_grades_in_their_order(model):
    page = client_of(model).get("/flows?by=band&sort=Band").text
    assert re.findall(r">\s*(G\d+)\s*<", page[page.index('id="figures"') :]) == GRADES


def test_labelled_rows_name_their_bands(model):
    labelled = model.label(graded(GRADES))
    assert labelled["band_name"].tolist() == labelled["grade"].tolist()


@pytest.mark.parametrize("dropped", [[], ["grade"]])
def test_bands_edited_for_several_employers_stand_in_a_refresh(dropped):
    rows = graded(GRADES, employers=2).drop(columns=dropped)
    earlier = cg.fit(rows)
    proposal = earlier.families(titles=True)[["title", "family", "band"]]
    edited = proposal.assign(band=proposal["band"].mask(proposal["title"] == "Loader", 3))
    assert bands(edited) != bands(proposal)
    assert bands(cg.fit(rows, families=edited, like=earlier).jobs()) == bands(edited)
