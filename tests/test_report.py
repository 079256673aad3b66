"""The report for a board, and the explorer's pages of findings."""

import html
import re
from itertools import pairwise

import numpy as np
import pytest
from firms import firm as invented_firm
from support import careers, client_of, links_in, owners_client

import careergraph as cg
from careergraph.ui.charts.canvas import text_width
from careergraph.ui.charts.small import Mark, bars_drawing
from careergraph.ui.text import wording as words
from careergraph.ui.web.app import make_app
from careergraph.ui.web.viewer import Site


def report_of(model, tmp_path, **options):
    model.report(tmp_path / "report.html", **options)
    return (tmp_path / "report.html").read_text("utf-8")


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"(?s)<(style|svg).*?</\1>|<[^>]+>", " ", markup)).split())


@pytest.fixture(scope="module")
def firm():
    """A firm with no name, where nurses leave often and women seldom move up."""
    return cg.fit(invented_firm(0, people=3000).drop(columns="organization"), group="gender")


def test_the_title_is_the_name_given_or_else_the_organizations(firm, market, tmp_path):
    def title(model, **options):
        return re.search("<h1>(.*)</h1>", report_of(model, tmp_path, **options))[1]

    assert title(firm) == "Workforce report"
    assert title(firm, name="<b>Oak</b> & Co") == "&lt;b&gt;Oak&lt;/b&gt; &amp; Co"
    assert title(market, org="Cedar Health") == "Cedar Health"
    with pytest.raises(cg.CareerGraphError, match="note"):
        market.report(tmp_path / "job.html", job="Accountant", name="Oak")


def test_page_one_has_the_latest_years_rates_and_a_chart_for_each_leading_finding(firm, tmp_path):
    first_page = report_of(firm, tmp_path).split('<section class="part">')[0]
    year = firm.publish().flows(by="year").iloc[-1]
    assert f"Turnover {words.percent(year['turnover'])} " in text_of(first_page)
    assert f"Promotion rate {words.percent(year['promotion_rate'])} " in text_of(first_page)
    assert "What changed in the last year" in first_page
    findings = re.findall(r"(?s)<li value=.*?</li>", first_page)
    assert 1 <= len(findings) <= 5
    assert [finding.count("<svg") for finding in findings] == [1] * len(findings)


def test_no_chart_is_printed_twice(firm, tmp_path):
    figures = [
        re.sub(r"clip\d+", "", each) for each in re.findall("(?s)<figure>.*?</figure>", report_of(firm, tmp_path))
    ]
    assert len(set(figures)) == len(figures)


def test_see_the_figures_opens_on_those_of_the_finding(firm, tmp_path):
    report, client = report_of(firm, tmp_path), client_of(firm)
    evidence = firm.publish().findings(evidence=True)
    assert len(evidence)
    for number, own in evidence.groupby("number"):
        assert f"#finding-{number}" in links_in(report)
        assert f"/findings#finding-{number}" in links_in(client.get("/").text)
        for page in (report, client.get("/findings").text):
            table = text_of(page.split(f'id="finding-{number}"')[1].split("</table>")[0])
            assert all(label in table for label in own["label"])
            for row in own[own["is_a_share"]].dropna(subset="value").itertuples():
                assert f"{row.label} {words.percent(row.value)}" in table


@pytest.mark.parametrize("periods", [4, 12, 36])
def test_columns_start_at_zero_and_their_texts_never_collide(periods):
    values = np.random.default_rng(periods).integers(100, 3000, periods)
    bars = [Mark(f"Month {at}, 2020", value, f"{value:,}", at == 2) for at, value in enumerate(values.tolist())]
    drawn = bars_drawing(bars, "Leavers").datasets
    heights = np.array([box["y2"] - box["y"] for box in drawn["boxes"]])
    assert heights / heights.max() == pytest.approx(values / values.max(), abs=0.01)
    assert {bars[2].label, bars[2].text} <= {text["text"] for text in drawn["texts"]}
    for are_labels in (True, False):
        texts = sorted(
            (text["x"], text_width(text["text"], text["size"]) / 2)
            for text in drawn["texts"]
            if text["text"].startswith("Month") == are_labels
        )
        assert all(x + reach <= other - its_reach for (x, reach), (other, its_reach) in pairwise(texts))


def test_an_unknown_reference_is_refused_unless_it_was_chosen_for_another_column(firm):
    client, refusal = client_of(firm), "can be the reference here"
    assert refusal in client.get("/compare?by=gender&reference=nobody").text
    assert refusal in client.get("/compare?by=gender&reference=nobody&reference_in=gender").text
    assert refusal not in client.get("/compare?by=year&reference=F&reference_in=gender").text
    assert "Each ratio is to F" in client.get("/compare?by=gender&reference=f").text


def test_a_jobs_report_is_offered_only_where_it_can_be_had():
    model = cg.fit(careers((40, [("Cook", 20), ("Chef", None)]), (2, [("Cook", 20), ("Taster", None)])))
    owner = owners_client(make_app(Site(model.record)))
    assert "Download its report" in owner.get("/job?title=Chef").text
    assert "Download its report" not in owner.get("/job?title=Taster").text
