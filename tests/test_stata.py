"""Stata files go in and come out, on every pandas that is allowed."""

from datetime import date

import pandas as pd
import pyarrow as pa
import pytest
from support import careers, run

import careergraph as cg
from careergraph.support.writing import RowStream, write_rows


@pytest.fixture
def written(tmp_path):
    """Columns are written for Stata, and their file's path is returned."""

    def write(columns):
        table = pa.table(columns)
        write_rows(RowStream(table.schema, table.to_batches()), tmp_path / "out.dta")
        return tmp_path / "out.dta"

    return write


def test_stata_files_go_in_and_come_out(tmp_path):
    rows = careers((30, [("Cook", 20), ("Chef à la carte", None)]), (9, [("Cook", 31)]))
    typed = rows.astype({"title": "category", "start_date": "datetime64[ns]", "end_date": "datetime64[ns]"})
    typed.to_stata(
        tmp_path / "in.dta", write_index=False, version=118, convert_dates={"start_date": "td", "end_date": "tm"}
    )
    pd.testing.assert_frame_equal(cg.moves(tmp_path / "in.dta"), cg.moves(rows))
    rows.assign(**{"Badge no.": "007", "pay": 41_000.5}).to_csv(tmp_path / "in.csv", index=False)
    cg.fit(rows).save(tmp_path / "model.cg")
    assert run("label", tmp_path / "model.cg", tmp_path / "in.csv", "-o", tmp_path / "out.dta").returncode == 0
    out = pd.read_stata(tmp_path / "out.dta")
    assert out["promotion"].sum() == 30
    assert out["pay"][0] == 41_000.5
    assert out["Badge_no_"][0] == "007"
    assert out["start_date"][0] == pd.Timestamp("2000")
    assert out["title"][1] == "Chef à la carte"


@pytest.mark.parametrize("header", ["Start date", "2nd", "if", "a very long header " * 3, "Début (jour)"])
@pytest.mark.parametrize("value", [date(2001, 2, 3), "Cook"])
def test_any_header_is_written_beside_dates(header, value, written):
    out = pd.read_stata(written({header: [value], "Start_date": [date(1999, 1, 1)]}))
    assert out.columns.is_unique
    assert all(name.isidentifier() and len(name) <= 32 for name in out)
    assert out.iloc[0].tolist() == [pd.Timestamp(value) if isinstance(value, date) else value, pd.Timestamp("1999")]


@pytest.mark.parametrize("kind", [pa.string(), pa.date32(), pa.date64(), pa.timestamp("us")])
def test_a_date_is_its_days_since_1960_however_far(kind, written):
    days = [date(1000, 1, 1), date(1959, 12, 31), date(2020, 2, 29), date(2999, 12, 31), date(9999, 12, 31)]
    path = written({"day": pa.array([*days, None]).cast(kind)})
    counted = pd.read_stata(path, convert_dates=False)["day"]
    assert counted[:-1].tolist() == [(day - date(1960, 1, 1)).days for day in days]
    assert counted.isna().iloc[-1]
    assert [each.date() for each in pd.read_stata(path)["day"][:-1]] == days


def test_histories_that_end_in_9999_are_labelled_and_read_back(tmp_path):
    rows = careers((30, [("Cook", 20), ("Chef", None)]), (9, [("Cook", 31)]))
    ends = [date.fromisoformat(day) for day in rows["end_date"].fillna("9999-12-31")]
    rows.assign(end_date=ends).to_parquet(tmp_path / "in.parquet")
    cg.fit(rows).save(tmp_path / "model.cg")
    assert run("label", tmp_path / "model.cg", tmp_path / "in.parquet", "-o", tmp_path / "out.dta").returncode == 0
    pd.testing.assert_frame_equal(cg.moves(tmp_path / "out.dta"), cg.moves(rows))


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["4.1", "4.2", "4.1"], [4.1, 4.2, 4.1]),
        (["41000.50", "7"], [41000.5, 7]),
        (["4.1", "4.10"], None),
        (["4", "4.0"], None),
        (["0.1", "0.10000000000000000001"], None),
        (["007", "8"], None),
        (["2021-02-28", "2021-02-30"], None),
    ],
)
def test_text_becomes_numbers_only_if_different_values_stay_different(texts, expected, written):
    assert pd.read_stata(written({"code": texts}))["code"].tolist() == (expected or texts)


@pytest.mark.parametrize("count", [0, 2])
def test_empty_columns_are_written(count, written):
    kinds = {"text": pa.string(), "day": pa.date32(), "flag": pa.bool_(), "nothing": pa.null()}
    out = pd.read_stata(written({name: pa.nulls(count, kind) for name, kind in kinds.items()}))
    assert out.shape == (count, len(kinds))


def test_every_column_has_a_label(tmp_path):
    rows = careers((30, [("Cook", 20), ("Chef", None)])).assign(**{"Badge no.": "007", "timing": "early shift"})
    rows.to_csv(tmp_path / "in.csv", index=False)
    cg.fit(rows).save(tmp_path / "model.cg")
    assert run("label", tmp_path / "model.cg", tmp_path / "in.csv", "-o", tmp_path / "out.dta").returncode == 0
    with pd.read_stata(tmp_path / "out.dta", iterator=True) as reader:
        labels = reader.variable_labels()
    assert labels["Badge_no_"] == "Badge no."
    assert labels["timing"] == "timing"
    assert labels["careergraph_timing"] == "Whether the move was early, typical or late."
    assert all(" " in label and not label.endswith("...") for label in list(labels.values())[rows.shape[1] :])


def test_a_null_character_does_not_end_a_text(written):
    assert pd.read_stata(written({"title": ["Line\0Cook"]}))["title"].tolist() == ["Line\ufffdCook"]


def test_values_may_share_a_label_or_have_none(tmp_path):
    rows = careers((30, [("1", 20), ("3", None)]), (9, [("2", 20), ("40", None)])).astype({"title": float})
    labels = {"title": {1: "Cook", 2: "Cook", 3: "Chef"}}
    rows.fillna("").to_stata(tmp_path / "in.dta", write_index=False, value_labels=labels)
    moves = cg.moves(tmp_path / "in.dta")
    assert moves.value_counts(["from_title", "to_title"]).to_dict() == {("Cook", "Chef"): 30, ("Cook", "40"): 9}
