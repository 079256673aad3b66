import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import careers

import careergraph as cg
from careergraph.model.schema import OrgTitleTable

FIGURES = r"^(people|months|share(?!_years)|total_months|pay)"


@pytest.mark.parametrize("options", [{"min_evidence": 1}, {"recipe": "paper", "min_title_support": 1}])
def test_figures_of_four_people_are_hidden_under_every_recipe(options):
    rows = careers((30, [("Cook", 20), ("Chef", 99)]), (4, [("Cook", 77), ("Spy", 99)]))
    model = cg.fit(rows.assign(salary=np.where(rows["title"] == "Spy", 987_000, 30_000)), **options)
    tables = [model.jobs(), model.ladder(), model.ladder(steps=True), model.plan("Cook", to="Spy"), model.next("Cook")]
    about_them = pd.concat([table[(table.filter(like="title") == "Spy").any(axis=1)] for table in tables])
    assert len(about_them) == 4 and about_them["level"].notna().sum() == 3
    assert about_them.filter(regex=FIGURES).isna().all(axis=None)
    assert np.nanmax(model.record.read(OrgTitleTable).pay) < 100_000


def test_one_person_who_repeats_a_move_is_still_one_person():
    rows = careers((1, [("Cook", 5), ("Chef", 5)] * 8), (9, [("Cook", 200)]))
    model = cg.fit(rows, min_evidence=1)
    assert model.ladder(steps=True).filter(regex=FIGURES).isna().all(axis=None)
    assert model.next("Cook").query("outcome == 'other'").filter(regex=FIGURES).fillna(0).eq(0).all(axis=None)


@given(st.lists(st.lists(st.integers(0, 9), min_size=4, max_size=4), min_size=2, max_size=4), st.integers(0, 30))
@settings(max_examples=400)
def test_no_small_group_can_be_had_by_subtraction(events, stayers):
    events = np.array(events)
    total = events.sum() + stayers
    assume(total >= 5)
    remaining = total - events.cumsum(axis=1).sum(axis=0)
    cells, staying = Floor(5).share_table(events.cumsum(axis=1) / total, events, remaining)
    shown = np.vstack([cells, staying])
    one_missing = np.isnan(shown).sum(axis=0) == 1
    known = np.where(np.isnan(shown) & one_missing, 1 - np.nansum(shown, axis=0), shown) * total
    unlisted = total - np.nansum(known, axis=0)
    assert not ((unlisted > 0.5) & (unlisted < 4.5)).any()
    for row in known[:-1]:
        rises = np.diff(row[~np.isnan(row)], prepend=0).round()
        assert not ((rises > 0) & (rises < 5)).any()
    assert not ((known[-1] > 0.5) & (known[-1] < 4.5)).any()


def test_a_small_count_in_the_audit_cannot_be_had_from_its_total():
    rows = careers((30, [("Cook", 20), ("Chef", None)]), (2, [("", 9)]))
    audit = cg.fit(rows).audit
    assert (audit["reasons"], audit["rows_set_aside"], audit["rows"]) == ({"no title": None}, None, None)
    assert audit["moves"] == 30


def test_one_person_with_many_spells_is_not_the_share_still_there():
    model = cg.fit(careers((1, [("Cook", 30), ("Tutor", 3)] * 8), (5, [("Cook", 12), ("Chef", 300)])))
    assert np.isnan(model.next("Cook").set_index("outcome").loc["still there", "share_2y"])
