from itertools import product

import pandas as pd
import pytest
from support import HEADER, careers, moves_of

import careergraph as cg


def switch(old, new, people=30, others=""):
    rows = (f"{i},{old},{2010 + i % 6}-02-01,2018-01-01\n{i},{new},2018-01-01,\n" for i in range(people))
    return HEADER + "".join(rows) + others


def renames(path, **options):
    return [(item["from"], item["to"]) for item in cg.check(path, **options)["renames"]]


def test_a_rename_is_no_move_and_either_name_finds_the_job(saved):
    path = saved(switch("Typist", "Word Processor"))
    assert renames(path) == [("Typist", "Word Processor")]
    assert moves_of(path) == []
    assert sorted(cg.fit(path).jobs("typist").iloc[0]["spellings"]) == ["Typist", "Word Processor"]


@pytest.mark.parametrize(
    "text",
    [
        switch("Clerk I", "Clerk II"),
        switch("Analyst", "Senior Analyst"),
        switch("Typist", "Secretary", people=4),
        switch("Cadet", "Officer", others="x,Cadet,2020-01-01,\n"),
        switch("Cadet", "Officer", others="".join(f"x{i},Officer,201{i}-01-01,\n" for i in range(5))),
        switch("Cadet", "Officer", others="".join(f"x{i},Cadet,2015-01-0{i + 1},\n" for i in range(9))),
    ],
    ids=[
        "level suffix",
        "seniority word",
        "too few",
        "old title still starts",
        "new title is old",
        "many keep the old",
    ],
)
def test_promotions_that_look_like_renames(text, saved):
    assert renames(saved(text)) == []


def test_a_new_title_that_takes_over_the_intake_is_a_rename_though_a_few_keep_the_old(saved):
    others = "".join(f"k{i},Typist,2015-01-0{i + 1},\nn{i},Secretary,2020-01-0{i + 1},\n" for i in range(7))
    assert renames(saved(switch("Typist", "Secretary", others=others))) == [("Typist", "Secretary")]


def test_a_large_rename_applies_where_the_old_title_also_ends(saved):
    rows = [f"{line},Alder" for line in switch("Typist", "Secretary").splitlines()[1:]]
    rows += ["b,Typist,2015-01-01,2018-03-01,Birch", "b,Secretary,2018-03-01,,Birch", "c,Typist,2020-01-01,,Cedar"]
    found = cg.check(saved("id,title,start,end,employer\n" + "\n".join(rows)))["renames"]
    assert [item["organization"] for item in found] == ["Alder", "Birch"]


def test_aliases_add_and_veto(saved):
    path = saved(switch("Typist", "Secretary", others="z,Cook,2010-01-01,2011-01-01\nz,Chef,2011-01-01,\n"))
    aliases = saved("Old title;New title\ntypist;\nCOOK;Chef\nBaker;Chef\n", "aliases.csv")
    assert renames(path, aliases=aliases) == [("Cook", "Chef")]
    assert len(moves_of(path, aliases=aliases)) == 30
    assert cg.check(path, aliases=aliases)["unmatched_aliases"] == ["Baker"]


def test_aliases_that_come_round_make_one_title(saved):
    path = saved(HEADER + "1,Cook,2010,2010\n1,Chef,2011,\n")
    assert moves_of(path, aliases={"Cook": "Chef", "Chef": "Cook"}) == []


def test_one_class_that_moves_up_together_is_promoted(saved):
    rows = "".join(f"{i},Analyst,2017-09,2019-09\n{i},Associate,2019-09,\n" for i in range(12))
    assert len(moves_of(saved(HEADER + rows))) == 12


def test_a_title_that_ends_in_an_old_one_is_a_rename_only_if_it_mends_a_slip(saved):
    holders = "".join(f"x{i},Associate Dean,201{i}-01-01,\n" for i in range(5))
    assert renames(saved(switch("Assoicate Dean", "Associate Dean", others=holders))) == [
        ("Assoicate Dean", "Associate Dean")
    ]
    audit = cg.check(saved(switch("Registrar", "Associate Dean", others=holders)))
    assert (audit["renames"], [item["from"] for item in audit["possible_renames"]]) == ([], ["Registrar"])


