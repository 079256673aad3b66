"""Reading O*NET as its publisher ships it: a zip or a folder, of text, CSV or Excel files."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from careergraph.errors import InputError
from careergraph.messages import under
from careergraph.options.declaring import PathName

_CODE = "O*NET-SOC Code"
# Each table of titles, with its column. Later releases call the alternate titles Job Titles, and split Skills in two.
_TITLES = {
    "Alternate Titles": "Alternate Title",
    "Job Titles": "Job Title",
    "Sample of Reported Titles": "Reported Job Title",
}
_RATINGS = ("Skills", "Essential Skills", "Transferable Skills", "Knowledge")
_TOOLS = {"Technology Skills": "Example", "Software Skills": "Workplace Example"}
_USERS_OF_A_RARE_TOOL = 10  # occupations
_EDUCATION = ("Education", "Education Training and Experience")
# The years of schooling in each category of the required level of education.
_YEARS_OF_SCHOOL = dict(enumerate((10, 12, 13, 13, 14, 16, 17, 18, 19, 20, 21, 22), 1))
# The job values that it gives, by their tables, elements and scales.
_VALUES = {
    ("Interests", "Career Interest Types"): {"hands_on": ("1.B.1.a", "OI")},
    ("Work Activities",): {"physical": ("4.A.3.a.1", "IM"), "lifting": ("4.A.3.a.2", "IM")},
    ("Work Context",): {
        "sitting": ("4.C.2.d.1.a", "CX"),
        "standing": ("4.C.2.d.1.b", "CX"),
        "bending": ("4.C.2.d.1.h", "CX"),
        "outdoors": ("4.C.2.a.1.c", "CX"),
        "noise": ("4.C.2.b.1.a", "CX"),
        "hazards": ("4.C.2.c.1.d", "CX"),
        "time_pressure": ("4.C.3.d.1", "CX"),
        "conflict": ("4.C.1.d.1", "CX"),
    },
}
VALUE_SCALES = {
    name: 7 if scale == "OI" else 5 for elements in _VALUES.values() for name, (_, scale) in elements.items()
}  # the top of each
_LARGEST_TABLE_BYTES = 200_000_000

File = Path | zipfile.Path


def _table_name(file: File | PurePath) -> str:
    """The CSV edition writes Sample of Reported Titles as sample_of_reported_titles."""
    return " ".join(
        word if word in ("of", "and") else word.capitalize() for word in re.findall("[a-z]+", file.stem.lower())
    )


def are_the_tables(files: Iterable[File | PurePath]) -> bool:
    """Whether some files are named as O*NET's occupations and titles are, which every edition has."""
    names = set(map(_table_name, files))
    return "Occupation Data" in names and not names.isdisjoint(_TITLES)


