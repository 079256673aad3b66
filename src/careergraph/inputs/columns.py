"""Which column plays which role, from one table of the headers that HR systems and resume vendors use."""

import re
from collections.abc import Mapping, Sequence

from careergraph.errors import InputError, name_column, quoted, under

# Headers are compared without case, spaces or punctuation. "|" divides tiers: an earlier tier wins, and two
# headers from one tier are an ambiguity that the user must settle.
_HEADERS = {
    "person": """personid | emplid employeeid workerid empid employeenumber employeeno employeenum empno empnum
        personnumber personnelnumber pernr staffid staffnumber staffno associateid personidexternal employeecode
        workernumber eeid eid personalnummer matricule | userid profileid resumeid candidateid memberid individualid
        respondentid officerid badgenumber | person worker employee | id | email workemail
        | employeename fullname workername personname | name""",
    "title": """jobtitle | businesstitle positiontitle jobinformationjobtitle | title jobtitlename titlename
        | titleraw jobtitleraw rawtitle
        | jobname jobprofile jobprofilename positionname designation jobtitledescription
        jobcodedescr jobcodedescription jobdescr classtitle classificationtitle workingtitle titledescription roletitle
        stellenbezeichnung berufsbezeichnung puesto cargo poste | position job role jobrole occupation rank post
        | jobcode""",
    "organization": """organization organisation employer | organizationname organisationname employername company
        companyname org orgname firm firmname | companyraw jobcompanyname companycleaned legalentity agency agencyname
        institution arbeitgeber empresa entreprise | companyid employerid organizationid orgid rcid""",
    "start": """startdate start jobstartdate jobstart positionstartdate positionstart jobstartym
        | from fromdate datefrom
        startedon started startdt begindate begin begda validfrom effectivefrom effectivestartdate startyear startmonth
        fromyear datestarted jobentrydate positionentrydate jobbegindate rolestartdate starttime startym von beginn
        startdatum fechainicio datedebut""",
    "end": """enddate end jobenddate jobend positionenddate positionend jobendym | to todate dateto finishedon finished
        ended endedon enddt endda until validto effectiveto effectiveenddate endyear endmonth toyear dateended
        finishdate finish stopdate roleenddate endtime endym through thru bis ende enddatum fechafin datefin""",
    "date": """effdt effectivedate effdate effectiveon effective | eventdate actiondate changedate jobinformationdate
        dateofchange transactiondate | asof asofdate snapshotdate snapshot rosterdate roster censusdate snapshotmonth
        | year fiscalyear calendaryear fy payyear snapshotyear reportyear | date reportdate reportingdate period month
        payperiod extractdate datum""",
    "exit": """terminationdate termdate terminationdt exitdate separationdate leavingdate | lastdayworked
        lastdateworked lastworkingday""",
    "sequence": "effseq seqnumber sequence seq effectivesequence sequencenumber seqno",
    "action": """action actiontype actioncode | event eventtype businessprocesstype transactiontype changetype
        | eventreason actionreason changereason""",
    "status": "employmentstatus emplstatus employeestatus | hrstatus | status",
    "primary": """primary isprimary primaryjob isprimaryjob primaryflag primaryposition primaryindicator jobindicator
        | emplrcd emplrecord jobrecord jobrecordnumber employmentrecord emplrcdnbr""",
    "observed": """observed observedat observeddate profileupdated profileupdatedat profilelastupdated scrapedate
        scrapedat updateddt lastseen | lastupdated lastupdateddate updatedat""",
    "industry": "industry industryname companyindustry | sector naicsname naicsdescription | naics naicscode",
    "company_size": """companysize employersize organizationsize organisationsize firmsize orgsize | companyheadcount
        employeecount numberofemployees sizerange | size employees""",
    "graduation": "graduation graduationdate graduationyear graddate gradyear graduated | educationenddate degreedate",
    "salary": """salary annualsalary | basesalary annualrt annualrate annualpay basepay annualbasepay ftesalary
        fulltimesalary | pay payrate comprate compensation wage hourlyrate hourlypay hourlywage monthlysalary gehalt""",
    "pay_basis": "paybasis salarybasis payper payrateper paidper | compfrequency payfrequency paytype ratetype",
    "fte": "fte fulltimeequivalent ftepercent ftepct",
    "grade": """grade gradevalue paygrade salarygrade jobgrade | band payband joblevel gradelevel compensationgrade
        managementlevel""",
}
ROLES = tuple(_HEADERS)
_TIERS = {role: [set(tier.split()) for tier in names.split("|")] for role, names in _HEADERS.items()}

