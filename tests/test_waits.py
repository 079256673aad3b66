import numpy as np
import pandas as pd
import pytest
from lifelines import AalenJohansenFitter
from support import careers, month

import careergraph as cg


def curves_of(entry, months, outcome, horizon, enough=1):
    one_group, ones = np.zeros(len(months), int), np.ones(len(months), int)
    spells = AtRisk(group=one_group, entry=entry, months=months, exited=outcome > 0, kind=outcome - 1, count=ones)
    return aalen_johansen(spells, np.zeros(2, int), 1, horizon, enough)


@pytest.mark.parametrize("late", [False, True])
def test_shares_and_their_variance_match_lifelines_on_untied_data(late):
    random = np.random.default_rng(0)
    months, outcome = random.permutation(300) + 1, random.integers(0, 3, 300)
    entry = (months * random.random(300) * random.integers(0, 2, 300) * late).astype(int)
    ours = curves_of(entry, months, outcome, 250)
    peer = AalenJohansenFitter().fit(months, outcome, 1, entry=entry + 0.5 if late else None)
    np.testing.assert_allclose(
        ours.incidence[0, 1:], peer.cumulative_density_.loc[np.arange(1, 251)].iloc[:, 0], atol=1e-9
    )
    if not late:
        np.testing.assert_allclose(
            [ours.variance(month)[0] for month in range(1, 251)], peer.variance_.loc[np.arange(1, 251)], atol=1e-9
        )
    np.testing.assert_allclose(ours.staying[0] + ours.incidence.sum(axis=0), 1)


def test_intervals_cover_the_true_share_nine_times_in_ten():
    random, covered = np.random.default_rng(1), []
    for _ in range(2000):
        times = np.c_[random.integers(12, 120, 150), np.ceil(random.exponential(60, 150))].astype(int)
        outcome = np.where(times[:, 1] <= times[:, 0], random.choice([1, 2], 150, p=[0.3, 0.7]), 0)
        low, high = curves_of(np.zeros(150, int), times.min(axis=1), outcome, 48).interval(48)
        covered.append(low[0] <= 0.3 * (1 - np.exp(-48 / 60)) <= high[0])
    assert 0.86 <= np.mean(covered) <= 0.94


def test_one_early_exit_among_few_at_risk_does_not_empty_the_curve():
    entry, months, outcome = np.array([0] + [3] * 50), np.array([1] + [40] * 50), np.array([1] + [0] * 50)
    assert curves_of(entry, months, outcome, 36, enough=5).staying[0, -1] == pytest.approx(0.8)


def test_a_job_seen_only_late_in_its_tenure_has_no_curve():
    assert curves_of(np.full(50, 30), np.full(50, 40), np.ones(50, int), 60, enough=5).follow_up[0] == 0


@pytest.fixture(scope="module")
def one_in_five():
    """A cohort: 20 are promoted at 12 months, and 80 still wait at 48."""
    rows = [(i, "Clerk", month(0), month(12) if i < 20 else None) for i in range(100)]
    rows += [(i, "Auditor", month(12), None) for i in range(20)]
    return cg.fit(pd.DataFrame(rows, columns=["id", "title", "start", "end"]), as_of=month(48))


def test_those_still_waiting_count(one_in_five):
    table = one_in_five.next("Clerk").set_index("outcome")
    assert table.loc["moved", ["share_1y", "share_3y", "share", "share_years"]].tolist() == [0.2, 0.2, 0.2, 4]
    assert table.loc["still there", "share_3y"] == 0.8
    assert table["share_5y"].isna().all()
    step = one_in_five.plan("Clerk").iloc[1]
    assert (step["share"], step["months"], step["cut_short"]) == (0.2, 12, True)


def test_tenure_starts_the_clock_at_time_served():
    model = cg.fit(
        careers((30, [("Clerk", 10), ("Typist", 99)]), (10, [("Clerk", 40), ("Auditor", 99)]), (10, [("Clerk", 50)])),
        observed_from="2000",
    )
    assert model.next("Clerk").set_index("title").loc["Auditor", "share_5y"] == 0.2
    later = model.next("Clerk", tenure=2).set_index("title")
    assert later.loc["Auditor", ["share_1y", "share_2y", "months"]].tolist() == [0, 0.5, 16]
    assert "Typist" not in later.index
    assert model.plan("Clerk", tenure=2).iloc[1][["title", "share", "months"]].tolist() == ["Auditor", 0.5, 16]


def test_missing_early_leavers_are_detected_and_do_not_inflate_shares(simulated, market):
    last_end = simulated.fillna({"end_date": pd.Timestamp("2030")}).groupby("person_id")["end_date"].transform("max")
    survivors = cg.fit(simulated[last_end >= "2015"], job_by="title")
    assert "2014-10" < survivors.audit["observed_from"] < "2015-03"
    assert market.audit["observed_from"] is None
    left = [
        model.next("Software Engineer").set_index("outcome").loc["left", "share_5y"] for model in (market, survivors)
    ]
    assert left[1] == pytest.approx(left[0], abs=0.04)


def test_next_and_plan_and_the_ladder_agree_on_a_step():
    model = cg.fit(cg.simulate(12_000, seed=2).query("organization == 'Alder Systems'"))
    figures, start, end = ["people", "months", "share", "share_years"], "Junior Developer", "Software Engineer"
    from_next = model.next(start).set_index("title").loc[end, figures].tolist()
    assert model.plan(start, to=end).iloc[1][figures].tolist() == from_next
    assert model.next(end, feeders=True).set_index("title").loc[start, figures].tolist() == from_next
    assert (
        model.ladder(steps=True).set_index(["from_title", "to_title"]).loc[(start, end)][figures].tolist() == from_next
    )
