"""What others see is a part of what the owner sees, and never something else. Each rule is asked of every job."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from firms import as_rosters, firm, with_a_layoff
from support import routes_of

import careergraph as cg

FIRMS = {
    "small": lambda: cg.fit(with_a_layoff(firm(1, people=350)), group="gender"),
    "restless": lambda: cg.fit(firm(2, people=2500, strays=0.4), group="gender"),
    "rosters": lambda: cg.fit(as_rosters(firm(3, people=2000)), group="gender", min_people=10),
    "market": lambda: cg.fit(firm(4, people=2500, strays=0.25, employers=3), group="gender", job_by="title"),
}
SCOPES = [*((name, None) for name in FIRMS), ("market", "Works 1")]
FIGURES = r"^(direction|cut_short|months|median|share|pay_change)"


@pytest.fixture(scope="module", params=SCOPES, ids=str)
def both(request, tmp_path_factory):
    """The owner's model, the published one as somebody else opens it, and the scope to ask about."""
    name, org = request.param
    owner = FIRMS[name]()
    owner.publish().save(path := tmp_path_factory.mktemp("shared") / "shared.cg")
    return owner, cg.load(path), org


def titles_of(shared, org):
    return shared.jobs(org=org)["title"].tolist()


def test_keys_and_families_are_the_same(both):
    owner, shared, org = both
    theirs = shared.jobs(org=org).set_index("title")[["key", "family"]]
    pd.testing.assert_frame_equal(owner.jobs(org=org).set_index("title").loc[theirs.index, ["key", "family"]], theirs)


@pytest.mark.parametrize("tenure", [0, 3])
def test_next_is_the_owners_without_its_confidential_rows(both, tenure):
    owner, shared, org = both
    for title in titles_of(shared, org):
        ours, theirs = (model.next(title, org=org, tenure=tenure) for model in (owner, shared))
        assert not theirs["confidential"].any()
        ours, theirs = (
            table[~table["confidential"] & (table["outcome"] != "other")].set_index(["outcome", "title"])
            for table in (ours, theirs)
        )
        pd.testing.assert_frame_equal(ours.filter(regex=FIGURES), theirs.filter(regex=FIGURES))


def test_a_clients_route_is_the_beginning_of_the_coachs(both):
    owner, shared, org = both
    ours, theirs = (model.plan(all=True, org=org) for model in (owner, shared))
    ours, theirs = (table[(table["step"] > 0) & ~table["confidential"]] for table in (ours, theirs))
    columns = ["origin_title", "step", "title", "share", "months", "total_share"]
    assert len(theirs)
    assert ours[columns].to_numpy().tolist() == theirs[columns].to_numpy().tolist()


@pytest.mark.parametrize(
    "asked", [{}, {"to": "Senior Nurse"}, {"tenure": 2, "earlier": ["Driver", "Clerk I"]}], ids=str
)
def test_others_see_no_other_route(both, asked):
    owner, shared, org = both
    for title in set(titles_of(shared, org)) - {asked.get("to")}:
        ours, theirs = (model.plan(title, org=org, **asked) for model in (owner, shared))
        given = routes_of(ours)
        for name, route in routes_of(theirs).items():
            if name not in ("highest", "best paid", "long shot"):  # the owner may know of a higher end
                assert given[name][: len(route)] == route, (title, name)
        if "to" in asked and theirs["step"].any():
            assert ours["goal_share"].iloc[0] == theirs["goal_share"].iloc[0]


@pytest.mark.parametrize("asked", [{}, {"earlier": ["Driver"], "to": "Nurse"}], ids=str)
def test_a_clients_options_are_the_coachs_without_the_confidential(both, asked):
    owner, shared, org = both
    for title in set(titles_of(shared, org)) - {asked.get("to")}:
        ours, theirs = (model.plan(title, org=org, shortlist=True, **asked) for model in (owner, shared))
        assert set(ours["title"][~ours["confidential"]]) == set(theirs["title"]), title


@pytest.mark.parametrize("by", ["job", "family", "band", "all", "gender", "year"])
def test_flows_have_the_same_shares_and_findings(both, by):
    owner, shared, org = both
    name = {"job": "key", "gender": "group", "all": "years"}.get(by, by)
    ours, theirs = (model.flows(by=by, org=org).set_index(name) for model in (owner, shared))
    ours = ours if by == "all" else ours.loc[theirs.index]
    for columns in (["up", "up_low", "sideways", "down", "left", "left_high"], ["finding"]):
        assert ours[columns].to_csv(index=False) == theirs[columns].to_csv(index=False)
    for rate, count in (("turnover", "leavers"), ("promotion_rate", "moved_up")):
        is_shared = theirs[count].notna().to_numpy()
        np.testing.assert_array_equal(theirs[rate], np.where(is_shared, ours[rate], np.nan))
    floor, counts = owner.settings.min_people, ["people_now", "hired", "leavers", "moved_up"]
    apart = ours[counts].to_numpy(float) - theirs[counts].to_numpy(float, na_value=np.nan)
    assert np.nanmax(np.abs(apart)) < 2.5 * floor


