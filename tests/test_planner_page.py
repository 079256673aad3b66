"""The planner's page has no dead ends, and its downloads ask what its screen did."""

import html
import re
from dataclasses import replace

import pandas as pd
import pytest
from fastapi.testclient import TestClient
from support import careers, client_of

import careergraph as cg
from careergraph.read.cvs.entries import MOST_DETAILS, Entry
from careergraph.ui.web.app import make_owners_app
from careergraph.ui.web.cv_lines import cv_as_text, cv_from_text
from careergraph.ui.web.viewer import Site

COOK = "Cook | Oak Inn | 2020 | | job"


@pytest.fixture(scope="module")
def model():
    paths = [[("Cook", 20), ("Chef", None)], [("Porter", 20), ("Cook", None)], [("Baker", 20), ("Chef", None)]]
    return cg.fit(careers(*((30, path) for path in paths), (2, [("Taster", 20), ("Chef", None)])))


@pytest.fixture(scope="module")
def client(model):
    return TestClient(make_owners_app(Site(model.record, owners_root=""), None))


def link(page, label):
    return html.unescape(re.search(rf'<a [^>]*href="([^"]*)"[^>]*>{label}<', page)[1])


def plan(client, **query):
    return client.get("/plan", params=query).text


def test_an_address_carries_whole_entries():
    entry = Entry("Cook", "Oak Inn", "2020-03", "2022", "job", "Chef", "part-time", "x" * MOST_DETAILS)
    assert cv_from_text(cv_as_text([entry])) == [entry]
    assert cv_from_text(cv_as_text([replace(entry, details="soups | sauces")]))[0].details == "soups / sauces"


@pytest.mark.parametrize("query", [{"cv": f"{COOK} | Bakker"}, {"from": "Cook", "posts": "Chef\nBakker => Bakker"}])
def test_did_you_mean_leads_to_a_plan(client, query):
    page = client.get(link(plan(client, **query), "Baker")).text
    assert "Next steps from" in page
    assert "Did you mean" not in page


def test_the_most_similar_job_is_used_once(client):
    address = link(plan(client, **{"from": "Weekend Cook"}), "Use the most similar job")
    assert "Next steps from Cook" in client.get(address).text
    assert "Next steps from" not in client.get(address.replace("from=Cook", "from=Weekend+Baker")).text


def test_a_handout_is_offered_only_where_there_is_one(client):
    assert client.get(link(plan(client, cv=COOK), "Download a handout")).status_code == 200
    rare = plan(client, **{"from": "Taster"})
    assert "There can be no handout" in rare
    assert "Download a handout" not in rare


def test_the_shortlists_download_is_the_screens(client, model):
    cv = "Career break | | 2022 | | break\nCook | Oak Inn | 2015 | 2022 | job"
    source = link(plan(client, cv=cv), "Download CSV").replace("format=csv", "format=json")
    titles = pd.DataFrame(client.get(source).json())["title"].tolist()
    assert titles == model.plan(cv=cv_from_text(cv), shortlist=True)["title"].tolist()
    assert titles[0] == "Cook"


def test_the_api_takes_no_cv_for_the_name_of_a_file(model, saved):
    answer = client_of(model).get("/api/plan", params={"cv": str(saved("title,start\nCook,2020"))})
    assert answer.status_code == 400


def test_a_line_that_was_not_understood_can_be_dropped_or_made_a_job(client):
    page = plan(client, cv="Baker | | 2023 | | unread\nCook | Oak Inn | 2015 | 2022 | job")
    assert "Not understood" in page
    assert "Next steps from Baker" in client.get(link(page, "job")).text
    assert "Next steps from Cook" in client.get(link(page, "drop it")).text


def test_a_job_that_is_typed_beside_a_cv_is_its_start(client):
    assert "Next steps from Baker" in plan(client, **{"from": "Baker", "cv": COOK})


def test_a_doubtful_start_gets_choices_and_no_advice(client):
    page = plan(client, cv="Baker of Pastry Cook | | 2020 | | job")
    assert "Next steps from" not in page
    assert "Next steps from Baker" in client.get(link(page, "Baker")).text
