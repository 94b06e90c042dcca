import numpy as np
import openpyxl
import pandas as pd
import pytest

from costscreen.cohort import (
    Question,
    build_cohort,
    example_question,
    example_records,
    load_mapping,
    match_presets,
    save_mapping,
    write_example_export,
    write_template,
)
from costscreen.cohort.presets import preset_named
from costscreen.common.errors import InputError
from costscreen.records import ImportPlan, Source, code_like, read_records, records_from_frame


def table(headings, answers):
    random = np.random.default_rng(0)
    return pd.DataFrame({heading: random.choice(answers, 60) for heading in headings})


def questions(count):
    return [f"Q{number + 1}" for number in range(count)]


@pytest.mark.parametrize(
    "first", ["Q1", "ACFI 01 Nutrition", "acfi_q1", "Nutrition", "1. Nutrition"]
)
def test_acfi_ratings_are_ordered_labelled_and_free(first):
    frame = table([first, *questions(12)[1:]], list("bCD")).assign(ADL=["H", "L"] * 30)
    records = records_from_frame(frame)
    mapping = match_presets(records)
    coded = records_from_frame(frame, columns=mapping.codings(records))
    column = coded.columns[0]
    assert (column.label, column.instrument, column.levels) == ("Nutrition", "ACFI", tuple("ABCD"))
    assert coded.values("ADL")[:2].tolist() == [3, 1]
    assert {row.cost for row in mapping.cost_sheet(coded).rows} == {0}
    assert mapping.index(coded) is None


@pytest.mark.parametrize(
    "frame",
    [
        table(["Q1", "Q2", "Age", "Sex"], list("ABCD")),
        table(questions(12), [1, 2, 3, 4]),
        table(questions(20), list("ABCD")),
        table(["diabetes", "hypertension", "falls", "arthritis", "anaemia", "class"], [0, 1]),
    ],
)
def test_other_tables_are_left_alone(frame):
    assert match_presets(records_from_frame(frame)).matches == ()


def test_whole_tables_of_other_kinds_are_left_alone(data):
    for file in ("tasks/residents/records.csv", "residents/rccsu2018.csv", "icare/heart.csv"):
        assert match_presets(read_records(data / file)).matches == ()


def test_an_acc_scores_get_their_ranges_and_missing_codes():
    frame = pd.DataFrame(
        {"RUG-ADL": [4, 18, 99] * 10, "AKPS": [10, 50, 100] * 10, "Braden Score": [6, 20, 23] * 10}
    )
    frame.loc[0, "AKPS"] = 120
    records = records_from_frame(frame)
    coded = records_from_frame(frame, columns=match_presets(records).codings(records))
    np.testing.assert_array_equal(coded.values("RUG-ADL")[:3], [4, 18, np.nan])
    assert [(problem.column, problem.value) for problem in coded.problems] == [("AKPS", "120")]


def test_a_corrected_mapping_serves_next_quarter(tmp_path):
    frame = table([*questions(11), "CHC rating Q", "Gone"], list("ABCD"))
    mapping = match_presets(records_from_frame(frame)).without("Q2")
    mapping = mapping.with_match("CHC rating Q", "acfi", "Complex care")
    save_mapping(mapping.with_match("Gone", "ACFI", "Mobility"), tmp_path / "mapping.json")
    reloaded = load_mapping(tmp_path / "mapping.json")
    later = records_from_frame(frame.drop(columns="Gone").rename(columns=str.lower))
    labels = {column.name: column.label for column in reloaded.codings(later)}
    assert labels["chc rating q"] == "Complex care" and "q2" not in labels
    assert reloaded.absent(later) == ("Gone",)


@pytest.mark.parametrize("text", ["", "[1]", '{"matches": [], "version": 2}'])
def test_a_wrong_mapping_file_is_refused(tmp_path, text):
    (tmp_path / "mapping.json").write_text(text)
    with pytest.raises(InputError, match=r"mapping\.json"):
        load_mapping(tmp_path / "mapping.json")


def test_the_example_is_shaped_like_the_study():
    records = example_records()
    cohort = build_cohort(records, example_question())
    assert "Synthetic" in records.name
    assert (len(cohort), cohort.positive.sum(), len(set(cohort.facility))) == (592, 258, 10)
    assert (cohort.costs.prices.count(0), cohort.costs.prices.count(1)) == (35, 32)
    assert sorted(np.take(cohort.costs.prices, cohort.deficits.features)) == [0] * 3 + [1] * 32
    assert all(column.label for column in cohort.features) and not cohort.dropped
    blank = [np.isnan(records.values(c.name)).mean() for c in records.columns if "score" in c.label]
    assert blank == pytest.approx([0.36, 0.42], abs=0.005)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_untidy_export_gives_the_example_without_cleaning(tmp_path, suffix):
    path = tmp_path / f"export{suffix}"
    write_example_export(path)
    raw = read_records(path)
    mapping = match_presets(raw)
    records = read_records(ImportPlan(Source(str(path)), mapping.codings(raw)))
    sheet = mapping.cost_sheet(records).with_use(["eFI score"], "")
    cohort = build_cohort(records, Question(index=mapping.index(records), costs=sheet))
    tidy = build_cohort(example_records(), example_question())
    np.testing.assert_array_equal(cohort.deficits.scores, tidy.deficits.scores)
    assert cohort.flow.left_out == (("copy of another row", 3),)
    assert [(each.column, each.kind) for each in cohort.dropped] == [("eFI score", "derived")]
    # So a test designed on the example can screen the export, which ends with three copies.
    np.testing.assert_array_equal(code_like(path, tidy.features).values[:-3], tidy.values)


def test_every_heading_of_the_template_is_recognised(tmp_path):
    write_template(tmp_path / "template.xlsx")
    book = openpyxl.load_workbook(tmp_path / "template.xlsx")
    sheet = book["Residents"]
    row = {1: "R1", 2: "North"}
    for rule in sheet.data_validations.dataValidation:
        (cells,) = rule.sqref.ranges
        row[cells.min_col] = rule.formula1.strip('"').split(",")[-1]
    sheet.append(row)
    book.save(tmp_path / "filled.xlsx")
    records = read_records(tmp_path / "filled.xlsx")
    mapping = match_presets(records)
    assert len({match.item for match in mapping.matches}) == len(records.columns) - 2
    assert len(mapping.index(records).deficits) == 36


def test_and_and_or_may_be_written_as_signs():
    for heading in ("Hypotension/syncope", "Weight loss & anorexia"):
        assert preset_named("eFI").items_headed(heading)[0]
