import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from costscreen import InputError
from costscreen.cohort import Deficit, FrailtyIndex, Outcome
from costscreen.records import AgeFromBirth, KeepLatest, Source, records_from_frame
from costscreen.records.codebook import codebook_columns


def keys(review):
    return [doubt.key for doubt in review.settled.open]


@pytest.mark.parametrize("seed", range(15))
def test_ordinary_columns_raise_no_question(reviewed, people, seed):
    rng = np.random.default_rng(seed)
    frame = people.assign(
        medicines=rng.poisson(4, 300),
        admissions=rng.geometric(0.45, 300) - 1,
        crp=rng.lognormal(1.5, 1, 300).round(1),
        pulse=rng.normal(78, 12, 300).round(),
        change=rng.integers(-2, 3, 300),
        gain=rng.normal(0, 2, 300).round(),
        scale=rng.integers(1, 10, 300),
        minutes=rng.choice([0, 10, 15, 30, 45, 60, 90, 120], 300),
        rare=(rng.random(300) < 0.01).astype(int),
    )
    assert keys(reviewed(frame)) == []


@pytest.mark.parametrize("seed", range(10))
def test_planted_codes_are_all_asked_about_at_once(reviewed, people, seed):
    rng = np.random.default_rng(seed)
    clean = people.assign(adl=rng.integers(0, 5, 300), smoker=rng.integers(1, 3, 300))
    codes = {"weight": [0, -1, 999], "grip": [88, 99, -9], "adl": [8, 9, 77], "smoker": [7, 9, -1]}
    gaps = {name: rng.random(300) < 0.06 for name in codes}
    frame = clean.assign(**{n: clean[n].mask(gaps[n], rng.choice(codes[n])) for n in codes})
    review = reviewed(frame)
    assert sorted(keys(review)) == sorted(f"codes:{name}" for name in codes)
    for name in codes:
        assert_array_equal(review.records.values(name), clean[name].mask(gaps[name]))


def test_codes_beside_real_negatives_and_among_skewed_numbers(reviewed, people, rng):
    clean = people.assign(gain=rng.integers(-3, 4, 300), iron=rng.lognormal(5, 1, 300).round())
    gaps = np.arange(300) < 15
    frame = clean.assign(gain=clean.gain.mask(gaps, -9), iron=clean.iron.mask(gaps, 999))
    for name in ("gain", "iron"):
        assert_array_equal(reviewed(frame).records.values(name), clean[name].mask(gaps))


def test_a_file_sorted_by_its_outcome_is_not_one_of_visits(reviewed, people):
    assert keys(reviewed(people[["age", "grip", "frail"]].sort_values("frail"))) == []


def test_a_number_that_was_handed_out_is_no_feature(reviewed, people, rng):
    review = reviewed(people.assign(folio=10_000 + rng.integers(1, 200, 300).cumsum()))
    assert keys(review) == ["serial:folio"]
    assert "folio" not in [column.name for column in review.cohort.features]


def test_a_code_that_is_called_real_stays(reviewed, people):
    people.loc[:9, "grip"] = 999
    review = reviewed(people, {"codes:grip": "real"})
    assert (keys(review), review.require().values("grip")[0]) == ([], 999)


def test_two_units_in_one_column(reviewed, people, rng):
    height, other = rng.normal(163, 9, 300).round(), rng.random(300) < 0.3
    frame = people.assign(
        height=np.where(other, height / 100, height),
        weight=np.where(other, people.weight * 2.2046, people.weight).round(1),
    )
    review = reviewed(frame)
    assert keys(review) == ["units:weight", "units:height"]
    assert_allclose(review.records.values("height"), height)
    assert "weight" not in [column.name for column in review.cohort.features]