@dataclass(frozen=True)
class Onet:
    files: Mapping[str, File]  # by the table's name

    @staticmethod
    def at(source: PathName) -> "Onet":
        path = Path(source).expanduser()
        if path.is_dir():
            found: list[File] = [*path.glob("*"), *path.glob("*/*")]
        elif zipfile.is_zipfile(path):
            archive = zipfile.ZipFile(path)
            found = [
                zipfile.Path(archive, each.filename)
                for each in archive.infolist()
                if each.file_size <= _LARGEST_TABLE_BYTES
            ]
        else:
            raise InputError(under("occupations"), f"{source} is not a folder or a zip file.")
        onet = Onet({_table_name(file): file for file in found if file.suffix.lower() in (".txt", ".csv", ".xlsx")})
        if not are_the_tables(onet.files.values()):
            raise InputError(
                under("occupations"),
                f"{source} lacks the tables Occupation Data and Job Titles (or Alternate Titles). "
                "Download the O*NET database, as text, CSV or Excel, from onetcenter.org/database.html.",
            )
        return onet

    @property
    def credit(self) -> str:
        """The notice that O*NET's licence asks for."""
        notes = self.files["Read Me"].read_text("utf-8", "replace") if "Read Me" in self.files else ""
        release = re.search(r"O\*NET (\d+\.\d+)", notes)
        return (
            f"This includes information from the O*NET {release[1] + ' ' if release else ''}Database by the U.S. "
            "Department of Labor, Employment and Training Administration (USDOL/ETA), used under the CC BY 4.0 "
            "license. O*NET® is a trademark of USDOL/ETA. careergraph has modified this information, and USDOL/ETA "
            "has not approved, endorsed or tested the modifications."
        )

    def _table(self, name: str, *columns: str, optional: str | None = None) -> pd.DataFrame:
        """The rows that have all the columns. Earlier releases lack the `optional` one, which is then blank."""
        file = self.files[name]
        try:
            if file.suffix.lower() == ".xlsx":
                workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.read_bytes()))
                headers, *rows = workbook.get_sheet_by_index(0, load_merged_cells=False).to_python(empty_as_none=True)
                table = pd.DataFrame(rows, columns=headers, dtype=str)
            elif file.suffix.lower() == ".csv":
                table = pd.read_csv(io.BytesIO(file.read_bytes()), dtype=str)
            else:
                table = pd.read_csv(io.BytesIO(file.read_bytes()), sep="\t", dtype=str, quoting=csv.QUOTE_NONE)
            wanted = table[[_CODE, *columns]].rename(columns={_CODE: "code"}).dropna()
            return wanted.assign(**{optional: table.get(optional, "")}) if optional else wanted
        except (KeyError, ValueError, CalamineError, zipfile.BadZipFile) as error:
            raise InputError(under("occupations"), f"{file.name} is not as O*NET ships it ({error}).") from error

    def occupations(self) -> pd.DataFrame:
        """A table of code, title and description, in order of code."""
        table = self._table("Occupation Data", "Title", "Description").rename(columns=str.lower)
        return table.sort_values("code", ignore_index=True)

    def titles(self) -> pd.DataFrame:
        """A table of code, title, and whether the occupation's holders really reported that title."""
        return pd.concat(
            self._table(name, column).rename(columns={column: "title"}).assign(is_reported=name.startswith("Sample"))
            for name, column in _TITLES.items()
            if name in self.files
        )

    def tasks(self) -> "pd.Series[str]":
        """By code: what its holders do."""
        if "Task Statements" not in self.files:
            return pd.Series(dtype=str)
        return self._table("Task Statements", "Task").groupby("code")["Task"].agg(" ".join)

    def tools(self) -> "pd.Series[str]":
        """By code: the software that its job advertisements ask for, or that few other occupations use."""
        if not (name := next((name for name in _TOOLS if name in self.files), None)):
            return pd.Series(dtype=str)
        table = self._table(name, _TOOLS[name], optional="In Demand").rename(columns={_TOOLS[name]: "tool"})
        is_rare = table.groupby("tool")["code"].transform("nunique") <= _USERS_OF_A_RARE_TOOL
        return table[is_rare | (table["In Demand"] == "Y")].groupby("code")["tool"].agg("; ".join)

    def job_zones(self) -> "pd.Series[float]":
        """By code: how much preparation it takes, from 1 to 5."""
        if "Job Zones" not in self.files:
            return pd.Series(dtype=float)
        return pd.to_numeric(self._table("Job Zones", "Job Zone").set_index("code")["Job Zone"], errors="coerce")

    def needs(self) -> pd.DataFrame:
        """By code, a column for each skill and field of knowledge: its level times its importance, from 0 to 1."""
        tables = [
            self._table(name, "Element Name", "Scale ID", "Data Value") for name in _RATINGS if name in self.files
        ]
        if not tables:
            return pd.DataFrame()
        ratings = pd.concat(tables).astype({"Data Value": float})
        by_scale = ratings.pivot_table("Data Value", "code", ["Scale ID", "Element Name"])
        return pd.DataFrame(by_scale["LV"] / 7 * by_scale["IM"] / 5)

    def _ratings(self, names: Sequence[str], *columns: str) -> pd.DataFrame:
        """The ratings in the first of these tables that is there, or else no rows."""
        wanted = ["Element ID", "Scale ID", *columns, "Data Value"]
        name = next((name for name in names if name in self.files), None)
        table = pd.DataFrame(columns=["code", *wanted]) if name is None else self._table(name, *wanted)
        return table.assign(value=pd.to_numeric(table["Data Value"], errors="coerce"))

    def values(self) -> pd.DataFrame:
        """By code, a column for each job value whose table is there."""
        columns = {}
        for names, elements in _VALUES.items():
            table = self._ratings(names)
            for name, (element, scale) in elements.items():
                if len(rows := table[(table["Element ID"] == element) & (table["Scale ID"] == scale)]):
                    columns[name] = rows.groupby("code")["value"].mean()
        return pd.DataFrame(columns)

    def schooling(self) -> pd.DataFrame:
        """By code, the years of school that a quarter of its holders say will do, and that half of them do."""
        table = self._ratings(_EDUCATION, "Category")
        table = table[table["Scale ID"] == "RL"]
        table = table.assign(years=pd.to_numeric(table["Category"]).map(_YEARS_OF_SCHOOL)).sort_values("years")
        percent = table.groupby("code")["value"].cumsum()
        return pd.DataFrame(
            {
                name: table[percent >= part].groupby("code")["years"].min()
                for name, part in (("least", 25), ("usual", 50))
            }
        )

    def related(self) -> pd.DataFrame:
        """A table of code, related code and rank, which is 1 for the closest."""
        if "Related Occupations" not in self.files:
            return pd.DataFrame(columns=["code", "related", "rank"])
        table = self._table("Related Occupations", f"Related {_CODE}", "Index")
        table = table.set_axis(["code", "related", "rank"], axis=1)
        return table.assign(rank=pd.to_numeric(table["rank"]).astype(int))
