"""A file as people really save it gives the same records as a clean one, or a message."""

import csv
import io
import json
import random
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlwt
from numpy.testing import assert_array_equal

from costscreen.common.errors import InputError
from costscreen.common.progress import Cancelled
from costscreen.records import Source, read_records, read_table, records_from_frame, sheet_names
from costscreen.records.cells import Cells
from costscreen.records.reading import files, limits
from costscreen.records.reading.layout import Grid

HEADINGS = ["ID", "Home", "Born", "Weight", "Falls"]
ROWS = [
    ["00123", "Rosé Court", date(1935, 2, 1), 61.5, "Yes"],
    ["00124", "Bay View", date(1940, 12, 25), None, "No"],
    ["00125", "Rosé Court", date(1929, 7, 4), 1070.25, "No"],
    ["00126", "Bay View", date(1931, 3, 13), 55, "Yes"],
]


def written(separator=",", dates="%Y-%m-%d", decimal=".", **dialect):
    def cell(value):
        if isinstance(value, date):
            return value.strftime(dates)
        return str(value).replace(".", decimal) if isinstance(value, float) else value

    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, **{"lineterminator": "\n", **dialect})
    writer.writerows([HEADINGS, *([cell(value) for value in row] for row in ROWS)])
    return text.getvalue()


CLEAN = written()


def assert_as_clean(records):
    assert [column.name for column in records.columns] == HEADINGS
    assert list(records.text("id")) == [row[0] for row in ROWS]
    assert records.column("Home").levels == ("Bay View", "Rosé Court")
    assert list(records.values("Born")) == [(row[2] - date(1970, 1, 1)).days for row in ROWS]
    assert_array_equal(records.values("Weight"), [61.5, np.nan, 1070.25, 55])
    assert list(records.values("Falls")) == [1, 0, 0, 1]


SAVED_AS = {
    "clean": CLEAN,
    "tabs": written("\t"),
    "bars": written("|"),
    "decimal commas": written(";", decimal=","),
    "quoted decimal commas": written(decimal=","),
    "thousands": CLEAN.replace("1070.25", '"1,070.25"'),
    "declared separator": "sep=;\n" + written(";"),
    "day first": written(dates="%d/%m/%Y"),
    "month first": written(dates="%m/%d/%Y"),
    "two-digit years": written(dates="%d-%b-%y"),
    "long dates": written(dates="%A, %d %B %Y"),
    "times": written(dates="%d.%m.%Y 09:30"),
    "old Mac lines": written(lineterminator="\r"),
    "padded quotes": written(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "no last newline": CLEAN.strip(),
    "trailing separators": written(lineterminator=",\r\n"),
    "stray spaces": CLEAN.replace(",", " ,\u00a0"),
    "titles": "Quarterly export\nPrinted:,1 July\n\n" + CLEAN,
    "padded title": "Quarterly export,,,,\n,,,,\n" + CLEAN,
    "two-row headings": ",About,,Health,\n" + CLEAN,
    "units": CLEAN.replace("Falls\n", "Falls\n,,,kg,\n"),
    "empty rows": CLEAN.replace("00125", "\n,,,,\n  \n00125") + "\n\n",
    "total": CLEAN + "TOTAL,,,1186.75,2\n",
    "subtotals": CLEAN.replace("00125", ",Bay View Total,,9,\n00125") + ",Grand Total,,9,\n",
    "footer": CLEAN + "\nPrinted by the care system\n(4 rows affected)\n",
    "page break": CLEAN.replace("00125", ",".join(HEADINGS) + "\n00125"),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_csv_as_people_save_it(read, how):
    assert_as_clean(read(SAVED_AS[how]))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_usual_encodings(csv_file, encoding):
    assert_as_clean(read_records(csv_file(CLEAN, encoding=encoding)))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_single_accent_or_symbol_survives(csv_file, encoding):
    for character in "éüñßµ°£€½\u2019\u2013É" + "≥" * (encoding == "utf-8"):
        for text in (character, f"Ren{character}e", f"37{character}C"):
            table = read_table(csv_file(f"id,note\n1,{text}\n2,x\n", encoding=encoding))
            assert table.cell(0, 1) == text


def test_another_encoding_can_be_named(csv_file):
    path = csv_file("id,home\n1,Дом\n", encoding="cp1251")
    assert read_table(Source(str(path), encoding="cp1251")).cell(0, 1) == "Дом"


@pytest.mark.parametrize("seed", range(6))
def test_cells_and_row_numbers_agree_with_the_csv_module(csv_file, seed):
    rng = random.Random(seed)
    pools = [
        ["0", "1", ""],
        list("ABCD"),
        ["", "a,b", 'say "x"', "two\nlines", "é"],
        ["7", "x", "10"],
    ]
    rows = [[f"R{n}", *(rng.choice(pool) for pool in pools)] for n in range(rng.choice([5, 700]))]
    for _ in range(3):
        rows.insert(rng.randrange(len(rows)), [])
    text = io.StringIO()
    csv.writer(text).writerows([["Title"], ["id", "a", "b", "c", "d"], *rows])
    table = read_table(csv_file(text.getvalue()))
    found = {
        number: [table.cell(row, column) for column in range(5)]
        for row, number in enumerate(table.row_numbers)
    }
    assert found == {number: row for number, row in enumerate(rows, start=3) if row}


def test_a_file_of_many_blocks_agrees_with_pandas(tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=200_000), "rating": rng.integers(0, 4, 200_000)})
    frame.loc[150_000, "rating"] = 12
    frame.to_csv(tmp_path / "long.csv", index=False)
    records = read_records(tmp_path / "long.csv")
    for name in frame:
        assert_array_equal(records.values(name), frame[name])