def test_others_see_no_other_comparison(both):
    owner, shared, org = both
    columns = ["scope", "title", "to_title", "group", "outcome", "ratio", "ratio_low", "crude_ratio", "finding"]
    ours, theirs = (
        set(model.compare("gender", org=org)[columns].to_csv(index=False).split("\n")) for model in (owner, shared)
    )
    assert len(theirs) > 3
    assert theirs <= ours


def test_others_see_no_other_finding(both):
    owner, shared, org = both
    columns = ["kind", "outcome", "about", "group", "recent"]
    ours, theirs = (
        model.findings(org).query("kind != 'summary'")[columns].to_csv(index=False).splitlines()[1:]
        for model in (owner, shared)
    )
    assert theirs
    assert theirs == [finding for finding in ours if finding in theirs]


def test_others_get_the_same_scenario(both):
    owner, shared, org = both
    families, jobs = (owner.flows(by=by, org=org).query("people_now >= 40") for by in ("family", "job"))
    scenarios = [
        *({"target": {f"family {name}": "+10%"}} for name in families["family"]),
        *({"target": {f"job {title}": "+20%"}, "leaving": {f"job {title}": "-50%"}} for title in jobs["title"]),
        {"target": {"all": "-5%"}},
        {"promotion": {"all": "+50%"}},
    ]
    for scenario in scenarios:
        runs = [model.forecast(3, by="all", org=org, **scenario) for model in (owner, shared)]
        for figure in ("hires", "leavers", "moves_in"):
            ours, theirs = ((run[figure] - run[f"{figure}_baseline"]).sum() for run in runs)
            assert theirs == pytest.approx(ours, abs=5 + 0.05 * abs(ours)), (scenario, figure)


def test_a_published_target_is_met(both):
    _, shared, org = both
    for by, name in (("all", "all"), ("job", "Care Aide")):
        rows = shared.forecast(3, by=by, org=org, target={name if by == "all" else f"job {name}": "+20%"})
        people = (rows if by == "all" else rows[rows["title"] == name])["people"]
        assert people.iloc[-1] == pytest.approx(1.2 * people.iloc[0], abs=1)


@pytest.mark.parametrize("by", ["job", "family", "band"])
def test_a_published_matrix_is_the_owners_rounded(both, by):
    owner, shared, org = both
    ends = [f"{end}_{'key' if by == 'job' else by}" for end in ("from", "to")]
    ours, theirs = (model.matrix(by=by, org=org).set_index(ends)["moves"] for model in (owner, shared))
    assert len(theirs)
    assert (ours[theirs.index] - theirs).abs().max() < 2.5 * owner.settings.min_people


def test_the_papers_ladder_is_the_same_in_both():
    owner = cg.fit(firm(5), recipe="paper", min_title_support=1)
    ours, theirs = (model.ladder().set_index("title")["level"].dropna() for model in (owner, owner.publish()))
    assert len(theirs) > 10
    pd.testing.assert_series_equal(ours[theirs.index], theirs)


def test_a_handout_starts_from_the_coachs_match_and_offers_the_coachs_options(tmp_path):
    owner, cv = FIRMS["restless"](), "Sr. Nurse (nights), Elm Clinic, 2021 - now\nLoader of Annex 3, 2018 - 2021"
    owner.report(tmp_path / "handout.html", cv=cv)
    text, options = (tmp_path / "handout.html").read_text("utf-8"), owner.plan(cv=cv, shortlist=True)
    offered = [title for title in owner.jobs()["title"] if f">{title}<" in text]
    assert options["origin_title"].iloc[0] in text
    assert offered
    assert set(offered) <= set(options["title"][~options["confidential"]])


def test_only_the_model_publishing_and_the_mark_on_a_page_know_whether_it_is_published():
    source = Path(cg.__file__).parent
    knowing = {
        path
        for path in source.rglob("*.*")
        if path.suffix in (".py", ".html") and ".is_published" in path.read_text("utf-8")
    }
    assert {path.name for path in knowing} == {
        "record.py",
        "storage.py",
        "opening.py",
        "scope.py",
        "publish.py",
        "viewer.py",
        "definitions.py",
    }


def test_a_published_share_of_counts_is_near_the_owners_or_null(both):
    owner, shared, org = both
    ours, theirs = (m.matrix(org=org).set_index(["from_key", "to_key"])["share_of_moves"] for m in (owner, shared))
    assert (ours[theirs.index] - theirs).abs().max() < 0.2


def test_a_published_pay_bill_is_the_owners_rounded(both):
    owner, shared, org = both
    ours, theirs = (model.forecast(1, by="all", org=org)["pay_bill"] for model in (owner, shared))
    np.testing.assert_allclose(ours, theirs, rtol=0.05)


def test_published_reasons_for_leaving_add_up_to_no_more_than_all(both):
    _, shared, org = both
    rows = shared.flows(by="job", org=org)
    assert (rows.filter(items=["resigned", "retired", "dismissed"]).sum(axis=1) <= rows["left"] + 1e-4).all()
