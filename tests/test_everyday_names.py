"""What people call a class, on a stand-in for O*NET."""

import pandas as pd
import pytest
from support import careers

import careergraph as cg
from careergraph.model.figures.scope import Scope
from careergraph.questions.common.everyday_names import called

# By code: the occupation's name, one of its titles, and what it is called.
OCCUPATIONS = {
    "13-2011": ("Accountants and Auditors", "Accountant", "Accountant"),
    "11-9013": ("Farmers, Ranchers, and Other Agricultural Managers", "Grower", "Farmer"),
    "41-1011": ("First-Line Supervisors of Retail Sales Workers", "Bakery Manager", "Retail sales supervisor"),
    "35-2014": ("Cooks, Restaurant", "Grill Cook", "Restaurant cook"),
    "33-9021": ("Private Detectives and Investigators", "Fraud Investigator", "Private detective"),
    "17-1011": ("Architects, Except Landscape and Naval", "Design Architect", "Architect"),
    "11-9199": ("Managers, All Other", "Site Manager", "Managers, All Other"),
    "17-2061": ("Engineers, Except Sales", "Design Engineer", "Engineers, Except Sales"),
    "17-2071": ("Engineers, Except Ship", "Test Engineer", "Engineers, Except Ship"),
}


@pytest.fixture(scope="module")
def onet(tmp_path_factory):
    folder, codes = tmp_path_factory.mktemp("onet"), {"O*NET-SOC Code": [f"{code}.00" for code in OCCUPATIONS]}
    names, titles, _ = zip(*OCCUPATIONS.values(), strict=True)
    pd.DataFrame(codes | {"Title": names, "Description": "Work."}).to_csv(folder / "Occupation Data.csv", index=False)
    pd.DataFrame(codes | {"Alternate Title": titles}).to_csv(folder / "Alternate Titles.csv", index=False)
    return {"occupations": folder, "language_model": "none"}


def names_in(model):
    scope = Scope.of(model.record)
    return {title: called(scope, job) for job, title in enumerate(scope.jobs.title)}


def test_a_class_has_a_singular_name_of_its_own_or_keeps_its_title(onet):
    assert names_in(cg.fit(**onet)) == {name: everyday for name, _, everyday in OCCUPATIONS.values()}


def test_an_employers_own_titles_are_only_made_readable(onet):
    model = cg.fit(careers((30, [("GRILL COOK", 30), ("Accountants and Auditors", None)])), **onet)
    assert set(names_in(model).values()) == {"Grill Cook", "Accountants and Auditors"}