def test_a_total_without_a_label_is_not_a_resident(read):
    rows = "".join(f"R{n},{80 + n},{n % 2},{n % 3}\n" for n in range(8))
    records = read(f"id,age,falls,pain\n{rows},668,4,7\n")
    assert len(records) == 8
    assert "row 10 (totals)" in records.notes[0]


def test_total_as_an_answer_and_a_lone_resident_stay(read):
    assert len(read("help,age\nNone,80\nPartial,81\nTotal,82\n")) == 3
    assert len(read("name,age,falls\nAnn Lee,80,1\nMary Anne van Dyke,,\n")) == 2


def test_repeated_and_absent_headings(read):
    records = read("Falls,falls,,Falls (2)\n1,0,5,7\n0,1,6,8\n")
    assert [c.name for c in records.columns] == ["Falls", "falls (3)", "Column 3", "Falls (2)"]
    assert "repeats headings" in records.notes[0]


def test_question_numbers_are_headings(read):
    assert read("Resident,1,2,3\nR1,A,B,C\nR2,D,A,A\n").column("1").levels == ("A", "D")


def test_rows_that_drop_their_last_blanks(read):
    assert_array_equal(read("a,b,c\n5,6,7\n5,6\n4,2\n").values("c"), [7, np.nan, np.nan])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ("\n,,\n", "is empty"),
        ("age,falls\n", "no rows under them"),
        ("80,1,2\n81,0,3\n", "no row of headings"),
        ("%PDF-1.7\nstream", "not a table"),
        ("\x89PNG\0\0\0\r", "not a table"),
        ("id,name,age\n1,Ann,80\n2,Lee, Bo,81\n3,Cy,82\n", "row 3 has 4 cells"),
        ("id,name,age\n1,Ann,80\n2,Bo,81\n3,C", "row 4 has 2 cells"),
        ('id,name,age\n1,"Ann,80\n2,Bo,81\n3,Cy,82\n', "quotation mark"),
        ('id,age,name\n1,80,"Ann\n2,81,Bo\n3,82,Cy\n', "quotation mark"),
        ("PK\x03\x04 cut short", "damaged"),
    ],
)
def test_files_that_cannot_be_read(csv_file, text, message):
    with pytest.raises(InputError, match=f"records.csv.*{message}"):
        read_records(csv_file(text))


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="was not found"):
        read_records(tmp_path / "none.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_records(tmp_path)


def test_damaged_files_only_ever_raise_input_error(tmp_path, workbook_file):
    rng, refused = random.Random(0), 0
    for original in (SAVED_AS["titles"].encode(), workbook_file(A=[HEADINGS, *ROWS]).read_bytes()):
        for _ in range(100):
            content = bytearray(original)
            for _ in range(rng.randint(1, 6)):
                content[rng.randrange(len(content))] = rng.choice(b'",;\n\r-1x\xff')
            (tmp_path / "damaged").write_bytes(content)
            try:
                assert len(read_records(tmp_path / "damaged"))
            except InputError:
                refused += 1
    assert 0 < refused < 200


@pytest.mark.parametrize(
    ("text", "choice", "cause", "value"),
    [
        ("id;x\n1;1.234\n", {"decimal": ","}, "decimals or thousands", 1234),
        ('id,x\n1,"1,234"\n', {"decimal": ","}, "decimals or thousands", 1.234),
        ("id,x\n1,01/02/1970\n", {"date_order": "day_first"}, "day first or month first", 31),
    ],
)
def test_an_ambiguous_file_is_not_guessed(csv_file, text, choice, cause, value):
    path = csv_file(text)
    with pytest.raises(InputError, match=f"row 2.*{cause}"):
        read_records(path).values("x")
    assert read_records(Source(str(path), **choice)).values("x") == [value]


def test_a_chosen_header_row(csv_file):
    table = read_table(Source(str(csv_file("a,b\nage,falls\n80,1\n")), header_row=2))
    assert (table.headings, list(table.row_numbers)) == (("age", "falls"), [3])


def test_workbook_with_a_cover_and_an_offset_table(workbook_file):
    offset = [[], [None, "Export"], [], *([None, *row] for row in [HEADINGS, *ROWS])]
    path = workbook_file(Notes=[["About", "this"]] * 30, Data=offset)
    records = read_records(path)
    assert_as_clean(records)
    assert list(records.row_numbers) == [5, 6, 7, 8]
    assert sheet_names(path) == ("Notes", "Data")
    assert read_table(Source(str(path), sheet="data ")).sheet == "Data"
    with pytest.raises(InputError, match=r'no sheet "Q3".*Notes, Data'):
        read_table(Source(str(path), sheet="Q3"))


def test_an_empty_template_is_not_replaced_by_its_guide(workbook_file):
    with pytest.raises(InputError, match="no rows of records in Records"):
        read_records(workbook_file(Records=[HEADINGS], Guide=[["a", "b"], ["c", "d"]]))


def test_merged_cells_fill_their_rows(workbook_file):
    rows = [["Home", "Age"], ["North", 80], [None, 81], ["South", 82]]
    path = workbook_file(lambda book: book["A"].merge_cells("A2:A3"), A=rows)
    assert list(read_records(path).text("Home")) == ["North", "North", "South"]


def test_uncalculated_formulas_are_not_read_as_blanks(workbook_file):
    with pytest.raises(InputError, match="B2 holds a formula"):
        read_records(workbook_file(A=[["a", "b"], [1, "=A2+1"]]))


def test_xls_and_ods(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("A")
    for row, cells in enumerate([HEADINGS, *ROWS]):
        for column, value in enumerate(cells):
            style = "D/M/YYYY" if isinstance(value, date) else "General"
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=style))
    book.save(tmp_path / "a.xls")
    pd.DataFrame(ROWS, columns=HEADINGS).to_excel(tmp_path / "a.ods", index=False)
    for name in ("a.xls", "a.ods"):
        assert_as_clean(read_records(tmp_path / name))


