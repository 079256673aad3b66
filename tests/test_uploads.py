"""Starting from a file, without a browser."""

import io
import re
import tempfile
import threading
import time
import zipfile

import pandas as pd
import pytest
from support import careers, owners_client, run

import careergraph as cg
from careergraph.ui.web import dropped, intake, uploads
from careergraph.ui.web.app import make_app
from careergraph.ui.web.viewer import Site

ROWS = careers((30, [("Cook", 20), ("Chef", None)]))


@pytest.fixture
def client(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    site = Site(None, is_private=True, starts_from_files=True)
    return owners_client(make_app(site, intake=intake.Intake(site)))


def work(client, step, **form):
    version = re.search(r'name="version" value="(\d+)', client.get("/start").text)[1]
    assert client.post(f"/files/{step}", json=form | {"version": version}).status_code == 200
    while (progress := client.get("/files/progress").json())["busy"]:
        time.sleep(0.05)
    return client.get(progress["next"]).text


def test_a_column_can_be_corrected_and_nothing_is_left_behind(client, tmp_path):
    assert "Drop your export here" in client.get("/").text
    client.put("/files?name=../../staff.csv", content=ROWS.rename(columns={"title": "Wat"}).to_csv(index=False))
    assert [path.name for path in tmp_path.glob("*/*")] == ["staff.csv"]
    page = work(client, "check")
    assert "No column looks like the job title. Name it with “Job title”." in page
    assert '<option value="Wat" selected data-guess>' in page
    assert "60 rows" in work(client, "check", column={"title": "Wat"})
    assert "Baker" in work(client, "fit", column={"title": "Wat"}, renames="Cook=Baker")
    assert not list(tmp_path.iterdir())
    for name in ("published.cg", "confidential.cg", "families.xlsx"):
        assert client.get(f"/files/{name}").content.startswith(b"PK")


def test_the_owners_view_answers_only_to_this_machines_names(client):
    assert client.get("/start", headers={"host": "other.example"}).status_code == 400


def test_too_large_a_file_is_refused_and_not_kept(client, tmp_path, monkeypatch):
    for module in (dropped, uploads):
        monkeypatch.setattr(module, "MOST_UPLOAD_BYTES", 100)
    for content in (b"x" * 101, iter([b"x" * 60] * 2)):
        assert client.put("/files?name=a.csv", content=content).status_code == 413
    assert not list(tmp_path.glob("*/*"))


def test_a_server_with_a_model_takes_no_histories_and_one_without_is_for_this_machine_only(market):
    assert (
        owners_client(make_app(Site(market.record, is_private=True))).put("/files?name=a.csv", content=b"x").status_code
        == 404
    )
    done = run("serve", "--allow-host", "careers.example", "--no-browser")
    assert done.returncode == 2
    assert "only to this machine" in done.stderr


def test_one_command_goes_from_an_export_to_the_report(tmp_path):
    ROWS.to_csv(tmp_path / "staff.csv", index=False)
    assert run("report", tmp_path / "staff.csv", "-o", tmp_path / "report.html").returncode == 0
    assert "Chef" in (tmp_path / "report.html").read_text("utf-8")


def test_only_the_files_that_the_page_showed_are_fitted(client):
    client.put("/files?name=staff.csv", content=ROWS.to_csv(index=False))
    version = re.search(r'name="version" value="(\d+)', work(client, "check"))[1]
    client.put("/files?name=other.csv", content=ROWS.to_csv(index=False))
    assert "no longer those" in client.post("/files/fit", json={"version": version}).json()["error"]
    page = client.get("/start").text
    assert "other.csv" in page
    assert "60 rows" not in page
    client.delete("/files?name=other.csv")
    assert "60 rows" in work(client, "check")


@pytest.mark.parametrize(("renames", "said"), [("Cok=Baker", "No title is called"), ("Cook Baker", "old title=new")])
def test_a_mistyped_rename_stops_the_fit(client, renames, said):
    client.put("/files?name=staff.csv", content=ROWS.to_csv(index=False))
    assert said in work(client, "fit", renames=renames)
    assert client.app.state.site.original is None


def test_a_model_and_a_workbook_can_be_given_back_and_the_rows_set_aside_stay(client):
    histories = ROWS.to_csv(index=False) + "x,,2001-01-01,\n"
    client.put("/files?name=staff.csv", content=histories)
    work(client, "fit")
    assert "61 rows" in client.get("/audit").text
    assert "no title" in client.get("/files/set-aside.csv").text
    model, edited = client.get("/files/published.cg").content, io.BytesIO()
    pd.read_excel(io.BytesIO(client.get("/files/families.xlsx").content)).assign(family="Galley").to_excel(
        edited, index=False
    )
    client.put("/files?name=families.xlsx", content=edited.getvalue())
    assert "together with the histories" in work(client, "check")
    client.put("/files?name=staff.csv", content=histories)
    assert "Galley" in work(client, "fit")
    client.put("/files?name=published.cg", content=model)
    assert "Confidential." not in work(client, "check")
    page = work(client, "fit")
    assert "Chef" in page
    assert "Galley" not in page
    assert "Confidential." not in page


def test_a_file_never_replaces_a_different_one(client):
    for name, content in [("2017/a.csv", "1"), ("2018/a.csv", "2"), *(("b.csv.gz", each) for each in "343")]:
        client.put("/files", params={"name": name}, content=content)
    page = client.get("/start").text
    assert re.findall('data-remove="(.*?)"', page) == ["2017 a.csv", "2018 a.csv", "b (2).csv.gz", "b.csv.gz"]
    assert re.findall(r"Different files are called (\S+),", page) == ["b.csv.gz"]


def test_onet_is_known_by_its_tables_in_a_folder_or_a_zip(client):
    tables = ["Occupation Data.txt", "Job Titles.txt", "Abilities.txt"]
    for name in tables:
        client.put("/files", params={"name": f"db/{name}"}, content="x")
    assert re.findall('Taken as">(.*?)<', work(client, "check")) == ["O*NET"] * 3
    assert ".txt is not as O*NET ships it" in work(client, "fit")
    for names, said in ((tables, 'Taken as">O*NET'), (["staff.csv"], "is a zip, but not O*NET")):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for name in names:
                archive.writestr(name, "x")
        client.delete("/files")
        client.put("/files?name=a.zip", content=packed.getvalue())
        assert said in work(client, "check")


def test_work_says_what_it_is_at_and_that_it_is_stopping(client, monkeypatch):
    begun, may_end = threading.Event(), threading.Event()

    def slow_check(_):
        begun.set()
        may_end.wait()
        raise cg.InputError("That is all.")

    monkeypatch.setattr(intake, "check_files", slow_check)
    client.put("/files?name=staff.csv", content=ROWS.to_csv(index=False))
    client.post("/files/check", json={})
    assert begun.wait(60)
    before = client.get("/files/progress").json()["doing"]
    client.post("/files/cancel")
    after = client.get("/files/progress").json()["doing"]
    may_end.set()
    assert before == "Checking the rows..."
    assert after.startswith("Stopping")


def test_swapped_columns_are_named_as_the_cause(simulated):
    swapped = cg.check(simulated, column={"title": "organization", "organization": "title"})
    assert any("swapped" in doubt for doubt in swapped["doubts"])
    assert not cg.check(simulated)["doubts"]
