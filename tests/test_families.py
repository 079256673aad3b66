"""Families, bands, and the one search."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from sklearn.metrics import adjusted_mutual_info_score
from support import careers, run

import careergraph as cg
from careergraph.methods.families.louvain import louvain
from careergraph.studies.simulation.market import FAMILIES
from careergraph.words.titles.family_names import name_families
from careergraph.words.titles.lines_of_work import all_lines, lines_of
from careergraph.words.titles.search import TitleIndex

TRUE_FAMILY = {title.strip(): family for family, titles in FAMILIES.items() for title in titles.split(";")}
KITCHEN, WARD = ["Porter", "Cook", "Chef"], ["Nursing Aide", "Nurse", "Charge Nurse"]


@pytest.fixture(scope="module")
def hospital():
    rows = careers(*((30, [(low, 20), (middle, 30), (high, None)]) for low, middle, high in (KITCHEN, WARD)))
    return rows.assign(
        salary=rows["title"]
        .map({"Porter": 69_600, "Cook": 42_600, "Nursing Aide": 60_000, "Nurse": 70_000})
        .fillna(80_000)
    )


def test_the_true_families_and_levels_are_recovered(market, simulated):
    jobs = market.jobs()
    assert adjusted_mutual_info_score(jobs["title"].map(TRUE_FAMILY), jobs["family"]) > 0.9
    own = market.ladder("Alder Systems").merge(simulated.drop_duplicates(["organization", "title"]))
    assert (own["band"] == own["true_level"] + 1).mean() > 0.85


def test_families_do_not_depend_on_row_order(market, simulated):
    shuffled = cg.fit(simulated.sample(frac=1, random_state=0), job_by="title")
    pd.testing.assert_frame_equal(shuffled.families(titles=True), market.families(titles=True))


def test_a_family_has_a_name_and_a_track_and_says_if_its_bands_stand_alone(hospital):
    families = cg.fit(hospital).families()  # porters lose pay by becoming cooks, so that is no step of a track
    assert {tracks[0] for tracks in families["tracks"]} == {"Cook > Chef", " > ".join(WARD)}
    assert families["family"].str.contains("Nurs").sum() == 1
    assert not families["bands_compare"].any()


def test_an_organization_with_few_moves_borrows_its_families_and_says_so(simulated):
    people = simulated.query("organization == 'Oak Stores'")["person_id"].unique()
    model = cg.fit(simulated[~simulated["person_id"].isin(people[60:])], job_by="title")
    borrowed = model.families("Oak Stores")
    assert "other employers" in borrowed.attrs["notes"][0]
    both = model.jobs(org="Oak Stores").merge(model.jobs(), on="title")
    assert adjusted_mutual_info_score(both["family_x"], both["family_y"]) == pytest.approx(1)


def test_the_exports_own_families_win_and_misfits_are_listed(hospital):
    given = hospital["title"].map({"Porter": "Care", "Cook": "Food", "Chef": "Food"}).fillna("Care")
    titles = cg.fit(hospital.assign(**{"Job Family": given})).families(titles=True).set_index("title")
    assert titles["family"]["Porter"] == "Care"
    assert titles["moves_suggest"].dropna().to_dict() == {"Porter": "Food"}


def test_an_edited_workbook_can_be_given_back(hospital, tmp_path):
    cg.fit(hospital).save(model := tmp_path / "model.cg")
    book = tmp_path / "families.xlsx"
    assert run("families", model, "-o", book).returncode == 0
    proposal = pd.read_excel(book)
    assert {"title", "family", "band", "people", "pay", "confidence", "looks_like"} <= set(proposal)
    proposal.loc[proposal["title"] == "Chef", ["family", "band"]] = ["Leaders", 7]
    proposal.to_excel(book, index=False)
    assert cg.fit(hospital, families=book).jobs("chef")[["family", "band"]].values.tolist() == [["Leaders", 7]]


def test_bands_may_be_written_as_a_spreadsheet_leaves_them(hospital, saved):
    model = cg.fit(hospital, families=saved("Title;Family;Band\nCook;Food;4.0\nChef;Food;#N/A\n", "families.csv"))
    assert model.jobs("cook")["band"].item() == 4
    with pytest.raises(cg.InputError, match="whole number"):
        cg.fit(hospital, families=saved("title,family,band\nCook,Food,1.5\n", "families.csv"))


def test_a_pay_finding_names_both_sides(hospital):
    model = cg.fit(hospital)
    porter, cook = (f"{model.jobs(title)['pay'].item():,.0f}" for title in ("Porter", "Cook"))
    findings = model.ladder(disagreements=True)["finding"].tolist()
    (said,) = {each for each in findings if each.startswith("30 people moved up in level from Porter to Cook.")}
    assert f"typically earn {porter}, and of the second {cook}." in said
    own = model.next("Porter").set_index("title")["pay_change"]["Cook"]
    assert f"own pay typically changed by {own:+.0%}" in said


def test_label_gives_the_ladders_family_band_and_error(market, simulated):
    labelled = market.label(simulated).drop_duplicates(["organization", "title"]).dropna(subset="level")
    both = labelled.merge(market.ladder().dropna(subset="level"), on=["organization", "title"])
    for column in ("family", "band", "level_sd"):
        assert both[f"{column}_x"].tolist() == both[f"{column}_y"].tolist()


TITLES = [
    "Clin Res Coord I",
    "Police Officer",
    "Chief Executive Officer",
    "Steamfitter",
    "Editor",
    "IT Manager",
    "Nurse",
]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("clinical research coordinator", ["Clin Res Coord I"]),
        ("CEO", ["Chief Executive Officer"]),
        ("IT", ["IT Manager"]),
        ("nurses", ["Nurse"]),
        ("officer", ["Police Officer", "Chief Executive Officer"]),
        ("???", []),
    ],
)
def test_search_goes_by_whole_words_abbreviations_initials_and_plurals(text, found):
    assert np.array(TITLES)[TitleIndex([title] for title in TITLES).find(text)].tolist() == found


@pytest.mark.parametrize("resolution", [0.6, 1.7])
def test_louvain_finds_communities_as_good_as_networkxs(resolution):
    import networkx as nx

    for graph in (nx.les_miserables_graph(), nx.planted_partition_graph(12, 20, 0.4, 0.03, seed=1)):
        found = louvain(sp.csr_matrix(nx.to_scipy_sparse_array(graph), dtype=float), resolution, seed=0)
        ours = pd.Series(list(graph)).groupby(found).agg(set).tolist()
        theirs = nx.community.louvain_communities(graph, resolution=resolution, seed=0)
        ours, theirs = (nx.community.modularity(graph, each, resolution=resolution) for each in (ours, theirs))
        assert ours >= theirs - 0.01


@pytest.mark.parametrize(
    ("title", "line"),
    [
        ("Senior Software Engineer", "Software"),
        ("POLICE ACCOUNTANT II", "Finance"),
        ("Court Clerk", "Courts"),
        ("Director, Human Resources", "HR"),
        ("Information Security Engineer", "IT"),
        ("Sr. Manager", None),
        ("Sachbearbeiterin", None),
    ],
)
def test_a_title_is_in_the_line_that_its_most_telling_words_mark(title, line):
    (found,) = lines_of([title])
    assert (all_lines()[found].name if found >= 0 else None) == line


def test_every_mark_of_the_list_leads_to_its_own_line():
    for at, line in enumerate(all_lines()):
        titles = [mark.replace("_", " ").replace("*", "x") for mark in line.marks]
        assert [title for title, found in zip(titles, lines_of(titles), strict=True) if found != at] == []


def test_two_families_of_one_line_are_told_apart_by_their_roles_and_others_by_role_alone():
    titles = ["Staff Nurse", "Midwife II", "Sachbearbeiter 2", "Größter Koch"]
    names = name_families(titles, np.array([90, 30, 20, 10]), np.arange(4), 5)
    assert names == ["Nursing", "Nursing (Midwife)", "Sachbearbeiter", "Größter Koch"]


def test_a_title_that_everybody_becomes_joins_no_two_lines():
    ladders = [["Junior Nurse", "Nurse", "Senior Nurse"], ["Junior Accountant", "Accountant", "Senior Accountant"]]
    paths = [(30, [*((title, 20) for title in ladder), ("Manager", None)]) for ladder in ladders]
    family = cg.fit(careers(*paths)).jobs().set_index("title")["family"]
    assert set(family[ladders[0]]) == {"Nursing"}
    assert set(family[ladders[1]]) == {"Finance"}
