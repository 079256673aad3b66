"""The explorer and the report in Chromium: no console errors, and no request that leaves the machine."""

import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

import careergraph as cg

CHROMIUM = os.environ.get("CAREERGRAPH_CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="Chromium is not installed")
HOSTILE = "</script><script>window.broken=1</script><img src=x>"


@pytest.fixture(scope="module")
def model(simulated):
    return cg.fit(
        simulated.replace({"title": {"Staff Engineer": HOSTILE}, "organization": {"Birch Bank": "<b>Birch</b>"}}),
        job_by="title",
    )


@pytest.fixture(scope="module")
def address(model, tmp_path_factory):
    model.save(path := tmp_path_factory.mktemp("served") / "model.cg")
    command = [sys.executable, "-m", "careergraph", "serve", path, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        yield next(found[0] for line in server.stderr if (found := re.search(r"http://127\.0\.0\.1:\d+", line)))
        server.terminate()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])


@pytest.fixture
def page(browser, address):
    page, problems = browser.new_page(), []
    page.on("console", lambda message: message.type in ("error", "warning") and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on(
        "request", lambda request: request.url.startswith((address, "file:", "data:")) or problems.append(request.url)
    )
    yield page
    assert page.evaluate("window.broken") is None and problems == []
    page.close()


def test_from_search_to_job_to_ladder_to_plan(page, address):
    page.goto(address)
    page.get_by_role("combobox", name="Job title").fill("senoir sofware enginer")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Senior Software Engineer").first.click()
    expect(page.locator(".chart svg")).to_contain_text("Still there")
    expect(page.locator("table").first).to_contain_text(HOSTILE)
    job = page.url

    page.get_by_role("link", name="The ladder at Alder Systems").click()
    expect(page.locator(".chart svg")).to_contain_text("</script>")
    page.locator(".chart svg text", has_text="Junior Developer").click()
    expect(page).to_have_url(re.compile("around=Junior"))

    page.goto(job)
    page.get_by_role("link", name="Plan a route from here").click()
    expect(page.locator("#results h3").first).to_contain_text("Recommended")
    page.get_by_text("What matters to you").click()
    page.get_by_role("slider", name="Higher level").press("ArrowRight")
    expect(page.locator("#results h3").first).to_contain_text("Weighted")
    assert "w_level=8" in page.url
    page.locator(".chart").last.locator(".mark-symbol path").last.click()
    expect(page.locator("#results h3").first).to_contain_text("Frontier")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    assert download.value.path().read_text("utf-8-sig").startswith("origin,route")


@pytest.mark.parametrize(
    "view", ["/", "/job/1", "/ladder", "/plan?from=accountant&to=controller", "/compare", "/audit", "/about", "/docs"]
)
def test_every_view_fits_a_phone(view, page, address):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(address + view)
    expect(page.locator(".chart:not(.ready)")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_api_can_be_tried_from_its_docs(page, address):
    page.goto(address + "/docs")
    page.get_by_role("button", name="Try it").first.click()
    expect(page.locator("body")).to_contain_text('"spellings"')


def test_the_report_opens_from_disk(page, model, tmp_path):
    model.report(tmp_path / "report.html", note=HOSTILE)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("figure svg")).to_have_count(4)
    expect(page.locator("main")).to_contain_text("<b>Birch</b>")
    assert page.locator("script, img").count() == 0


def test_twenty_clients_at_once_get_no_errors(address):
    views = [f"{address}{view}" for job in range(20) for view in (f"/job/{job}", f"/plan?from=%23{job}", "/ladder")]
    with httpx.Client(timeout=120, trust_env=False) as client, ThreadPoolExecutor(20) as clients:
        assert {response.status_code for response in clients.map(client.get, views)} == {200}
