import openpyxl
import pytest

from costscreen.records import ImportPlan, Source, read_records


@pytest.fixture
def csv_file(tmp_path):
    def write(text, name="records.csv", encoding="utf-8"):
        path = tmp_path / name
        path.write_bytes(text.encode(encoding))
        return path

    return write


@pytest.fixture
def workbook_file(tmp_path):
    def write(edit=None, **sheets):
        workbook = openpyxl.Workbook()
        workbook.remove(workbook.active)
        for title, rows in sheets.items():
            sheet = workbook.create_sheet(title)
            for row in rows:
                sheet.append(row)
        if edit:
            edit(workbook)
        workbook.save(tmp_path / "records.xlsx")
        return tmp_path / "records.xlsx"

    return write


@pytest.fixture
def read(csv_file):
    """Records from the text of a CSV file, with any other choices of an ImportPlan."""
    return lambda text, **plan: read_records(ImportPlan(Source(str(csv_file(text))), **plan))


@pytest.fixture
def read_column(read):
    """Records with one column of interest, beside a column of resident numbers."""

    def read_one(cells, name="item", **plan):
        rows = "".join(f'R{row},"{cell}"\n' for row, cell in enumerate(cells))
        return read(f"id,{name}\n{rows}", **plan)

    return read_one
