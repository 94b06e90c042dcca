"""form.pdf, judged by what is on the page."""

import io
import re
from dataclasses import replace

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader

import costscreen
from costscreen.api import CardEdit, Wording, export_choice, export_form, form_bytes, form_warning
from costscreen.cohort import Costs, Target
from costscreen.common.errors import InputError
from costscreen.common.overwriting import WouldOverwrite
from costscreen.export.folder import report_bytes, workbook_bytes
from costscreen.export.workbook import many
from costscreen.records import Column
from costscreen.screens import Result, administer
from costscreen.screens.card import CardItem, ScoreCard
from costscreen.stats.metrics import two_by_two
from costscreen.validation.choice import CheckRecord
from tests.export.cards import line, longest_test, pages_of, random_card, score_from_page
from tests.made_up import (
    BLANKS_ANSWER,
    FEATURES,
    awkward_test,
    choice_of,
    make_test,
    random_people,
    synthetic_run,
    typed,
)

DEFICITS = ["poor_sight", "falls", "pain", "dementia", "foot_problem", "arthritis"]


@pytest.fixture(autouse=True)
def few_rows(monkeypatch):
    monkeypatch.setattr(many, "capacity", lambda items: 3)


def residents(seed, people, blanks=0.0):
    rng = np.random.default_rng(seed)
    health = rng.normal(size=(people, 1))
    present = health + rng.normal(size=(people, 6)) > 0.2
    frame = pd.DataFrame(np.where(present, "Yes", "No"), columns=DEFICITS)
    frame["age"] = (82 + 5 * health[:, 0] + rng.normal(0, 4, people)).round()
    frame = frame.mask(rng.random(frame.shape) < blanks)
    return frame.assign(frail=(present.sum(axis=1) > 2) * 1)


@pytest.fixture(scope="module")
def design():
    costs = pd.DataFrame({"feature": [*DEFICITS, "age"], "cost": [1] * 6 + [0]})
    costs["deficit"] = ["yes"] * 6 + [""]
    options = {"methods": "card", "budget": 3, "effort": "quick", "references": False}
    return costscreen.design(residents(0, 600), costs, outcome="frail", **options)


def page_of(test):
    [page] = pages_of(form_bytes(*choice_of(test)))
    return page


def sheet_text(content, name):
    cells = openpyxl.load_workbook(io.BytesIO(content))[name].values
    return " ".join(str(cell) for row in cells for cell in row if cell is not None)


def test_twenty_people_scored_from_the_page_get_what_apply_gives(design, tmp_path):
    design.export(tmp_path)
    [page] = pages_of((tmp_path / "form.pdf").read_bytes())
    people = residents(1, 20, blanks=0.2)
    people.insert(0, "ID", [f"R{n}" for n in range(20)])
    people.loc[0, DEFICITS] = None
    applied = costscreen.apply(tmp_path / "screen.json", people)
    by_pen = [
        score_from_page(
            page,
            {k.replace("_", " ").capitalize(): None if pd.isna(v) else v for k, v in row.items()},
        )
        for row in people.to_dict("records")
    ]
    asked = applied["asked"].str.count(";") + 1
    assert by_pen == list(zip(applied["result"], applied["score"], asked, strict=True))
    assert set(applied["result"]) == {"positive", "negative", "incomplete"}
    assert asked.nunique() > 1


@pytest.mark.parametrize("seed", range(12))
def test_any_card_worked_from_the_page_is_exact(seed):
    rng, features = np.random.default_rng(seed), BLANKS_ANSWER if seed > 7 else FEATURES
    features = tuple(
        replace(each, label=f"Item {'ABCDEFGH'[n]}") for n, each in enumerate(features)
    )
    test = make_test(random_card(rng, features), features=features)
    values, page = random_people(rng, 40, features), page_of(test)
    results, scales = administer(test, values), {each.label: each.levels for each in features}
    for person, result, rounds in zip(values, results.result, results.round_asked, strict=True):
        said = ((each.label, typed(each, v)) for each, v in zip(features, person, strict=True))
        answers = {label: {"no": "No", "yes": "Yes"}.get(text, text) for label, text in said}
        by_pen, _, asked = score_from_page(page, answers, scales)
        assert (by_pen, asked) == (Result(result).name.lower(), np.count_nonzero(rounds))