def test_percent_signs_and_decimal_commas(reviewed, people, rng):
    eaten, speed = rng.integers(20, 101, 300), rng.uniform(1, 1.9, 300).round(3)
    frame = people.assign(
        eaten=[f"{n}%" if at % 3 else n for at, n in enumerate(eaten)],
        speed=[f"{n:.3f}".replace(".", ",") for n in speed],
        steps=[f"{n:,}" for n in rng.integers(300, 9000, 300)],
    )
    review = reviewed(frame)
    assert sorted(keys(review)) == ["mark:speed", "percent:eaten"]
    assert_array_equal(review.records.values("eaten"), eaten)
    assert_array_equal(review.records.values("speed"), speed)


@pytest.mark.parametrize(
    ("mark", "choices"),
    [(mark, "1234") for mark in ",/+"]
    + [(mark, ["Frame", "Hoist", "Stick"]) for mark in ("; ", "/", " + ", " & ")],
)
def test_all_that_apply_becomes_tick_boxes_with_one_cost(reviewed, people, rng, mark, choices):
    ticks = rng.random((300, len(choices))) < 0.4
    cells = [mark.join(c for c, on in zip(choices, row, strict=True) if on) for row in ticks]
    review = reviewed(people.assign(aids=cells))
    assert keys(review) == ["choices:aids"]
    assert_array_equal(review.cohort.values[:, -len(choices) :], ticks[review.cohort.source_rows])
    assert review.cohort.costs.total == 5


def test_what_a_column_holds(reviewed, people, rng):
    frame = people.assign(
        dx=rng.choice(["428", "250.01", "V57"], 300),
        ward_type_id=rng.integers(1, 4, 300),
        trips=rng.choice(["0", "1-Feb", "3-Apr", "5+"], 300),
        q5_1=rng.choice(["Uses a hoist", ""], 300),
        sampling_weight=rng.uniform(100, 900, 300),
    )
    review = reviewed(frame, listing=["ward_type_id", "trips"])
    assert {column.name: column.levels for column in review.cohort.features[4:]} == {
        "dx": ("V57", "250.01", "428"),
        "ward_type_id": ("1", "2", "3"),
        "trips": ("0", "1-2", "3-4", "5+"),
        "q5_1": ("no", "Uses a hoist"),
    }
    assert len(keys(review)) == 5


@pytest.mark.parametrize("heading", ["record_id", "UR", "subjid", "folder", "Chart"])
def test_visits_are_one_person_whatever_the_heading(reviewed, people, rng, heading):
    visits = people[:60].assign(**{heading: np.arange(60) * 7 + 1000}).iloc[np.arange(300) % 60]
    visits = visits.assign(grip=(visits.grip + rng.normal(0, 0.5, 300)).round(1))
    review = reviewed(visits)
    assert keys(review) == ([f"person:{heading}"] if heading in ("folder", "Chart") else [])
    assert review.cohort.weights.sum() == pytest.approx(60)
    assert heading not in [column.name for column in review.cohort.features]


