"""The explorer and the report in Chromium: no console errors, and no request that leaves the machine."""

import io
import os
import re
import shutil
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest import mock
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit
from urllib.request import url2pathname

import httpx
import numpy as np
import pandas as pd
import pytest
import uvicorn
from pdfminer.high_level import extract_pages
from pdfminer.layout import LTChar, LTTextContainer
from playwright.sync_api import expect, sync_playwright

import careergraph as cg
from careergraph.support import progress
from careergraph.ui.web import intake
from careergraph.ui.web.app import make_app
from careergraph.ui.web.serving import open_in_browser
from careergraph.ui.web.viewer import Site

CHROMIUM = os.environ.get("CAREERGRAPH_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not installed")
HOSTILE = "</script><script>window.broken=1</script><img src=x>"


@pytest.fixture(scope="module")
def model(simulated):
    return cg.fit(
        simulated.replace({"title": {"Staff Engineer": HOSTILE}, "organization": {"Birch Bank": "<b>Birch</b>"}}),
        job_by="title",
    )


@contextmanager
def serving(*arguments, as_owner=False):
    secret = r"/\?secret=\S+" * as_owner
    command = [sys.executable, "-m", "careergraph", "serve", *arguments, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(
                found[0] for line in server.stderr if (found := re.search(rf"http://127\.0\.0\.1:\d+{secret}", line))
            )
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def printed_address(model, tmp_path_factory):
    model.save(path := tmp_path_factory.mktemp("served") / "model.cg")
    with serving(path, as_owner=True) as address:
        yield address


@pytest.fixture(scope="module")
def address(printed_address):
    return printed_address.partition("/?")[0]


def let_in(page, printed_address):
    """Opens the owner's view, and returns what its addresses begin with."""
    page.goto(printed_address)
    return page.url.rstrip("/")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    page, problems = browser.new_page(), []
    page.on("console", lambda message: message.type in ("error", "warning") and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on(
        "request",
        lambda request: request.url.startswith(("http://127.0.0.1:", "file:", "data:")) or problems.append(request.url),
    )
    yield page
    assert page.evaluate("window.broken") is None
    assert problems == []
    page.close()


def test_from_dropping_a_messy_file_to_opening_the_report(page, simulated, tmp_path):
    rows = simulated[simulated["organization"] == "Alder Systems"][["person_id", "title", "start_date", "end_date"]]
    rows = rows.assign(Site=np.where(rows["person_id"].str[-1] < "5", "North", "South")).rename(
        columns={"title": "Wat"}
    )
    text = "Staff list\n\n" + rows.to_csv(sep=";", index=False, date_format="%d.%m.%Y")
    with serving(as_owner=True) as address:
        page.goto(address)
        files = page.evaluate_handle(
            "text => { const own = new DataTransfer(); own.items.add(new File([text], 'staff.csv')); return own }", text
        )
        page.dispatch_event("#drop", "drop", {"dataTransfer": files})
        expect(page.get_by_role("alert")).to_contain_text("job title", timeout=120_000)
        expect(page.get_by_label("Job title")).to_have_value("Wat")
        page.get_by_role("button", name="Read them again").click()
        page.get_by_role("checkbox", name="Site").check(timeout=120_000)
        page.get_by_role("button", name="Find the ladders").click()
        expect(page.locator("main")).to_contain_text("By Site", timeout=240_000)
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the report").click()
        download.value.save_as(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("main")).to_contain_text("job families")
    expect(page.locator("figure svg").last).to_contain_text("Software")


def test_choices_outlast_a_change_of_files_and_a_file_dropped_during_a_fit_is_kept(page, simulated, saved):
    rows = simulated[simulated["organization"] == "Alder Systems"].assign(Site="North")
    first, second = (saved(part.to_csv(index=False), f"{at}.csv") for at, part in enumerate((rows[:300], rows[300:])))
    site = Site(None, is_private=True, starts_from_files=True)

    def endless_fit(*_):
        while True:
            with progress.stage("Ranking titles"):
                time.sleep(0.05)

    with socket.create_server(("127.0.0.1", 0)) as listener, mock.patch.object(intake, "learn", endless_fit):
        server = uvicorn.Server(uvicorn.Config(make_app(site, intake=intake.Intake(site)), log_level="error"))
        (thread := threading.Thread(target=server.run, args=([listener],), daemon=True)).start()
        page.goto(f"http://127.0.0.1:{listener.getsockname()[1]}/?secret={site.secret}")
        page.get_by_label("Choose files").set_input_files(first)
        page.get_by_role("checkbox", name="Site").check(timeout=120_000)
        page.get_by_label("Pay").select_option("-")
        page.get_by_role("button", name="Find the ladders").click()
        expect(page.locator("#status")).to_contain_text("Ranking titles", timeout=60_000)
        page.get_by_label("Choose files").set_input_files(second)
        page.get_by_role("button", name="Remove 0.csv").and_(page.locator("tr:not(:only-child) *")).click()
        expect(page.locator("#files tbody th")).to_have_text(["1.csv"], timeout=60_000)
        expect(page.get_by_role("checkbox", name="Site")).to_be_checked()
        expect(page.get_by_label("Pay")).to_have_value("-")
        page.get_by_role("button", name="Remove all").click()
        expect(page.locator("h1")).to_have_text("Start from a file")
        server.should_exit = True
        thread.join()


def test_the_map_is_reached_by_keyboard(page, address):
    page.goto(address + "/families")
    expect(page.locator(".chart.ready")).to_have_count(1)
    title = page.locator(".chart").get_by_role("link").nth(1).text_content()
    tab_to(page, title)
    expect(page).to_have_url(re.compile("/job/"))
    expect(page.locator("h1")).to_contain_text(title)


def test_the_secret_is_neither_on_the_browsers_command_line_nor_in_its_address_bar(page, printed_address):
    with mock.patch("webbrowser.open") as launch, ExitStack() as cleanup:
        open_in_browser(printed_address, True, cleanup)
        (argument,) = launch.call_args.args
        launch_file = Path(url2pathname(urlsplit(argument).path))
        assert os.name != "posix" or launch_file.stat().st_mode & 0o077 == 0
        page.goto(argument, wait_until="commit")
        expect(page.locator(".viewer")).to_contain_text("Confidential", timeout=60_000)
    secret = printed_address.partition("=")[2]
    assert secret not in argument + page.url + page.content() + str(page.context.cookies())
    assert not launch_file.exists()


def test_a_server_on_another_port_is_sent_no_cookie_and_not_told_the_owners_address(page, printed_address):
    heard = []

    class Neighbour(BaseHTTPRequestHandler):
        def do_GET(self):
            heard.append(str(self.headers))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(b'<link rel="icon" href="data:,">')

    root = urlsplit(let_in(page, printed_address)).path
    with ThreadingHTTPServer(("127.0.0.1", 0), Neighbour) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        with page.expect_navigation():
            page.evaluate(f"location.assign('http://127.0.0.1:{server.server_port}/')")
        server.shutdown()
    assert heard
    assert not re.search(f"(?i)cookie|{root}", "".join(heard))


def test_each_tab_keeps_its_own_view(page, printed_address):
    page.goto(let_in(page, printed_address) + "/job/accountant")
    with page.expect_popup() as popup:
        page.get_by_role("link", name="See what others would").click()
    expect(popup.value.locator("h1")).to_have_text("Accountant", timeout=60_000)
    for tab, mark, said in ((page, "confidential", "Confidential"), (popup.value, "published", "Published view")):
        with tab.expect_download() as download:
            tab.get_by_role("link", name="Download CSV").first.click()
        assert download.value.suggested_filename == f"{mark}-next-accountant.csv"
        tab.get_by_role("link", name="Jobs", exact=True).click()
        expect(tab.locator(".viewer")).to_contain_text(said)


@pytest.mark.parametrize("view", ["/", "/ladder", "/flows", "/forecast", "/plan?from=Accountant", "/job/accountant"])
def test_every_mark_of_a_chart_leads_to_a_page_in_its_view_or_nowhere(view, page, printed_address):
    root = let_in(page, printed_address)
    page.goto(root + view)
    expect(page.locator(".chart:not(.ready)")).to_have_count(0)
    marks = page.locator(".chart svg g[class*=role-mark] > *, .chart svg a > *").evaluate_all(
        "marks => marks.map(({ __data__: { href, tooltip, cursor } }) => ({ href, tooltip, cursor }))"
    )
    assert marks
    assert not {mark["tooltip"] for mark in marks} & {"null", "undefined"}
    assert all(bool(mark["href"]) == (mark["cursor"] == "pointer") for mark in marks)
    links = {urljoin(root, mark["href"]) for mark in marks if mark["href"]}
    assert bool(links) == (view in ("/", "/ladder"))
    for link in links:
        response = page.request.get(link)
        assert link.startswith(root)
        assert response.ok, link
        assert "Browse the jobs" not in response.text(), link  # as a page does that cannot answer


def tab_to(page, name):
    for _ in range(120):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent").strip().startswith(name):
            return page.keyboard.press("Enter")
    pytest.fail(f"The keyboard does not reach {name!r}.")


def test_from_search_to_job_to_ladder_to_plan_by_keyboard(page, address):
    page.goto(address)
    page.get_by_role("combobox", name="Job title").fill("senoir sofware enginer")
    page.keyboard.press("Enter")
    page.wait_for_url("**/jobs?*")
    tab_to(page, "Senior Software Engineer")
    expect(page.locator(".chart svg")).to_contain_text("Still there")
    expect(page.locator("table").first).to_contain_text(HOSTILE)
    job = page.url

    tab_to(page, "The ladder at Alder Systems")
    expect(page.locator(".chart svg")).to_contain_text("</script>")
    page.locator(".chart svg text", has_text="Junior Developer").click()
    expect(page).to_have_url(re.compile("around=Junior"))

    page.goto(job)
    tab_to(page, "Plan a route from here")
    expect(page.locator("h3").first).to_contain_text("Recommended")
    with page.expect_download() as download:
        tab_to(page, "Download CSV")
    assert download.value.path().read_text("utf-8-sig").startswith("rank,post")


def test_the_planner_reads_a_cv_and_going_back_keeps_the_form_and_the_answer_in_step(page, printed_address, saved):
    page.goto(let_in(page, printed_address) + "/plan?from=Teller")
    page.get_by_text("Open posts, limits").click()
    page.get_by_label("Open posts").fill("Finance Manager\nXylophonist")
    page.get_by_text("Start from a CV").click()
    page.get_by_label("Read a CV").set_input_files(saved("Cashier 2015 - 2019\nSr. Accountant 2020 - now", "cv.txt"))
    expect(page.locator("h1")).to_have_text("Next steps from Senior Accountant", timeout=120_000)
    expect(page.locator("main")).to_contain_text("matches no job")
    page.get_by_role("link", name="side job").first.click()
    expect(page.locator("h1")).not_to_contain_text("Senior Accountant", timeout=60_000)
    page.go_back()
    page.go_back()
    expect(page.locator("h1")).to_have_text("Next steps from Teller")
    expect(page.get_by_label("Present job")).to_have_value("Teller")


def test_a_new_cv_starts_a_new_client(page, printed_address, saved):
    last_client = "from=Teller&tenure=3&to=Controller&avoid=Accountant&posts=Controller&earlier=Cashier&aim=fastest"
    page.goto(f"{let_in(page, printed_address)}/plan?{last_client}")
    page.get_by_text("Start from a CV").click()
    page.get_by_label("Read a CV").set_input_files(saved("title,start\nAccountant,2020"))
    expect(page.locator("h1")).to_have_text("Next steps from Accountant", timeout=120_000)
    assert set(parse_qs(urlsplit(page.url).query)) == {"cv"}


@pytest.mark.parametrize(
    ("written", "field", "corrected"),
    [
        ("Teller", "from", "Finance Manager"),
        ("Accounts Clerk", "cv", "Accounts Clerk |  | 2020 |  | job | Finance Manager |  | kept the books"),
        ("Controller", "to", "Finance Manager"),
        ("Xylophonist", "posts", "Xylophonist => Finance Manager"),
    ],
)
def test_any_match_is_put_right_by_a_search_in_place(page, address, written, field, corrected):
    cv = "Accounts Clerk | | 2020 | | job | | | kept the books"
    page.goto(f"{address}/plan?{urlencode({'from': 'Teller', 'cv': cv, 'to': 'Controller', 'posts': 'Xylophonist'})}")
    expect(page.locator("h1")).to_have_text("Next steps from Teller")
    search = page.locator(".correction", has_text=f"for {written}")
    search.locator("summary").click()
    search.get_by_role("searchbox").fill("manager of finance")
    page.keyboard.press("Enter")
    with page.expect_navigation():
        search.get_by_role("link", name="Finance Manager", exact=True).click()
    assert parse_qs(urlsplit(page.url).query)[field] == [corrected]
    expect(page.locator(".notice")).to_have_count(0)


def test_a_failed_request_is_not_silent(browser, printed_address, saved):
    page = browser.new_page()
    page.goto(let_in(page, printed_address) + "/plan?cv=Cook")
    page.route("**/files/**", lambda route: route.abort())
    page.get_by_label("Read a CV").set_input_files(saved("title,start\nCook,2020"))
    expect(page.locator("#status")).to_contain_text("did not answer")


def test_the_handout_is_two_printed_pages(page, model, saved, tmp_path):
    cv = saved("title,start,end\nTeller,2012,2015\nAccounts Clerk,2016,2022\nAccountant,2023,")
    model.report(tmp_path / "handout.html", cv=cv, among=model.jobs()["title"].head(10).tolist())
    page.goto((tmp_path / "handout.html").as_uri())
    assert 1 <= len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 2


@pytest.mark.parametrize(
    "view",
    [
        "/",
        "/jobs",
        "/job/accountant",
        "/families",
        "/ladder",
        "/flows",
        "/forecast",
        "/compare",
        "/plan?from=accountant&to=controller",
        "/translate?title=Accountant&org=Alder+Systems",
        "/audit",
        "/pay",
        "/docs",
    ],
)
def test_every_view_fits_a_phone(view, page, address):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(address + view)
    expect(page.locator(".chart:not(.ready)")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_api_can_be_tried_from_its_docs(page, address):
    page.goto(address + "/docs")
    page.locator("form[action='/api/jobs']").get_by_role("button", name="Try it").click()
    expect(page.locator("body")).to_contain_text('"spellings"')


def test_the_report_opens_from_disk(page, model, tmp_path):
    model.report(tmp_path / "report.html", note=HOSTILE, name="<b>Birch</b>")
    page.goto((tmp_path / "report.html").as_uri())
    assert page.locator("figure svg:visible").count() >= 5
    expect(page.locator("main")).to_contain_text("<b>Birch</b>")
    assert page.locator("script, img").count() == 0


def test_twenty_clients_at_once_get_no_errors(address, model):
    keys = model.jobs()["key"][:20]
    views = [f"{address}{view}" for key in keys for view in (f"/job/{key}", f"/plan?from=key:{key}", "/ladder")]
    with httpx.Client(timeout=120, trust_env=False) as client, ThreadPoolExecutor(20) as clients:
        assert {response.status_code for response in clients.map(client.get, views)} == {200}


def test_a_folder_of_real_rosters_with_meaningless_headers_is_guessed_cancelled_and_fitted(page, real, tmp_path):
    rosters = pd.read_csv(real("baltimore.snapshots")).query("as_of > '2016'")
    (folder := tmp_path / "payrolls").mkdir()
    for day, rows in rosters.groupby("as_of"):
        rows[["person_id", "title", "salary"]].to_csv(folder / f"{day}.csv", header=["F1", "F2", "F3"], index=False)
    (folder / "notes.csv").write_text("a,b\n1,2\n")
    with serving(as_owner=True) as address:
        page.goto(address)
        page.get_by_label("Choose a folder").set_input_files(folder)
        page.get_by_role("button", name="Remove payrolls notes.csv").click(timeout=120_000)
        expect(page.locator("#files")).not_to_contain_text("notes", timeout=60_000)
        expect(page.locator("#files")).to_contain_text("2019-06-30")
        expect(page.locator("#rows")).to_contain_text("p000001")
        expect(page.get_by_label("Person *")).to_have_value("F1")
        expect(page.get_by_label("Job title *")).to_have_value("F2")
        page.get_by_role("button", name="Read them again").click()
        page.get_by_role("button", name="Find the ladders").click(timeout=120_000)
        expect(page.locator("#status")).to_be_in_viewport()
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("alert")).to_contain_text("cancelled", timeout=120_000)
        expect(page.get_by_role("alert")).to_be_in_viewport()
        page.get_by_role("button", name="Find the ladders").click()
        page.locator(".chart svg text", has_text="Trainee").first.click(timeout=240_000)
        expect(page.locator("h1")).to_have_text("Police Officer Trainee", timeout=60_000)


@pytest.fixture(scope="module")
def state(real, tmp_path_factory):
    """New Mexico's agencies, as others see them."""
    cg.fit(real("new_mexico")).save(path := tmp_path_factory.mktemp("state") / "model.cg")
    with serving(path) as address:
        yield address


def test_nothing_is_cut_in_silence(page, state):
    page.goto(state + "/flows")
    page.get_by_role("link", name="Turnover", exact=True).click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#figures")).to_contain_text("Showing 51 to 100")
    page.get_by_label("Filter the rows").fill("nurse")
    page.keyboard.press("Enter")
    expect(page.locator("#figures tbody tr").first).to_contain_text(re.compile("nurse", re.IGNORECASE))
    page.goto(state + "/organizations")
    expect(page.locator("main")).to_contain_text("left out unless")
    page.goto(state + "/ladder?family=a")
    expect(page.locator("figcaption")).to_contain_text(re.compile(r"\d+ of its \d+ titles"))


def test_links_keep_their_job_and_their_organization(page, state):
    for job in page.request.get(f"{state}/api/jobs?limit=400").json()[::80]:
        page.goto(f"{state}/job/{job['key']}")
        title = page.locator("h1").inner_text()
        page.locator(".lead a").click()
        expect(page.locator("h1")).to_contain_text("The family")
        page.go_back()
        page.get_by_role("link", name="The ladder at").first.click()
        expect(page.locator("table").first).to_contain_text(title)
    organization = page.locator("input[name=org]").input_value()
    page.get_by_role("link", name="careergraph").click()
    expect(page.locator("h1")).to_contain_text(organization)


def test_a_form_keeps_what_was_typed_and_a_scenario_is_an_address(page, address):
    page.goto(address + "/ladder?around=Accountant&family=Finance")
    expect(page.get_by_label("Or else a family")).to_have_value("Finance")
    page.goto(address + "/forecast")
    page.get_by_label("What if leaving changes?").fill("all = -50%")
    page.get_by_role("button", name="Show").click()
    expect(page).to_have_url(re.compile("leaving=all"))
    expect(page.locator(".finding")).to_contain_text("50% less often", timeout=60_000)


def test_the_printed_report_has_page_numbers_and_no_tiny_text(page, model, tmp_path):
    model.report(tmp_path / "report.html", org="Alder Systems")
    page.goto((tmp_path / "report.html").as_uri())
    pages = list(extract_pages(io.BytesIO(page.pdf(format="A4"))))
    boxes = [box for each in pages for box in each if isinstance(box, LTTextContainer)]
    assert f"2 of {len(pages)}" in [box.get_text().strip() for box in boxes]
    assert min(letter.size for box in boxes for line in box for letter in line if isinstance(letter, LTChar)) > 6.5