ROSTER_HEADERS = _TIERS["date"][2] | _TIERS["date"][3]
RECORD_NUMBER_HEADERS = _TIERS["primary"][1]
NAME_HEADERS = set().union(*_TIERS["person"][5:])
AS_OF_HEADERS = _TIERS["date"][2]
# These date the employment, not the job, so they serve only where nothing else does.
_HIRE_HEADERS = {"hiredate", "dateofhire", "hiredt", "datehired", "joindate", "dateofjoining"}
RESUME_HEADERS = {"description", "location", "summary", "url", "highlights", "notes", "employmenttype"}


def header_key(header: str) -> str:
    """A header without case, punctuation or a bracketed hint, as in "Start date (YYYY-MM-DD)"."""
    return re.sub(r"[\W_]+", "", re.sub(r"(?<=\S)\s*\(.*\)", "", header.replace("#", "number")).casefold())


def find_header(headers: Sequence[str], wanted: str, option: str) -> int:
    for spelling in (str, header_key):
        matches = [i for i, header in enumerate(headers) if spelling(header) == spelling(wanted)]
        if len(matches) > 1:
            raise InputError(under(option), f"two columns are headed {wanted!r}. Rename one of them.")
        if matches:
            return matches[0]
    raise InputError(under(option), f"there is no column {wanted!r}. The columns are {quoted(headers, 40)}.")


def header_score(cells: Sequence[str], named: Mapping[str, str | None]) -> int:
    """How many roles a row of cells names, which tells the header from a title above it."""
    keys = {header_key(cell) for cell in cells if len(cell) < 200}
    known = {role for role, tiers in _TIERS.items() if any(tier & keys for tier in tiers)}
    return len(known | {role for role, header in named.items() if header and header_key(header) in keys})


def assign_roles(headers: Sequence[str], named: Mapping[str, str | None]) -> dict[str, int]:
    """The position of each role's column. `named` overrides recognition, and an empty name switches a role off."""
    if unknown := [role for role in named if role not in ROLES]:
        raise InputError(under("column"), f"there is no role {quoted(unknown)}. The roles are {', '.join(ROLES)}.")
    roles = {role: find_header(headers, name, "column") for role, name in named.items() if name}
    keys = [header_key(header) for header in headers]

    def recognise(role: str, tiers: Sequence[set[str]]) -> None:
        for tier in tiers if role not in named else ():
            found = [i for i, key in enumerate(keys) if key in tier and i not in roles.values()]
            if len(found) > 1:
                raise InputError(
                    f"The columns {quoted(headers[i] for i in found)} could each be the {role}.",
                    name_column("Choose one with {}.", role),
                )
            if found:
                roles[role] = found[0]
                return

    for role, tiers in _TIERS.items():
        recognise(role, tiers)
    if "start" not in roles and "date" not in roles:
        recognise("start", [_HIRE_HEADERS])
    if "date" not in named and "date" in roles and keys[roles["date"]] == "year" and "month" in keys:
        raise InputError("The year and the month are in two columns. Join them into one, as in 2020-03.")
    if "title" not in roles:
        raise InputError(
            "No column looks like the job title.",
            name_column("Name it with {}.", "title"),
            f"The columns are {quoted(headers, 40)}.",
        )
    if "start" not in roles and "date" not in roles:
        raise InputError(
            "No column looks like a job's date.",
            name_column("Name it with {}.", "start"),
            name_column("For effective dates and rosters, use {}.", "date"),
            f"The columns are {quoted(headers, 40)}.",
        )
    return roles