def test_numbers_that_restart_in_each_home_but_not_residents_who_moved(reviewed, people):
    frame = people.assign(ID=np.arange(300) % 30, Home=np.arange(300) // 30, seen=np.arange(300))
    review = reviewed(frame, steps={"latest": KeepLatest("ID", "age")}, id_column="ID")
    assert (keys(review), len(review.cohort)) == (["numbering:ID"], 300)
    stayers = people.assign(ID=np.arange(300), Home=np.arange(300) % 4)
    moved = pd.concat([stayers, stayers[:20].assign(Home=5)])
    assert keys(reviewed(moved, id_column="ID")) == []


def test_numbers_that_excel_cut_short_are_refused(reviewed, people, rng):
    frame = people.assign(MRN=[f"4.1235{n}E+11" for n in rng.integers(0, 9, 300)])
    with pytest.raises(InputError, match="Excel has cut"):
        reviewed(frame, id_column="MRN").require()


def test_uneven_copies_are_asked_about_and_chance_twins_are_not(reviewed, rng):
    frame = pd.DataFrame(rng.integers(0, 2, (600, 11)), columns=[*"abcdefghij", "frail"])
    assert keys(reviewed(frame)) == []
    distinct = frame.drop_duplicates()[:120]
    review = reviewed(distinct.iloc[np.repeat(np.arange(120), rng.integers(1, 9, 120))])
    assert len(review.cohort) == 120


def test_numbered_residents_with_the_same_answers_are_different_people(reviewed, rng):
    frame = pd.DataFrame(rng.integers(0, 2, (300, 30))).add_prefix("q").iloc[[*range(300), 1, 2, 2]]
    frame = frame.assign(frail=frame.q0 ^ frame.q1, MRN=np.arange(303))
    assert len(reviewed(frame, id_column="MRN").cohort) == 303


@pytest.mark.parametrize("word", ["Not done", "Unable to complete", "Inconclusive"])
def test_an_outcome_that_was_not_assessed(reviewed, people, word):
    words = np.where(np.arange(300) < 60, word, np.where(people.frail, "Frail", "Well"))
    review = reviewed(people.assign(frail=words), outcome=Outcome("frail", ("Frail",)))
    assert (keys(review), len(review.cohort)) == (["no-result:frail"], 240)


@pytest.mark.parametrize("word", ["Not done", "ND", "Unable to assess"])
def test_a_feature_that_was_not_assessed(reviewed, people, word):
    skipped = np.arange(300) % 3 == 0
    gait = np.where(skipped, word, np.where(people.age > 85, "Slow", "Normal"))
    frame = people.assign(gait=gait, plan=np.where(people.age % 2, "Done", "Not done"))
    review = reviewed(frame)
    assert keys(review) == ["unanswered:gait"]
    assert_array_equal(np.isnan(review.records.coded("gait").values()), skipped)
    kept = reviewed(frame, {"unanswered:gait": "keep"})
    assert (keys(kept), word in kept.records.column("gait").levels) == ([], True)


def test_a_deficit_that_runs_backwards_and_a_form_never_opened(reviewed, rng):
    ticks, bearing = rng.random((300, 4)) < 0.5, rng.integers(0, 3, 300)
    opened = ticks.any(axis=1) | (rng.random(300) < 0.3)
    frame = pd.DataFrame(ticks.astype(int)).add_prefix("ills___")
    frame = frame.assign(ills_complete=opened * 2, MRN=np.arange(300))
    frame["bearing"] = np.array(["Full", "Partial", "None"])[bearing]
    names = [*frame.columns[:4], "bearing"]
    review = reviewed(frame, index=FrailtyIndex(tuple(map(Deficit.of, names)), 0.45))
    assert keys(review) == ["bookkeeping", "unopened:ills_complete", "worst:bearing"]
    assert_array_equal(review.cohort.positive, (ticks.sum(axis=1) + bearing / 2 > 2.25)[opened])


@pytest.mark.parametrize(("slips", "asked"), [(5, True), (6, True), (9, False)])
def test_a_column_or_its_blanks_that_match_the_outcome(reviewed, people, slips, asked):
    near = people.frail ^ (np.arange(300) < slips)
    frame = people.assign(flag=near, gait=people.weight.mask(near == 1))
    assert keys(reviewed(frame)) == (["leak:flag", "leak:gait"] if asked else [])
    used = reviewed(frame, {"leak:flag": "use", "leak:gait": "leave-out"}).cohort.features
    assert [column.name for column in used[4:]] == (["flag"] if asked else ["flag", "gait"])


def test_a_rare_outcome_is_not_given_away_by_every_rare_column(reviewed, people):
    rows = np.arange(300)
    assert keys(reviewed(people.assign(frail=(rows < 5) * 1, rare=(rows == 9) * 1))) == []


def test_visits_with_no_number_are_told_by_what_stays_the_same(reviewed, people, rng):
    visits = people[:60].assign(height=rng.normal(165, 9, 60).round(1)).iloc[np.arange(300) // 5]
    review = reviewed(visits.assign(grip=visits.grip + rng.normal(0, 0.5, 300)))
    assert review.cohort.weights.sum() == pytest.approx(60)
    assert len(review.cohort.features) == 5


def test_an_assessment_spread_over_two_rows(reviewed, people):
    numbered = people.assign(MRN=np.arange(300))
    review = reviewed(pd.concat([numbered.assign(grip=np.nan), numbered[["MRN", "grip"]]]))
    assert keys(review) == ["spread"]
    assert_array_equal(review.cohort.values[:, 2], people.grip)


def test_deficits_that_cannot_be_scored_are_all_asked_about(reviewed, people, rng):
    need = rng.normal(size=300)
    ills = pd.DataFrame(need[:, None] + rng.normal(size=(300, 6)) > 0.5).add_prefix("ill")
    aid = np.array(["Unaided", "Stick", "Frame"])[np.digitize(need, [0, 1])].astype(object)
    aid[:2] = "Zelda's cart"
    frame = pd.concat([people, ills], axis=1).assign(
        barthel=(60 - 15 * need + rng.normal(0, 10, 300)).clip(5, 100) // 5 * 5,
        aid=aid,
        deaf=np.where(need + rng.normal(size=300) > -0.5, 1, 2),
        sodium=rng.choice(["Low", "Normal", "High"], 300),
        shoe=rng.integers(36, 46, 300),
        seen="2024-01-31",
    )
    index = FrailtyIndex(tuple(map(Deficit.of, frame.columns[5:])), 0.3)
    review = reviewed(frame, index=index)
    assert keys(review) == [f"deficit:{name}" for name in frame.columns[11:]]
    rules = {each.name: each.signs[0] for each in review.inputs.question.index.deficits[6:]}
    assert (frame.barthel < rules.pop("barthel").below).mean() == pytest.approx(0.2, abs=0.06)
    assert {name: sign.levels for name, sign in rules.items()} == {
        "aid": ("Frame", "Stick"),
        "deaf": ("1",),
        "sodium": ("High", "Low"),
    }
    assert "Zelda" not in repr([d.answer(r) for d in review.settled.open for r in d.replies])
    chosen = reviewed(frame, {"deficit:aid": "frame", "deficit:*": "take-out"}, index=index)
    assert (keys(chosen), len(chosen.inputs.question.index.deficits)) == ([], 7)


def test_deficits_that_are_all_coded_one_and_two_get_one_suggestion(reviewed, rng):
    has = rng.random((300, 4)) < [0.1, 0.2, 0.3, 0.6]
    frame = pd.DataFrame(2 - has).add_prefix("ill")
    index = FrailtyIndex(tuple(map(Deficit.of, frame.columns)), 0.3)
    assert_array_equal(reviewed(frame, index=index).cohort.positive, has.sum(axis=1) > 1)


@pytest.mark.parametrize("rows", [3, 6, 12])
def test_a_few_rows_in_another_unit(reviewed, people, rng, rows):
    height, few = rng.normal(163, 9, 300).round(), np.arange(300) < rows
    frame = people.assign(
        weight=people.weight.mask(few, people.weight * 2.2046).round(1),
        height=np.where(few, height / 2.54, height).round(1),
    )
    assert keys(reviewed(frame)) == ["units:weight", "units:height"]


@pytest.mark.parametrize("seed", range(5))
def test_long_tails_are_neither_units_nor_codes(reviewed, people, seed):
    rng = np.random.default_rng(seed)
    mmse = np.append([0, 8], (30 - rng.gamma(1.5, 4, 298)).round().clip(8))
    assert keys(reviewed(people.assign(weight=38 + rng.gamma(3.5, 9, 300), mmse=mmse))) == []


@pytest.mark.parametrize("code", [0, -99.9, 888.8, 9999999])
def test_one_impossible_weight_is_a_code(reviewed, people, code):
    people.loc[0, "weight"] = code
    assert keys(reviewed(people)) == ["codes:weight"]


def test_shuffled_visits_under_a_sparse_number(reviewed, people, rng):
    who = rng.permutation(np.arange(300) % 150)
    folio = 100_000 + rng.choice(900_000, 150, replace=False)
    review = reviewed(people.assign(age=people.age.to_numpy()[who], folio=folio[who]))
    assert keys(review) == ["person:folio"]
    assert review.cohort.weights.sum() == pytest.approx(150)


def test_a_slash_within_an_answer_joins_no_choices(reviewed, people, rng):
    frame = people.assign(
        status=rng.choice(["Married/de facto", "Divorced/separated", "Widowed", "Single"], 300),
        clock=rng.choice(["1/5", "2/5", "3/5", "4/5", "1", "2", "3", "4", "5"], 300),
    )
    assert "choices" not in [doubt.kind for doubt in reviewed(frame).settled.open]


@pytest.mark.parametrize("repeat", [True, False])
def test_day_numbers_under_any_heading(reviewed, people, rng, repeat):
    days = 45292 + rng.choice(365, 300, replace=repeat)
    review = reviewed(people.assign(seen=days), listing=["seen"])
    assert keys(review) == ["days:seen"]
    assert_array_equal(review.records.values("seen"), days - 25569)
    assert "seen" not in [column.name for column in review.cohort.features]


def test_an_age_from_day_numbers(reviewed, people, rng):
    frame = people.drop(columns="age").assign(start=10_000 + np.arange(300), seen=45_300)
    review = reviewed(frame, steps={"age": AgeFromBirth("start", "seen")})
    assert keys(review) == ["days:seen", "days:start"]
    assert review.records.values("Age")[0] == 96


def test_full_width_digits_are_digits(reviewed, people):
    wide = {ord(mark): ord(mark) + 0xFEE0 for mark in "0123456789."}
    typed = people.grip.astype(str).str.translate(wide)
    review = reviewed(people.assign(grip=typed.mask(people.age > 95, people.grip.astype(str))))
    assert keys(review) == []
    assert_array_equal(review.records.values("grip"), people.grip)


@pytest.mark.parametrize("rest", ["GP told", "Rang son\nNo answer", "seen at 10"])
@pytest.mark.parametrize("first", ["age", "falls"])
def test_a_line_break_in_the_last_cell(reviewed, people, first, rest):
    frame = people.assign(Comments=np.where(np.arange(300) % 50 == 7, "Fell.@", "Well"))
    text = frame.set_index(first).to_csv().replace("@", f"\n{rest}")
    review = reviewed(text)
    assert (keys(review), len(review.records)) == ([], 300)
    assert review.records.text("Comments")[7] == " ".join(["Fell.", *rest.split()])


def test_a_row_of_only_a_resident_is_not_the_end_of_a_remark(reviewed, people):
    frame = people.assign(Comments="Doing well").set_axis([f"RES{n}" for n in range(300)])
    text = frame.to_csv(index_label="Resident ID").replace("RES9,", "RES900\nRES9,")
    assert len(reviewed(text).records) == 301


@pytest.mark.parametrize(
    ("written", "blanked"),
    [
        ("9,999", [9999]),
        ("9.999", [9999]),
        ("9999,0", [9999]),
        ("0,9", [0, 9]),
        ("9,998", [9998]),
        ("9,120", [9, 120]),
        ("9, 9999", [9, 9999]),
    ],
)
def test_a_codebooks_missing_codes_as_a_spreadsheet_writes_them(tmp_path, written, blanked):
    steps = [0, 9, 120, 4500, 9999]
    book = tmp_path / "codebook.csv"
    book.write_text(f'variable,label,missing\nsteps,Steps a day,"{written}"\nage,Age,\n')
    records = records_from_frame(pd.DataFrame({"steps": steps}))
    [column] = codebook_columns(records, Source(str(book)))
    assert column.missing_codes == tuple(map(str, blanked))
