"""A CV in the JSON Resume schema, which has lists of studies and skills beside that of jobs."""

import msgspec

from careergraph.read.cvs.entries import SKILLS, STUDY, VOLUNTEERING, Entry, details_of
from careergraph.read.cvs.tables import entries_of


class _Item(msgspec.Struct, rename="camel"):
    """The fields that are read, from any of its lists."""

    name: str = ""
    position: str = ""
    company: str = ""
    organization: str = ""
    institution: str = ""
    issuer: str = ""
    study_type: str = ""
    area: str = ""
    start_date: str | None = None
    end_date: str | None = None
    date: str | None = None
    summary: str = ""
    highlights: list[str] = []
    keywords: list[str] = []

    def row(self, title: str, organization: str, kind: str) -> dict[str, str]:
        dates = {"start": self.start_date or "", "end": self.end_date or self.date or ""}
        details = details_of([self.summary, *self.highlights])
        return {"title": title, "organization": organization, "kind": kind, "details": details, **dates}


class _Resume(msgspec.Struct):
    basics: dict[str, object]
    work: list[_Item] = []
    volunteer: list[_Item] = []
    education: list[_Item] = []
    certificates: list[_Item] = []
    skills: list[_Item] = []


def json_resume_entries(content: bytes) -> list[Entry]:
    """Returns no entries if the JSON has another shape."""
    try:
        resume = msgspec.json.decode(content, type=_Resume)
    except (msgspec.MsgspecError, RecursionError, UnicodeDecodeError):
        return []
    if not all(job.position for job in resume.work):
        return []
    rows = [
        *(job.row(job.position, job.name or job.company, "") for job in resume.work),
        *(role.row(role.position or "Volunteer", role.organization, VOLUNTEERING) for role in resume.volunteer),
        *(
            study.row(f"{study.study_type} {study.area}".strip() or study.institution, study.institution, STUDY)
            for study in resume.education
        ),
        *(certificate.row(certificate.name, certificate.issuer, STUDY) for certificate in resume.certificates),
    ]
    if skills := details_of(name for skill in resume.skills for name in (skill.name, *skill.keywords)):
        rows.append({"title": SKILLS, "kind": STUDY, "details": skills})
    return entries_of([row for row in rows if row["title"]])
