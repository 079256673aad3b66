"""Rules that hold over every job, since routes and options come from one assessment. All data is invented."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from firms import firm
from support import careers, month, routes_of

import careergraph as cg

KINDS = {"up": "step up", "down": "step down", "sideways": "sideways", "unclear": "unclear"}
WORK = ["Tax Analyst", "Web Developer", "Welder", "Chemist", "Copywriter", "Surveyor"]


@pytest.fixture(scope="module", params=[1, 2])
def model(request):
    return cg.fit(firm(request.param))


def test_routes_and_options_agree_for_every_job(model):
    every = model.plan(all=True)
    assert set(every.groupby("origin").filter(lambda steps: len(steps) == 1)["route"]) == {"stay"}
    routed = 0
    for title in model.jobs().query("people >= 5")["title"]:
        route, options = routes_of(model.plan(title)).get("recommended", []), model.plan(title, shortlist=True)
        assert route == every.query("origin_title == @title and step > 0")["title"].tolist()
        assert options["kind"].tolist() == [KINDS[each] for each in options["direction"]]
        assert "step down" not in set(options["kind"])
        assert options["title"].tolist()[:1] == route[:1] if route else "step up" not in set(options["kind"])
        routed += bool(route)
    assert routed >= 5


def test_a_change_in_level_has_the_sign_of_its_direction(model):
    moves = model.next(all=True).dropna(subset=["direction", "level_change"])
    assert (moves.query("direction == 'up'")["level_change"] > 0).all()
    assert (moves.query("direction == 'down'")["level_change"] < 0).all()
    assert {"up", "down"} <= set(moves["direction"])


@pytest.fixture(scope="module")
def city():
    """Staff are hired every month. Each way out of Guard that is no real job is commoner than the one that is."""
    rows = []

    def add(kind, start, *path):
        for title, months in path:
            if start <= 180:
                end = month(start + months) if start + months <= 180 else None
                rows.append((kind, title, month(start), end, 50_000 if title in ("Guard", "Cook", "Clerk") else 60_000))
            start += months

    for start in range(180):
        add(f"stays {start}", start, ("Guard", 90))
        add(f"seasonal {start}", start, ("Lifeguard", 4))
        for job in ("Guard", "Cook", "Clerk"):
            add(f"injured {job} {start}", start, (job, 20 + start % 7), ("Compensation Claimant", 5), (job, 70))
        if start % 9 == 0:
            add(f"first seen injured {start}", start, ("Compensation Claimant", 40), ("Cook", 70))
        if start % 3 == 0:
            add(f"swims {start}", start, ("Guard", 25), ("Lifeguard", 4))
        if start % 6 == 0:
            add(f"rises {start}", start, ("Guard", 30), ("Warden", 80))
        if start < 50:
            add(f"early {start}", start, ("Guard", 24), ("Gatekeeper", 60))
    return cg.fit(pd.DataFrame(rows, columns=["person_id", "title", "start_date", "end_date", "salary"]))


@pytest.mark.parametrize("is_published", [False, True])
def test_a_status_comes_from_behaviour_and_is_never_advice(city, is_published):
    model = city.publish() if is_published else city
    status = model.jobs().set_index("title")["status"].dropna().to_dict()
    assert status == {"Lifeguard": "temporary", "Compensation Claimant": "leave", "Gatekeeper": "closed"}
    assert set(model.plan("Guard")["title"]) == {"Guard", "Warden"}
    assert model.plan("Guard", shortlist=True)["title"].tolist() == ["Warden"]
    post = model.plan("Guard", post="Lifeguard").iloc[0]
    assert "temporary work" in post["reasons"] and not post["advisable"]
    assert "is closed" in model.plan("Guard", to="Gatekeeper").attrs["notes"][0]


def test_leave_is_no_step_and_no_start(city):
    assert set(city.next("Compensation Claimant")["direction"].dropna()) == set()
    with pytest.raises(cg.QueryError, match="class for leave"):
        city.plan("Compensation Claimant")


def test_an_earlier_job_displaces_no_advice_and_spoils_no_reason(model):
    titles = model.jobs().query("people >= 30")["title"].tolist()
    for title, earlier in pairwise(titles):
        options = model.plan(title, earlier=earlier, shortlist=True)
        routes = [routes_of(model.plan(title, **past)).get("recommended") for past in ({}, {"earlier": earlier})]
        assert routes[0] == routes[1] or earlier in routes[1]
        assert options["score"].notna().all() and not options["reasons"].str.contains("by way of").any()


def test_others_are_given_no_other_route_option_or_earlier_move(model):
    shared, jobs = model.publish(), model.jobs().query("people >= 30")
    for title, earlier, pay in zip(jobs["title"], jobs["title"][::-1], jobs["pay"][::-1], strict=True):
        ours, theirs = (routes_of(each.plan(title)) for each in (model, shared))
        assert all(ours[name][: len(route)] == route for name, route in theirs.items() if name != "long shot")
        ours, theirs = (each.plan(title, shortlist=True, require=f"pay>{pay}") for each in (model, shared))
        assert set(theirs["title"]) <= set(ours["title"])
        ours, theirs = (each.next(title, earlier=earlier).query("outcome == 'moved'") for each in (model, shared))
        assert set(ours.query("not confidential")["title"]) <= set(theirs["title"]) <= set(ours["title"])


def test_pay_that_hardly_any_holder_has_is_not_typical():
    rows = careers((300, [("Casual", 20)]), (300, [("Clerk", 30)]))
    salary = np.where((rows["title"] == "Clerk") | (rows.index < 5), 40_000, np.nan)
    assert cg.fit(rows.assign(salary=salary)).jobs().dropna(subset="pay")["title"].tolist() == ["Clerk"]


def test_published_counts_by_group_are_never_other_groups_counts():
    for seed in range(3):
        model = cg.fit(firm(seed, strays=0.2), group="gender")
        ours, theirs = (
            each.flows(by="gender").filter(like="moved_").astype(float) for each in (model, model.publish())
        )
        assert not ((ours - theirs).abs() > 7).any(axis=None)


@pytest.fixture(scope="module")
def force():
    rows = careers(
        (200, [("Officer", None)]),
        (60, [("Officer", 40), ("Sergeant", 50), ("Captain", None)]),
        (30, [("Officer", 30), ("Detective", 40), ("Captain", None)]),
    )
    return cg.fit(rows, as_of="2012-01-01")


def test_with_a_goal_the_first_step_leads(force):
    options = force.plan("Officer", to="Captain", shortlist=True).set_index("title")
    first = force.plan("Officer", to="Captain").query("step == 1")["title"].iloc[0]
    assert options.index.tolist()[:2] == [first, "Captain"]
    assert f"by way of {first}" in options.loc["Captain", "reasons"]


@pytest.mark.parametrize(("avoided", "other"), [("Sergeant", "Detective"), ("Detective", "Sergeant")])
def test_no_option_goes_by_way_of_what_is_avoided(force, avoided, other):
    for asked in ({"post": "Captain"}, {"to": "Captain", "shortlist": True}):
        reasons = " ".join(force.plan("Officer", avoid=avoided, **asked)["reasons"])
        assert avoided not in reasons and f"by way of {other}" in reasons


def test_years_served_are_named_beside_the_shares_that_they_change(force):
    for ask in (force.plan, force.next):
        assert "have been in it for 2 years" in " ".join(ask("Officer", tenure=2).attrs["notes"])
        assert "Hardly anybody was seen" in " ".join(ask("Officer", tenure=30).attrs["notes"])


def test_what_people_did_adds_up():
    rows = careers((9, [("Cook", 20), ("Cook Trainee", 20), ("Cook", 20)]), (40, [("Clerk", 30), ("Manager", None)]))
    told = " ".join(cg.fit(rows).plan("Cook").attrs["notes"])
    assert "9 people held it, in 18 stays that are followed here: 9 moved to Cook Trainee; 9 left." in told


@pytest.fixture(scope="module")
def typed():
    """People begin as interns, rise within their work, and often change employer. Welders never move up."""
    random, rows = np.random.default_rng(0), []
    for person in range(600):
        work, start, employer = WORK[person % len(WORK)], int(random.integers(120)), f"Firm {person}"
        path = [f"Senior {work}"] if person % 50 < 2 else [f"{work} Intern", work, f"Senior {work}"]
        for title in [*path[:2], work][: len(path)] if work == "Welder" else path:
            months = int(random.integers(10, 40))
            rows.append((person, employer, title, month(start), month(start + months)))
            start, employer = start + months, employer if random.random() < 0.3 else f"Firm {random.integers(5000)}"
    rows += [(f"s{at}", f"Yard {at}", "Senior Welder", month(at), month(at + 40)) for at in range(4)]
    return pd.DataFrame(rows, columns=["person_id", "organization", "title", "start_date", "end_date"])


@pytest.fixture(scope="module")
def profiles(typed):
    return cg.fit(typed, titles="free-text")


def test_ranks_give_the_direction_where_an_employer_has_one_move(typed, profiles):
    rows = profiles.label(typed)
    is_a_move = rows["person_id"] == rows["person_id"].shift()
    rises = rows[is_a_move & (rows["title"] != rows["title"].shift())]
    assert set(rises["direction"]) == {"up"} and (rises["level_change"] > 0).all()
    assert rises["promotion"].all() and rows["promotion"][~is_a_move].isna().all()


def test_the_next_rank_is_a_marked_estimate_where_nothing_better_is_known(profiles):
    step = profiles.plan("Welder").query("step == 1").iloc[0]
    assert (step["title"], step["basis"]) == ("Senior Welder", "estimated")


def test_a_sure_match_is_used_and_named_in_next_plan_and_label(profiles):
    written = "Freelance Web Developers (remote, Berlin)"
    for ask in (profiles.next, profiles.plan):
        answer = ask(written)
        pd.testing.assert_frame_equal(answer, ask("Web Developer"))
        assert "Web Developer" in answer.attrs["notes"][0] and written in answer.attrs["notes"][0]
    row = pd.DataFrame({"person_id": [1], "organization": "New", "title": written, "start_date": "2010-01-01"})
    assert profiles.label(row)["level_basis"].item() == "similar title"


def test_another_rank_is_no_sure_match_but_next_estimates_from_its_words(profiles):
    with pytest.raises(cg.QueryError, match=r"Did you mean.*Web Developer"):
        profiles.plan("Principal Web Developer")
    guess = profiles.next("Junior Web Developer")
    assert set(guess["basis"]) == {"estimated"} and guess["share_of_movers"].sum() <= 1
    assert "Web Developer" in guess["title"].iloc[0]
    for asked, title in ((profiles.publish(), "Junior Web Developer"), (profiles, "Senior Midwife")):
        with pytest.raises(cg.QueryError, match="surely the same"):
            asked.next(title)


def test_on_an_employers_own_titles_only_a_spelling_is_sure(force):
    with pytest.raises(cg.QueryError, match=r"Did you mean"):
        force.next("Sergeant (night shift)")


def test_earlier_jobs_order_the_moves_and_change_no_figure(profiles):
    plain, with_past = profiles.next("Welder"), profiles.next("Welder", earlier="Chemist")
    moves = with_past.query("outcome == 'moved'")
    assert moves["reach"].is_monotonic_decreasing
    assert moves.set_index("title").loc["Senior Chemist", "reach"] > 0.2
    same = with_past.set_index(["outcome", "title"]).loc[plain.set_index(["outcome", "title"]).index]
    np.testing.assert_array_equal(same["share"], plain["share"])


def test_a_post_with_an_employers_own_title_is_that_job_however_rare():
    rows = careers(
        (90, [("Stock Inspector I", 30), ("Stock Inspector II", None)]), (1, [("Stock Inspector III", None)])
    )
    model = cg.fit(rows, as_of="2010-01-01")
    titles = model.jobs()["title"].tolist()
    posts = model.plan("Stock Inspector I", post=titles)
    assert posts["title"].tolist() == posts["post"].tolist()


def test_a_job_that_all_its_holders_have_just_left_is_closed():
    rows = [(f"g{at}", "Guard", month(at), None) for at in range(180)]
    rows += [(f"t{at}", "Typist", month(5 * at), month(170 + at % 8)) for at in range(20)]
    jobs = cg.fit(pd.DataFrame(rows, columns=["person_id", "title", "start_date", "end_date"])).jobs()
    assert jobs.set_index("title")["status"].dropna().to_dict() == {"Typist": "closed"}