@pytest.mark.parametrize(("paper", "size"), [("A4", (595, 842)), ("Letter", (612, 792))])
def test_the_longest_card_is_one_page_in_type_of_ten_points(paper, size):
    chosen = choice_of(replace(longest_test(), wording=Wording(paper_size=paper)))
    [page], texts = PdfReader(io.BytesIO(form_bytes(*chosen))).pages, []

    def seen(text, page_matrix, matrix, font, points):
        if text.strip():
            texts.append((points * matrix[0] * page_matrix[0], *matrix[4:]))

    page.extract_text(visitor_text=seen)
    sizes, across, up = np.array(texts).T
    assert tuple(round(side) for side in page.mediabox[2:]) == size
    assert len(sizes) > 100 and sizes.min() == 10
    assert min(across.min(), up.min(), size[0] - across.max(), size[1] - up.max()) >= 24
    assert form_warning(*chosen) == ""


def test_wording_that_cannot_fit_runs_on_whole_and_the_analyst_is_told():
    test = longest_test()
    texts = tuple((each.name, "", f"{each.label}. " * 5) for each in test.features)
    chosen = choice_of(replace(test, wording=Wording(texts=texts)))
    first, second = pages_of(form_bytes(*chosen))
    assert all(text.strip() in first + second for _, _, text in texts)
    assert "Page 1 of 2" in first and "shorten" not in first + second
    assert "2 pages" in form_warning(*chosen) and "shorten" in form_warning(*chosen)


def test_a_label_longer_than_a_page_loses_nothing():
    test = awkward_test(random_card)
    test = replace(test, wording=Wording(texts=(("ab", "", "echo " * 2000),)))
    assert " ".join(pages_of(form_bytes(*choice_of(test)))).count("echo") == 2000


def test_the_analysts_words_are_printed_as_typed_everywhere():
    words = ("Tūī <b>screen</b> & co", "Ring <i>Dr Жук", "=1+1", "Fallen <u>lately?", "Twice &amp;")
    texts = (("falls", "", words[3]), ("falls", "Yes", words[4]))
    card = ScoreCard((CardItem(1, (), (0, 2), 1),), (line(1, 1, 2),))
    chosen = choice_of(replace(make_test(card), wording=Wording(*words[:3], texts=texts)))
    book, summary = workbook_bytes(*chosen, ()), pages_of(report_bytes(*chosen, ()))[0]
    sheet = sheet_text(book, "Paper form").replace("\u00a0", " ")
    for text in (pages_of(form_bytes(*chosen))[0], sheet):
        assert [each for each in words if each not in text] == []
    assert all(each in summary for each in (words[0], *words[3:]))
    assert words[3] in sheet_text(book, "Calculator")


def test_headings_and_outcomes_read_as_words():
    features = (Column("poor_sight", "yes_no", ("0", "1")), Column("eGFR", "number"))
    rows = (CardItem(0, (), (0, 2), 1), CardItem(1, (60.0,), (3, 0), 1))
    test = make_test(ScoreCard(rows, (line(2, 2, 3),)), 0.5, features, Costs((1.0, 1.0)))
    names = ("positive for kidney disease", "negative for kidney disease")
    page = page_of(replace(test, target=Target("x", ("0", "1"), (False, True), *names)))
    assert all(each in page for each in ("1. Poor sight", "2. eGFR", "Kidney disease: positive"))
    assert "Unlikely to be frail" in page_of(test)


def test_only_one_box_stands_for_any_other_answer_and_it_comes_last():
    column = Column("ward", "category", (*"ABCDE", "Any other answer"))
    card = ScoreCard((CardItem(0, (), (2, 2, 2, 2, 0, 0), 1),), (line(1, 1, 2),))
    page = page_of(make_test(card, 0.5, (column,), Costs((1.0,))))
    assert "A or B or C or D (2) Any other answer (0)" in page


def version_on(text):
    return re.search(r"Version \d{4}-\d\d-\d\d-[0-9A-F]{6}", text)[0]


