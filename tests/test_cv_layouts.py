"""Reading CVs. Every person and employer here is invented."""

import io
import json
import random
import zipfile

import docx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas
from support import run

import careergraph as cg

JOBS = [("Store Manager", "Oak Stores", "2018-06", None), ("Sales Associate", "Birch Foods", "2014-02", "2018-05")]
LAYOUTS = [
    "{title}, {org}, Tulsa OK      {dates}\n  - Ran the night shift from 2015 to 2016",
    "{dates}: {title}, {org}\nMonth-end close, rotas and stock counts.",
    "{org}\n{title}\n{dates}\nRan a store of 45 staff. Hiring, schedules, shrink.",
    "{title}\n{org} · Full-time\n{dates} · 4 yrs 3 mos",
    "{title} at {org} ({dates})",
    "* {dates}   {title} | {org}",
    "{org}, Leeds\t{dates}\n{title}\n• Trained the new supervisor",
    "{dates}\n{title} – {org}\nResponsible for the tills",
]
SPANS = [
    ("June 2018 - Present", "February 2014 - May 2018"),
    ("06/2018 to current", "02/2014 to 05/2018"),
    ("Jun. 2018 – now", "Feb. 2014–May 2018"),
    ("2018-06 — ongoing", "2014-02 — 2018-05"),
    ("since Jun 2018", "Feb '14 until May '18"),
    ("15/06/2018 - today", "01/02/2014 - 31/05/2018"),
]


def rows(frame, *columns):
    shown = frame[list(columns or ("title", "organization", "start_date", "end_date"))]
    return list(shown.astype(object).where(shown.notna(), None).itertuples(index=False, name=None))


def written(layout=LAYOUTS[0], spans=SPANS[0]):
    jobs = [layout.format(title=job[0], org=job[1], dates=dates) for job, dates in zip(JOBS, spans, strict=True)]
    return "\n".join(["Sam Ash | 555 0100", "Work experience", *jobs, "Awards", "Best Manager, 2019 - 2020"])


def pdf(path, placed, **options):
    """Each text has its left edge and its row."""
    canvas = Canvas(str(path), **options)
    for left, row, text in placed:
        canvas.drawString(left, 800 - 16 * row, text)
    canvas.save()
    return path


@pytest.mark.parametrize("layout", LAYOUTS)
def test_jobs_are_found_in_any_layout_and_spelling_of_dates(layout):
    for spans in SPANS:
        assert rows(cg.cv(written(layout, spans))) == JOBS, spans


def test_a_pdf_a_word_file_and_text_read_alike(tmp_path):
    lines = written().splitlines()
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    document.save(tmp_path / "cv.docx")
    (tmp_path / "cv.txt").write_text(written(), "utf-16")
    pdf(tmp_path / "cv.pdf", [(50, row, line) for row, line in enumerate(lines)])
    for name in ("cv.docx", "cv.txt", "cv.pdf"):
        assert rows(cg.cv(tmp_path / name)) == JOBS
    assert json.loads(run("cv", "-", "--format", "json", input=written()).stdout)[0]["title"] == "Store Manager"


def test_a_side_bar_is_read_apart_and_a_margin_of_dates_is_not(tmp_path):
    bar = ["Skills", "Tills", "Rotas", "Stock", "Education", "High school diploma", "Languages", "Spanish"]
    main = written(LAYOUTS[2]).splitlines()
    beside = [(40, row, text) for row, text in enumerate(bar)] + [(220, row, text) for row, text in enumerate(main)]
    assert rows(cg.cv(pdf(tmp_path / "bar.pdf", beside)).query("kind == 'job'")) == JOBS
    margin = [(40, 0, "Experience")]
    for year in range(7):
        margin += [(40, 2 * year + 1, f"{2001 + year} - {2002 + year}"), (200, 2 * year + 1, f"Clerk {year + 1}")]
    found = cg.cv(pdf(tmp_path / "margin.pdf", margin))
    assert rows(found, "title", "start_date") == [(f"Clerk {year + 1}", f"{2001 + year}") for year in range(6, -1, -1)]


def test_a_word_table_is_read_by_rows(tmp_path):
    document = docx.Document()
    document.add_heading("Experience")
    for row, (title, org, *_), span in zip(document.add_table(2, 2).rows, JOBS, SPANS[0], strict=True):
        row.cells[0].text, row.cells[1].text = span, f"{title}\n{org}"
    document.save(tmp_path / "cv.docx")
    assert rows(cg.cv(tmp_path / "cv.docx")) == JOBS


def test_a_title_above_the_first_dates_settles_the_layout():
    text = "Experience\nSous Chef\nThe Copper Pot\n2020 - 2023\nLine Cook\nHarbor Grill\n2015 - 2019"
    assert rows(cg.cv(text), "title", "organization") == [
        ("Sous Chef", "The Copper Pot"),
        ("Line Cook", "Harbor Grill"),
    ]


@pytest.mark.parametrize(
    ("line", "title", "employer"),
    [
        ("Reporter, Valley Courier", "Reporter", "Valley Courier"),
        ("Director, Finance, Alder Freight", "Director, Finance", "Alder Freight"),
        ("RN, Med/Surg, Dale General Hospital", "RN, Med/Surg", "Dale General Hospital"),
        ("Cook, Server, Harbor Grill", "Cook, Server", "Harbor Grill"),
    ],
)
def test_the_clients_own_wording_stays(line, title, employer):
    assert rows(cg.cv(f"Experience\n{line}  2012 - 2020"), "title", "organization") == [(title, employer)]