@pytest.mark.parametrize(("suffix", "writer"), [("sav", "sav"), ("dta", "dta"), ("xpt", "xport")])
def test_statistics_packages(tmp_path, suffix, writer):
    frame = pd.DataFrame(ROWS, columns=HEADINGS)
    path = tmp_path / f"a.{suffix}"
    if suffix == "xpt":
        frame["Home"] = "Bay View"
    getattr(pyreadstat, f"write_{writer}")(frame, path)
    records = read_records(path)
    assert list(records.text("ID")) == list(frame["ID"])
    assert_array_equal(records.values("Weight"), frame["Weight"])
    assert records.values("Born")[0] == (ROWS[0][2] - date(1970, 1, 1)).days
    path.write_bytes(b"not what it says" * 50)
    with pytest.raises(InputError, match="damaged"):
        read_records(path)


def test_spss_labels(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"walk": [3.0, 1, 2], "age": [80.0, 999, 91]}),
        tmp_path / "a.sav",
        column_labels={"walk": "Walks with"},
        variable_value_labels={
            "walk": {1: "stick", 2: "frame", 3: "chair"},
            "age": {999: "Refused"},
        },
        variable_measure={"walk": "ordinal"},
    )
    records = read_records(tmp_path / "a.sav")
    assert records.column("walk").title == "Walks with"
    assert list(records.values("walk")) == [2, 0, 1]
    assert_array_equal(records.values("age"), [80, np.nan, 91])


