import openpyxl
import pytest

from costscreen.cohort import (
    CostRow,
    CostSheet,
    check_question,
    read_cost_sheet,
    read_survey,
    write_cost_sheet,
)
from costscreen.common.errors import InputError

SHEET = (
    CostSheet(tuple(map(CostRow, ("age", "=1+1", "hba1c", "lipids", "gait", "névé"))), "minutes")
    .with_cost(["age"], "low")
    .with_cost(["hba1c", "lipids"], "laboratory")
    .with_cost(["gait"], 2.125)
    .with_group(["hba1c", "lipids"], "blood", 2.1)
    .with_use(["age"], "always")
    .with_use(["névé"], "never")
    .with_deficit(["gait", "=1+1"])
)


@pytest.fixture
def saved(tmp_path):
    def saved(text):
        (tmp_path / "costs.csv").write_text(text, encoding="utf-8")
        return tmp_path / "costs.csv"

    return saved


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("sheet", [SHEET, SHEET.with_survey([("laboratory", 6.5)])])
def test_a_sheet_comes_back_as_it_was_saved(tmp_path, suffix, sheet):
    write_cost_sheet(sheet, tmp_path / f"costs{suffix}")
    assert read_cost_sheet(tmp_path / f"costs{suffix}") == sheet


def test_a_name_is_never_a_formula(tmp_path):
    write_cost_sheet(SHEET, tmp_path / "costs.xlsx")
    write_cost_sheet(SHEET, tmp_path / "costs.csv")
    assert openpyxl.load_workbook(tmp_path / "costs.xlsx").active["A3"].data_type == "s"
    assert "\n'=1+1," in (tmp_path / "costs.csv").read_text(encoding="utf-8")


def test_a_sheet_as_people_type_it(saved):
    text = (
        "Our costs\n\nFeature;Cost;Group;Group cost;Deficit;Use;Comment\n"
        "a; LOW ;;;Y;Always;x\nb;1,5;Blood;2,5;;;\nc;Laboratory;blood;;no;;\nd;;;;;never;\n"
    )
    assert read_cost_sheet(saved(text)).rows == (
        CostRow("a", 0, "low", deficit=True, use="always"),
        CostRow("b", 1.5, "", "Blood", 2.5),
        CostRow("c", 9, "laboratory", "Blood", 2.5),
        CostRow("d", 0, use="never"),
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("feature,cost\na,1\nb,-2\n", 'row 3, column "cost": "-2"'),
        ("feature,cost\na,1\nb,cheap\n", 'row 3, column "cost": "cheap"'),
        ("feature,cost\na,1\nb,\nc,1\n", 'row 3, column "cost"'),
        ("feature,cost\na,1\nb,inf\n", 'row 3, column "cost"'),
        ("feature,cost\na,1\nA,2\n", "also in row 2"),
        ("feature,cost,use\na,1,maybe\n", 'column "use"'),
        ("feature,cost,deficit\na,1,half\n", 'column "deficit"'),
        ("feature,cost,group,group_cost\na,1,g,2\nb,1,g,3\n", "differs"),
        ("feature,cost,group,group_cost\na,1,,2\n", "has no group"),
        ("feature,cost,group,grup_cost\na,1,g,2\n", '"group_cost"'),
        ("feature,cost,cost\na,1,2\n", 'one column headed "cost"'),
        ("age,frail\n80,1\n", "not a cost sheet"),
    ],
)
def test_a_mistake_is_named_with_its_place(saved, text, words):
    with pytest.raises(InputError, match=f"costs.csv.*{words}"):
        read_cost_sheet(saved(text))


def test_edits_keep_a_sheet_sound():
    assert {row.group_cost for row in SHEET.with_group(["gait"], "blood", 4).rows[2:5]} == {4}
    with pytest.raises(InputError, match="zero or more"):
        SHEET.with_cost(["age"], -1)
    with pytest.raises(InputError, match="no row"):
        SHEET.with_use(["height"], "never")


@pytest.mark.parametrize(
    "text",
    [
        "Respondent,Demographics,Lab tests\n1,10,2\n2,8,5\n3,9,\n",
        "category,rating\ndemographic,10\ndemographic,8\nlaboratory,2\nLaboratory,5\n",
    ],
)
def test_an_own_survey_costs_eleven_less_the_median(saved, text):
    survey = read_survey(saved(text))
    assert survey == (("demographic", 2), ("laboratory", 7.5))
    sheet = SHEET.with_survey(survey).with_cost(["age"], "laboratory")
    assert [row.cost for row in sheet.rows] == [7.5, 1, 7.5, 7.5, 2.125, 1]
    assert sheet.with_survey(()).rows[0].cost == 9


def test_a_rating_off_the_scale_is_refused(saved):
    with pytest.raises(InputError, match=r'row 3.*"11"'):
        read_survey(saved("examination,laboratory\n3,4\n11,2\n"))


def test_a_row_taken_for_a_total_is_reported(saved, ask, residents):
    sheet = read_cost_sheet(saved("feature,cost\nd0,1\nweight,2\nTotal,3\n"))
    findings = {f.name: f.message for f in check_question(*ask(residents, costs=sheet))}
    assert sheet.features == ("d0", "weight")
    assert "row 4" in findings["cost_sheet_note"]


def test_subtotals_are_skipped_and_a_feature_called_total_is_not(saved):
    text = "a,1\nb,2\nSubtotal,3\ntotal,high\ncount,4\nSubtotal,5\nGrand total,8\nTotal:,\n"
    assert read_cost_sheet(saved(f"feature,cost\n{text}")).features == ("a", "b", "total", "count")