def test_each_entry_has_its_kind():
    found = cg.cv(
        """Experience
        2023 - now: Stay-at-home dad
        Jun 2020 - Nov 2020  Rideshare driver (evenings)
        Mar 2016 - Jan 2018  Bartender, The Inn
        Aug 2010 - Dec 2022  Teacher, Elm School
        Volunteering
        2019 - present  Treasurer, Riverside Food Bank
        Education
        BA History, Elm University, 2006 - 2010"""
    )
    kinds = dict(rows(found, "title", "kind"))
    assert kinds == {
        "Stay-at-home dad": "break",
        "Rideshare driver (evenings)": "side job",
        "Bartender": "side job",
        "Teacher": "job",
        "Treasurer": "volunteering",
        "BA History": "study",
    }
    assert found.attrs["notes"] == ["Advice starts from “Teacher”."]


def test_json_resume_and_a_list_of_changes_are_cvs(saved):
    work = [{"position": title, "name": org, "startDate": start, "endDate": end} for title, org, start, end in JOBS]
    assert rows(cg.cv(saved(json.dumps({"basics": {"name": "Sam Ash"}, "work": work}), "cv.json"))) == JOBS
    changes = (
        "title,effective_date,action\nCook,2015-01-05,Hire\nChef,2018-03-01,Promotion\nChef,2020-01-10,Termination"
    )
    assert rows(cg.cv(saved(changes)), "title", "end_date") == [("Chef", "2020-01"), ("Cook", "2018-03")]


def test_what_cannot_be_read_is_refused_with_its_cause(tmp_path):
    long = Canvas(str(tmp_path / "long.pdf"))
    for _ in range(21):
        long.showPage()
    long.save()
    with zipfile.ZipFile(tmp_path / "bomb.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(51_000_000))
    contents = {"big.pdf": bytes(10_000_001), "old.doc": b"\xd0\xcf\x11\xe0", "cv.png": b"x", "cv.txt": b"Dear Sir\n"}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    pdf(tmp_path / "scan.pdf", [(50, 0, "1")])
    pdf(tmp_path / "locked.pdf", [(50, 0, written())], encrypt=StandardEncryption("secret"))
    causes = {
        "scan.pdf": "holds no text",
        "locked.pdf": "password",
        "long.pdf": "over 20 pages",
        "big.pdf": "over 10 MB",
        "bomb.docx": "unpacks to over",
        "old.doc": "Save it as .docx",
        "cv.png": "is a picture",
        "cv.txt": "no job was found",
    }
    for name, cause in causes.items():
        with pytest.raises(cg.InputError, match=cause):
            cg.cv(tmp_path / name)


_PIECES = ["\n", "\n", " ", "\t", ", ", " - ", "(", ")", "2019", "Mar ", "03/", "'21", "Present", "Cook", "Education"]


@given(
    st.lists(st.sampled_from([*_PIECES, "Experience", "BA ", "since ", "•", "0000"]) | st.text(max_size=4), max_size=60)
)
def test_any_text_is_read_or_refused(pieces):
    try:
        found = cg.cv("".join(pieces) + "\n")
    except cg.InputError:
        return
    assert len(found)
    assert found["title"].notna().all()


def test_damaged_documents_are_read_or_refused(tmp_path):
    document, file, chance = docx.Document(), io.BytesIO(), random.Random(0)
    document.add_paragraph(written())
    document.save(file)
    whole = pdf(tmp_path / "cv.pdf", [(50, 0, written())], pageCompression=0).read_bytes()
    refused = 0
    for name, content in [("cv.pdf", whole), ("cv.docx", file.getvalue())] * 25:
        damaged = bytearray(content[: chance.randrange(len(content)) if chance.random() < 0.3 else None])
        for _ in range(5):
            damaged[chance.randrange(len(damaged))] = chance.randrange(256)
        (tmp_path / name).write_bytes(damaged)
        try:
            cg.cv(tmp_path / name)
        except cg.InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize("cv", ["Cook, Oak Inn, {} - {}\n", "title,start_date,end_date\nCook,{},{}\n"])
def test_text_and_tables_order_day_and_month_alike(cv):
    assert rows(cg.cv(cv.format("03/04/2019", "25/06/2021")), "start_date") == [("2019-04",)]
    assert rows(cg.cv(cv.format("03/04/2019", "06/25/2021")), "start_date") == [("2019-03",)]
    with pytest.raises(cg.InputError, match=r"'03/04/2019' could have its day or its month first.*Write dates as"):
        cg.cv(cv.format("03/04/2019", "present"))


@pytest.mark.parametrize("word", ["to date", "ongoing", "in progress", "aujourd'hui", "heden"])
def test_text_and_tables_have_the_same_words_for_present(word):
    for cv in (f"Cook, Oak Inn, Sept 2022 - {word}\n", f"title,start_date,end_date\nCook,Sept 2022,{word}\n"):
        assert rows(cg.cv(cv), "start_date", "end_date") == [("2022-09", None)]


def test_an_unclear_date_that_no_entry_depends_on_is_let_be():
    assert rows(cg.cv("Born 03/04/1985\n" + written())) == JOBS