def test_a_title_split_in_several_is_no_move_and_no_wait(saved):
    rows = (f"{i},Clerk,{2010 + i % 6}-02-01,2018-01-01\n{i},{'ABC'[i % 3]}ide,2018-01-01,\n" for i in range(30))
    path = saved(HEADER + "".join(rows) + "z,Cook,2020-01-01,\ny,Cook,2019-03-01,\n")
    audit = cg.check(path)
    assert (audit["moves"], audit["left"], audit["reclassified"], audit["renames"]) == (0, 0, 30, [])
    assert not cg.fit(path).label(path)["promotion"].any()
    assert len(moves_of(path, aliases={"Clerk": ""})) == 30


def test_recruits_who_join_an_existing_rank_are_promoted(saved):
    ranks = "".join(f"x{i},Ranger,2016-0{i % 9 + 1}-01,\n" for i in range(30))
    recruits = "".join(f"{i},Academy,2017-0{i % 3 + 1}-01,2018-01-01\n{i},Ranger,2018-01-01,\n" for i in range(8))
    assert len(moves_of(saved(HEADER + ranks + recruits))) == 8


def test_pay_tells_a_reclassification_from_a_promotion_where_both_titles_live_on(saved):
    def rosters(new_pay):
        rows = ["id,year,title,salary"]
        for year, person in product(range(2015, 2020), range(200)):
            switched = person < 40 and year >= 2018
            title = "Guide" if switched or person >= 150 else "Usher"
            rows.append(f"{person},{year},{title},{new_pay if switched else 30000}")
        return saved("\n".join(rows) + "\n")

    assert (len(moves_of(rosters(30300))), len(moves_of(rosters(35000)))) == (0, 40)


def test_a_numeral_glued_to_a_word_is_the_same_step(saved):
    assert moves_of(saved(switch("MAINT TECH III", "Maintenance TechIII"))) == []


def test_a_roll_out_over_several_rosters_that_ends_the_old_title_is_no_move(saved):
    days = ["2017-07-01", "2017-10-01", "2018-01-01", "2018-04-01"]
    rows = (f"{i},Jailer,{2008 + i % 7}-02-01,{days[i % 4]}\n{i},Custody Officer,{days[i % 4]},\n" for i in range(120))
    assert moves_of(saved(HEADER + "".join(rows) + "x,Custody Officer,2021-01-01,\n")) == []


def test_what_is_no_move_in_two_agencies_is_none_in_a_small_one(saved):
    rows = (
        f"{agency}{i},{agency},Typist,{2010 + i % 6}-02-01,2018-01-01\n{agency}{i},{agency},Word "
        "Processor,2018-01-01,\n"
        for agency, people in (("Roads", 12), ("Parks", 9), ("Museums", 2))
        for i in range(people)
    )
    path = saved("person_id,organization,title,start_date,end_date\n" + "".join(rows))
    assert moves_of(path) == []
    assert not cg.fit(path).label(path)["level_change"].notna().any()


@pytest.mark.parametrize(
    ("rare", "is_pooled"),
    [("Site Enginer", True), ("Site Egnineer", True), ("Site Enggineer", True), ("Site Painter", False)],
)
def test_a_one_off_slip_in_a_long_word_is_pooled(rare, is_pooled):
    rows = careers((6, [("Site Engineer", 30)]), (6, [("Site Printer", 30)]), (1, [(rare, 30)]))
    assert (rare not in set(cg.fit(rows, titles="free-text").jobs()["title"])) == is_pooled
    assert rare in set(cg.fit(rows).jobs()["title"])  # a payroll's titles are official


def test_aliases_may_be_a_table():
    rows = careers((30, [("Cook", 20), ("Chef", None)]), (9, [("Kitchen Hand", 20), ("Chef", None)]))
    aliases = pd.DataFrame({"from": ["Kitchen Hand"], "to": ["Cook"]})
    assert set(cg.fit(rows, aliases=aliases).jobs()["title"]) == {"Cook", "Chef"}
