import io
import math
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from pypdf import PdfReader

from costscreen.api import Design
from costscreen.common.sections import TextTable
from costscreen.export.folder import report_bytes, workbook_bytes
from costscreen.export.workbook.sections import sections_workbook
from costscreen.report.contents import model_section
from costscreen.report.description import describe_choice
from costscreen.screens import Flowchart, Node, administer
from costscreen.study import open_study, residents_of, save_study


def text_of(pdf):
    return " ".join(
        " ".join(page.extract_text() for page in PdfReader(io.BytesIO(pdf)).pages).split()
    )


def test_the_report_shows_all_the_evidence_and_users_text_as_typed(designed):
    pdf = report_bytes(designed.run, designed.choice, designed.evidence)
    text = text_of(pdf)
    assert describe_choice(designed.run, designed.choice).verdict in text
    assert [section.title for section in designed.evidence if section.lead not in text] == []
    assert all(each in text for each in ("Tūī <b>Lodge", "=1+1", "Жук", "TRIPOD+AI", "Riley"))
    assert "R00" not in text
    outline = [entry.title for entry in PdfReader(io.BytesIO(pdf)).outline]
    assert outline == [
        "Summary",
        "All the figures",
        *(s.title for s in designed.evidence),
        "The full model",
    ]


def test_a_test_that_asks_nothing_still_has_a_report(designed):
    test = replace(designed.test, screen=Flowchart((Node(0.9),)))
    assert "It asks nothing" in text_of(
        report_bytes(designed.run, replace(designed.choice, worded=test))
    )


def test_the_printed_model_gives_the_tests_own_risk(designed):
    """For someone with every answer unknown, worked from the report's tables alone."""
    section = model_section(designed.test, describe_choice(designed.run, designed.choice))
    table = [block for block in section.blocks if isinstance(block, TextTable)][-1]
    last = {row[0]: float(row[-1] or 0) for row in table.rows}
    score = last["Starting score"] + sum(
        float(r[1]) * float(r[-1] or 0) for r in table.rows if r[1]
    )
    risk = 1 / (1 + math.exp(-last["Slope"] * score - last["Offset"]))
    assert risk == pytest.approx(
        administer(designed.test, np.full((1, 8), np.nan)).risk[0], abs=0.01
    )


def test_the_workbook_holds_the_same_figures_as_values_and_no_formula(designed):
    book = openpyxl.load_workbook(io.BytesIO(sections_workbook(designed.evidence)))
    assert book.sheetnames == [*(section.title for section in designed.evidence), "Chart data"]
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.value]
    assert "=1+1" in [cell.value for cell in cells]
    assert not [cell for cell in cells if cell.data_type == "f"]
    cutoff, *rates = designed.evidence[1].blocks[1].rows[6]
    shown = next(row for row in book["Cut-offs"].values if row[0] == cutoff)
    assert shown[1:] == pytest.approx([float(rate[:-1]) / 100 for rate in rates])
    assert len(book["Cut-offs"]._charts) == 1


def test_records_that_now_read_into_other_features_are_not_used(designed):
    shown, records = designed.study.current, designed.residents.records
    sheet = shown.inputs.question.costs.without(["d0"])
    inputs = replace(shown.inputs, question=replace(shown.inputs.question, costs=sheet))
    assert residents_of(shown, records) is not None
    assert residents_of(replace(shown, inputs=inputs), records) is None


def test_an_opened_study_has_its_evidence_with_or_without_the_records(design_of, frame, tmp_path):
    design = design_of(frame, references=False)
    save_study(design.study, tmp_path / "one.costscreen")
    assert Design.of(open_study(tmp_path / "one.costscreen")).evidence == design.evidence
    frame.head(500).to_csv(design.study.inputs.plan.source.path)
    bare = {s.title: s for s in Design.of(open_study(tmp_path / "one.costscreen")).evidence}
    assert not bare["Subgroups"].blocks
    assert "Characteristics" in [
        block.title for block in bare["People"].blocks if isinstance(block, TextTable)
    ]


def test_the_report_lists_the_deficits_of_an_index_that_was_built(design_of, frame, designed):
    built = design_of(frame.drop(columns="frail"), index_above=0.4, references=False)
    assert "Its deficits: d0; d1; d2; d3; d4; d5." in text_of(
        report_bytes(built.run, built.choice, ())
    )
    assert "Its deficits" not in text_of(report_bytes(designed.run, designed.choice, ()))


def test_the_methods_say_that_a_card_was_picked_from_the_cards(design_of, frame):
    design = design_of(frame, methods=(), references=False)
    methods, checklist, _ = design.evidence[-1].blocks
    assert "chosen from among the one-page cards, as the most accurate" in methods.text
    assert "out-of-fold" not in next(row[2] for row in checklist.rows if row[0] == "15")
    summary = PdfReader(io.BytesIO(report_bytes(design.run, design.choice, ()))).pages[0]
    gain = describe_choice(design.run, design.choice).on_a_computer
    assert gain and gain in " ".join(summary.extract_text().split())
    book = openpyxl.load_workbook(io.BytesIO(workbook_bytes(design.run, design.choice, ())))
    assert gain in [cell.value for cell in book["Specification"]["A"]]