def test_frames_are_typed_as_files_are():
    assert_as_clean(records_from_frame(pd.DataFrame(ROWS, columns=HEADINGS), "frame"))
    frame = pd.DataFrame({"a": pd.array([True, None, False]), "b": pd.array([3, None, 7])})
    records = records_from_frame(frame, "frame")
    assert_array_equal(records.values("a"), [1, np.nan, 0])
    assert_array_equal(records.values("b"), [3, np.nan, 7])


@pytest.mark.parametrize("limit", ["MOST_ROWS", "MOST_COLUMNS", "MOST_CELLS", "MOST_BYTES"])
def test_limits(csv_file, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match="limit"):
        read_records(csv_file(CLEAN))


def test_a_workbook_that_unpacks_past_the_limit(workbook_file, monkeypatch):
    path = workbook_file(A=[HEADINGS, *ROWS])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/large.xml", b" " * 2_000_000)
    monkeypatch.setattr(limits, "MOST_BYTES", 1_000_000)
    with pytest.raises(InputError, match="unpacks to 2 MB"):
        read_records(path)


def test_a_far_cell_is_refused_but_far_formatting_is_not(workbook_file):
    def stray(book):
        book["A"]["XFD3000"] = "x"

    def formatting(book):
        book["A"]["XFD3000"].number_format = "0.00"

    with pytest.raises(InputError, match="stray cells"):
        read_records(workbook_file(stray, A=[HEADINGS, *ROWS]))
    assert_as_clean(read_records(workbook_file(formatting, A=[HEADINGS, *ROWS])))


def test_progress_rises_and_cancels_at_any_point(csv_file, workbook_file):
    for path in (csv_file(CLEAN), workbook_file(A=[HEADINGS, *ROWS])):
        seen = []
        read_records(path, seen.append)
        assert seen == sorted(seen)
        assert seen[-1] == pytest.approx(1)
        for stop in seen:

            def cancel(done, stop=stop):
                if done >= stop:
                    raise Cancelled

            with pytest.raises(Cancelled):
                read_records(path, cancel)


@pytest.mark.parametrize(
    "title", ["Home:,Rose\nDate:,2020-01-01\n", "Home,Rose\nBy,Ann\n\n", "Costs, for July\n\n"]
)
def test_titles_as_wide_as_a_narrow_table(csv_file, title):
    table = read_table(csv_file(f"{title}feature,cost\nage,1\nbmi,4\n"))
    assert (table.headings, len(table)) == (("feature", "cost"), 2)


def test_a_cost_sheet_keeps_features_that_sound_like_totals(csv_file):
    table = read_table(csv_file("feature,cost\n\nage,low\ncount,2\ntotal cholesterol,\nbmi,4\n"))
    assert list(table.text("feature")) == ["age", "count", "total cholesterol", "bmi"]
    assert_array_equal(table.numbers("cost"), [np.nan, 2, np.nan, 4])


def test_subtotals_among_resident_numbers_and_a_closing_average(read):
    assert len(read("id,a\nR1,5\nTotal North,5\nR2,6\nSouth total,6\nAverage,5.5\n")) == 2


def test_a_new_format_is_one_reader_and_one_line(tmp_path, monkeypatch):
    def read_json(content, source, progress):
        columns = zip(*json.loads(content), strict=True)
        return Grid("rows.json", [Cells.of(column) for column in columns], likely_decimal=".")

    monkeypatch.setitem(files.READERS, ".json", read_json)
    path = tmp_path / "rows.json"
    path.write_text(json.dumps([["Export", ""], ["Age", "Falls"], ["81", "Yes"], ["90", "No"]]))
    assert_array_equal(read_records(path).values("Age"), [81, 90])
