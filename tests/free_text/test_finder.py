"""Synthetic phrases, each with the deficits that the rules of docs/deficits.md give it."""

import random

import pytest

from costscreen.free_text.finder import Finder, rockwood_score
from costscreen.free_text.medicines import medicines_in
from costscreen.free_text.vocabulary import NOTHING, OwnTerm, built_in

FINDER = Finder()
SHORT = {
    "af": "Atrial fibrillation",
    "ckd": "Chronic kidney disease",
    "dizzy": "Dizziness",
    "dm": "Diabetes",
    "falls": "Falls",
    "fracture": "Fragility fracture",
    "hf": "Heart failure",
    "htn": "Hypertension",
    "low-bp": "Hypotension or syncope",
    "memory": "Memory and cognitive problems",
    "mobility": "Mobility and transfer problems",
    "oa": "Arthritis",
    "pvd": "Peripheral vascular disease",
    "sob": "Dyspnoea",
    "stroke": "Cerebrovascular disease",
    "thyroid": "Thyroid disease",
    "uti": "Urinary system disease",
    "valve": "Heart valve disease",
    "weight": "Weight loss and anorexia",
}
CASES = {
    "HTN, T2DM, CCF, #NOF 2019": "htn dm hf fracture",
    "htn t2dm ccf": "htn dm hf",
    "HypertensionDiabetesCKD": "htn dm ckd",
    "hypertensiondementia": "htn memory",
    "Hypertention; diabeties; alzhiemers; artritis": "htn dm memory oa",
    "temporal arteritis, osteopenia": "",
    "dyspnea": "sob",
    "E11.9 I10 i48.91 N183 Z00.0": "dm htn af ckd",
    "Moved to room G30 today. Vitamin B12.": "",
    "Denies dizziness, SOB or falls.": "",
    "Denies dizziness, SOB or falls. Has AF.": "af",
    "Denies dizziness but has SOB": "sob",
    "No history of stroke, TIA, or AF; HTN": "htn",
    "Nil falls this month, mobilises with 4WW": "mobility",
    "No falls or dizziness, SOB on stairs": "sob",
    "No pain at all today and ate a good lunch before her fall": "falls",
    "No known allergies, HTN, OA": "htn oa",
    "HTN, no diabetes, gout": "htn oa",
    "HTN, no diabetes, gout or stroke": "htn",
    "Denies falls, his dementia notwithstanding": "memory",
    "Stroke ..... absent\nM\u00e9ni\u00e8re's ..... present": "dizzy",
    "non-smoker, HTN": "htn",
    "Non insulin dependent diabetes": "dm",
    "Type 2 diabetes without complications, hypertension": "dm htn",
    "Dementia without behavioural disturbance, HTN": "memory htn",
    "Heart failure, not otherwise specified, AF": "hf af",
    "Fall, no injury. Dizzy.": "falls dizzy",
    "no appetite": "weight",
    "Mother had a stroke and diabetes. Resident has HTN.": "htn",
    "Daughter reports two falls": "falls",
    "Lives with her son and has diabetes": "dm",
    "Wife has dementia": "",
    "stroke (father), HTN": "htn",
    "diabetes in her mother": "",
    "Family history: diabetes, stroke. PMH: HTN": "htn",
    "FHx: diabetes\nHTN": "htn",
    "Family history:\ndiabetes\nMother: stroke\nAF\nMedical history:\nHTN": "htn",
    "Family history:\n- diabetes\n- stroke\n\nHTN": "htn",
    "FAMILY HISTORY\ndiabetes\nhx of stroke\nPAST MEDICAL HISTORY\nHTN": "htn",
    "Family history:\n\ndiabetes\n\nHTN": "htn",
    "Diabetes: no": "",
    "Diabetes: No Stroke: Yes": "stroke",
    "Diabetes - nil, HTN - yes": "htn",
    "Diabetes? No\nStroke? Yes": "stroke",
    "Diabetes? Yes. Stroke? No. Falls? Yes. AF? No": "dm falls",
    "Diabetes: no insulin needed": "dm",
    "Falls in the last year: none": "",
    "[ ] Diabetes [x] Stroke": "stroke",
    "Diabetes [ ]\nStroke [x]": "stroke",
    "Diabetes: \u2610 Yes \u2612 No Stroke: \u2612 Yes \u2610 No": "stroke",
    "?UTI, HTN": "htn",
    "UTI?": "",
    "? HTN ? OA ? AF": "htn oa af",
    "Stroke was ruled out. UTI confirmed.": "uti",
    "r/o UTI": "",
    "At risk of falls": "",
    "High falls risk, HTN": "htn",
    "Falls risk: high": "",
    "pre-diabetes, pulmonary hypertension, hyperparathyroidism, acute kidney failure": "",
    "hypotension": "low-bp",
    "fell asleep as usual": "",
    "severe AS": "valve",
    "HTN, AS, thyroid": "htn valve thyroid",
    "THYROID FUNCTION AS BEFORE": "",
    "PAD": "pvd",
    "pad changed": "",
    "PAD CHANGED AT NOON": "",
}


def stated(text, finder=FINDER):
    return {each.deficit for each in finder.mentions(text) if not each.why_not} - {NOTHING}


@pytest.mark.parametrize("text", CASES)
def test_what_a_text_states(text):
    assert stated(text) == {SHORT[name] for name in CASES[text].split()}


def test_every_term_finds_its_deficit_in_a_list_and_none_after_a_denial():
    terms = [each for each in built_in().terms if each[1] != NOTHING]
    assert len({deficit for _, deficit in terms}) == 36
    for phrase, deficit in random.Random(0).sample(terms, 3000):
        assert deficit in stated(f"GORD, {phrase}, depression"), phrase
        assert not stated(f"Denies pain, {phrase}."), phrase


def test_any_text_is_read_and_a_list_gives_the_same_in_any_order():
    rng, entries = random.Random(1), ["HTN", "?UTI", "GORD", "T2DM", "falls risk", "#NOF", "E03.9"]
    pieces = [*entries, *",;:.?()-\n#[]§é中\u00a0'\u2019", " ", "no", "mother", "and", "ß", "İ"]
    for _ in range(2000):
        text = "".join(rng.choices(pieces, k=rng.randrange(12)))
        assert stated(text) <= set(FINDER.deficits)
        rng.shuffle(entries)
        assert stated("; ".join(entries)) == {
            SHORT[n] for n in ("htn", "dm", "fracture", "thyroid")
        }


def test_the_analysts_terms_outrank_and_extend_the_vocabulary():
    own = [("Low mood", "Depression"), ("CHD", "nothing"), ("sugar", "DIABETES"), ("AS", NOTHING)]
    finder = Finder([OwnTerm(*each) for each in own])
    assert finder.deficits == (*FINDER.deficits, "Depression")
    assert stated("low mood, CHD, Sugar, AS", finder) == {"Depression", "Diabetes"}
    assert not stated("denies low mood", finder)


@pytest.mark.parametrize(
    ("text", "score"),
    [("Rockwood CFS 6", 6), ("CFS: 7/9", 7), ("CFS 3 years", None), ("Rockwood 12", None)],
)
def test_a_rockwood_score(text, score):
    assert rockwood_score(text) == score


def test_doses_and_repeats_are_not_medicines():
    listed = "Paracetamol 1 g, twice daily; paracetamol 500mg PRN\n2. Aspirin (Cartia, 100 mg); nil"
    assert medicines_in(listed) == {"paracetamol", "aspirin"}