def test_the_version_follows_the_rules_and_not_the_wording():
    test = longest_test()
    (first, *rest), (stop, *later) = test.screen.rows, test.screen.stop_lines
    changed = (
        replace(test.screen, rows=(replace(first, if_unknown=2), *rest)),
        replace(test.screen, rows=(replace(first, points=(0, 1, 2, 4)), *rest)),
        replace(test.screen, rows=(*rest[:-1], first, rest[-1])),
        replace(test.screen, rows=(first, *rest[:-1], replace(rest[-1], limits=(90.0, 120, 140)))),
        replace(test.screen, stop_lines=(replace(stop, clear_at=0), *later)),
        replace(test.screen, stop_lines=(replace(stop, after=2), *later)),
    )
    version = version_on(page_of(test))
    assert len({version, *(version_on(page_of(replace(test, screen=s))) for s in changed)}) == 7
    chosen = choice_of(replace(test, wording=Wording("Ours", texts=(("Q0", "", "Walks?"),))))
    book = workbook_bytes(*chosen, ())
    texts = [pages_of(pdf)[0] for pdf in (form_bytes(*chosen), report_bytes(*chosen, ()))]
    texts += [sheet_text(book, name) for name in ("Specification", "Paper form")]
    assert set(map(version_on, texts)) == {version}


def test_the_footer_quotes_the_corrected_figures_and_owns_up_to_edits(design):
    def footer(run, choice):
        return pages_of(form_bytes(run, choice))[0].partition("Version")[2]

    row = design.curve.query("chosen").iloc[0]
    quoted = f"{row.corrected_sensitivity:.1%}, specificity {row.corrected_specificity:.1%}."
    assert f"Agreement with the index: sensitivity {quoted}" in footer(design.run, design.choice)
    assert "Accuracy: sensitivity" in footer(*choice_of(longest_test()))
    last = design.test.features[design.test.screen.items[-1]].name
    edited = design.edited(CardEdit("drop", last))
    assert "edited after seeing results" in footer(edited.run, edited.choice)
    ill = np.arange(100) < 50
    table = two_by_two(ill, np.arange(100) % 60 < 35, np.ones(100))
    checked = footer(edited.run, replace(edited.choice, checked=CheckRecord("new.csv", table)))
    assert "on new records: sensitivity 70.0%, specificity 30.0%" in checked
    assert "edited" not in checked and checked.count("sensitivity") == 1
    methods = edited.evidence[-1].blocks[0].text
    assert "edited after seeing results" in methods and "by eye" not in methods


def test_warnings_are_for_the_analyst_alone():
    run, choice = choice_of(longest_test())
    choice = replace(choice, goal=replace(choice.goal, target=0.999, target_stated=True))
    book = workbook_bytes(run, choice, ())
    assert "is unmet" in sheet_text(book, "Specification")
    assert "unmet" not in sheet_text(book, "Paper form") + pages_of(form_bytes(run, choice))[0]


def test_a_form_is_never_left_from_another_test_nor_written_over_the_users_own(tmp_path):
    card, form = choice_of(longest_test()), tmp_path / "form.pdf"
    assert form in export_choice(*card, tmp_path, ())
    assert form not in export_choice(*synthetic_run(), tmp_path, ())
    assert not form.exists()
    form.write_bytes(b"%PDF-1.4 the home's own form")
    with pytest.raises(WouldOverwrite, match=r"form\.pdf"):
        export_choice(*card, tmp_path, ())
    with pytest.raises(InputError, match="is an input"):
        export_form(*card, form, [str(form)])
    with pytest.raises(InputError, match="Only a card"):
        export_form(*synthetic_run(), form)
    export_form(*card, form)
    assert form.read_bytes() == form_bytes(*card)


def test_the_workbook_opens_on_five_sheets_and_says_where_the_rest_are(design):
    content = workbook_bytes(design.run, design.choice, design.evidence)
    book = openpyxl.load_workbook(io.BytesIO(content))
    shown = [sheet.title for sheet in book if sheet.sheet_state == "visible"]
    assert shown == ["Specification", "Paper form", "Calculator", "Paste records", "Results"]
    assert {"Curve", "Calibration", "About"} < set(book.sheetnames)
    assert "Unhide" in sheet_text(content, "Specification")
    assert "Most items on a card 15" in sheet_text(content, "About")


def test_the_report_lists_the_deficits_of_an_outcome_column_that_is_an_index(design):
    text = " ".join(pages_of(report_bytes(design.run, design.choice, ())))
    assert f"Its deficits: {'; '.join(DEFICITS)}." in text


@pytest.mark.parametrize("test", [longest_test(), awkward_test(random_card)], ids=range(2))
def test_the_summary_is_exactly_the_first_page(test):
    first, second, *_ = pages_of(report_bytes(*choice_of(test), ()))
    assert all(each.title[:20].strip() in first for each in test.features if each.label)
    assert "The card" in first and "The figures come from" in first
    assert "All the figures" not in first and "All the figures" in second[:45]
