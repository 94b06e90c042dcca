"""A synthetic cohort shaped like the frailty study's. No row describes a real person.

Hidden levels of physical need, cognitive need and illness drive every answer, so the items go
together as real ones do. The prevalences are plausible inventions.
"""

from datetime import date, timedelta
from functools import cache
from pathlib import Path
from statistics import NormalDist

import numpy as np
import pandas as pd

from costscreen.cohort.mapping import match_presets
from costscreen.cohort.presets import preset_named
from costscreen.cohort.question import Question
from costscreen.common.spreadsheets import write_table
from costscreen.common.types import Floats
from costscreen.records import Records, records_from_frame

EXAMPLE_NAME = "Synthetic example (not real residents)"

_RESIDENTS, _HOMES, _FRAIL, _FEWEST_DEFICITS_IF_FRAIL = 592, 10, 258, 8
_COGNITIVE_ITEMS = (
    "Cognitive skills",
    "Wandering",
    "Verbal behaviour",
    "Physical behaviour",
    "Depression",
    "Dementia diagnosis",
    "Mood disorder diagnosis",
)
_DOMAINS = {
    "Daily living domain": range(1, 6),
    "Behaviour domain": range(6, 11),
    "Complex health care domain": range(11, 13),
}
# (label, share blank, highest score)
_PARTLY_BLANK = (("PAS cognitive score", 0.36, 21), ("Cornell depression score", 0.42, 38))
# The deficits found in the notes, by rough prevalence.
_FROM_NOTES = {
    0.55: ("Polypharmacy", "Hypertension", "Arthritis"),
    0.35: ("Memory and cognitive problems", "Falls", "Visual impairment"),
    0.2: (
        "Hearing impairment",
        "Osteoporosis",
        "Diabetes",
        "Ischaemic heart disease",
        "Cerebrovascular disease",
        "Respiratory disease",
        "Atrial fibrillation",
        "Urinary system disease",
    ),
}
_OTHER_PREVALENCE = 0.09


@cache
def example_records() -> Records:
    frame = _example_frame()
    untyped = records_from_frame(frame, EXAMPLE_NAME)
    return records_from_frame(frame, EXAMPLE_NAME, match_presets(untyped).codings(untyped))


def example_question() -> Question:
    """The study's question: the eFI above 0.21, from 35 low-cost and 32 high-cost features."""
    records = example_records()
    mapping = match_presets(records)
    blank = {label for label, _, _ in _PARTLY_BLANK}
    unused = [column.name for column in records.columns if column.label in blank]
    return Question(
        index=mapping.index(records),
        costs=mapping.cost_sheet(records).without(["Facility"]).with_use(unused, "never"),
        id_column="Resident ID",
        facility_column="Facility",
    )


def write_example_export(path: Path) -> None:
    """The same residents as a vendor might export them: titles, dates, totals and untidy cells."""
    random = np.random.default_rng(1)
    frame = _example_frame().astype(object).fillna("")
    deficits = [name for name in frame if name.startswith("eFI ")]
    count = (frame[deficits] == "Yes").sum(axis=1)
    spellings = {"Yes": ("Yes", "Y", "yes", "YES "), "No": ("No", "N", "no", " No")}
    for name in deficits:
        frame[name] = [spellings[answer][random.integers(4)] for answer in frame[name]]
    days = random.integers(0, 900, len(frame)).tolist()
    frame.insert(1, "Name", [f"Resident {number + 1:03}" for number in range(len(frame))])
    frame.insert(3, "Appraised", [f"{date(2020, 1, 1) + timedelta(d):%d/%m/%Y}" for d in days])
    frame["eFI score"] = (count / len(deficits)).round(3)
    rows = frame.to_numpy(object).tolist()
    title = [["ACFI and clinical summary, all facilities"], [EXAMPLE_NAME], []]
    table = [*title, list(frame), *rows[:300], [], *rows[300:], *rows[:3], [], ["Total", len(rows)]]
    write_table(path, "Export", table, heading_row=len(title) + 1)


def _example_frame() -> pd.DataFrame:
    random = np.random.default_rng(592)
    home = random.integers(_HOMES, size=_RESIDENTS)
    age = np.clip(random.normal(87.8, 6, _RESIDENTS), 75, 104).round()
    general = _scaled(random.normal(size=_RESIDENTS) + 0.25 * random.normal(size=_HOMES)[home])
    general = _scaled(general + 0.2 * _scaled(age))
    physical, cognitive, illness = (_like(general, share, random) for share in (0.8, 0.55, 0.7))
    acfi = _acfi(physical, cognitive, random)
    return pd.DataFrame(
        {
            "Resident ID": [f"SYN-{number + 1:04}" for number in range(_RESIDENTS)],
            "Facility": [f"Synthetic home {chr(ord('A') + number)}" for number in home],
            "Age": age,
            "Sex": np.where(random.permutation(_RESIDENTS) < 0.666 * _RESIDENTS, "Female", "Male"),
            **_acfi_columns(acfi),
            **_deficits(acfi, cognitive, illness, random),
        }
    )


def _scaled(values: Floats) -> Floats:
    return (values - values.mean()) / values.std()


def _like(trait: Floats, correlation: float, random: np.random.Generator) -> Floats:
    return correlation * trait + (1 - correlation**2) ** 0.5 * random.normal(size=len(trait))


def _acfi(physical: Floats, cognitive: Floats, random: np.random.Generator) -> dict[str, Floats]:
    """Each item's score, or its position on its scale, by label."""
    acfi = preset_named("ACFI")
    coded: dict[str, Floats] = {}
    for item in acfi.items:
        if item.kind in ("number", "category"):
            continue
        if item.label in _DOMAINS:
            parts = (coded[i.label] for i in acfi.items if i.number in _DOMAINS[item.label])
            coded[item.label] = np.mean(list(parts), axis=0).round()
            continue
        need = _like(cognitive if item.label in _COGNITIVE_ITEMS else physical, 0.72, random)
        steps = len(acfi.scales[item.scale][0]) if item.scale else 2
        cuts = 0.85 * (np.arange(1, steps) - steps / 2) + random.normal(0, 0.3)
        coded[item.label] = np.searchsorted(cuts, need).astype(float)
    for label, blank, highest in _PARTLY_BLANK:
        # These scores are needed only to claim for more care, so the well lack them.
        need = _like(cognitive, 0.7, random)
        score = np.clip(highest * (0.4 + 0.2 * need), 0, highest).round()
        claim = _like(need, 0.7, random)
        coded[label] = np.where(claim < np.quantile(claim, blank), np.nan, score)
    return coded


def _acfi_columns(coded: dict[str, Floats]) -> dict[str, object]:
    acfi = preset_named("ACFI")
    columns: dict[str, object] = {}
    for item in (item for item in acfi.items if item.label in coded):
        values = coded[item.label]
        levels = np.array(acfi.scales[item.scale][0] if item.scale else ("No", "Yes"))
        columns[acfi.heading(item)] = (
            values if item.kind == "number" else levels[values.astype(int)]
        )
    return columns


def _deficits(
    acfi: dict[str, Floats], cognitive: Floats, illness: Floats, random: np.random.Generator
) -> dict[str, object]:
    efi = preset_named("eFI")
    from_acfi = {
        "Activity limitation": acfi["Personal hygiene"] + acfi["Toileting"] >= 4,
        "Mobility and transfer problems": acfi["Mobility"] + acfi["Help with transfers"] >= 4,
        "Urinary incontinence": acfi["Continence"] + acfi["Urine accidents"] >= 4,
    }
    # Everyone in a home requires care, so that deficit is not counted.
    items = [i for i in efi.items if i.kind == "yes_no" and i.label != "Requirement for care"]
    prevalence = {label: share for share, labels in _FROM_NOTES.items() for label in labels}
    margins = {
        item.label: _like(cognitive if item.label.startswith("Memory") else illness, 0.4, random)
        + NormalDist().inv_cdf(prevalence.get(item.label, _OTHER_PREVALENCE))
        for item in items
        if item.label not in from_acfi
    }
    # Move every margin by the one amount that leaves the study's number of residents frail.
    needed = _FEWEST_DEFICITS_IF_FRAIL - np.sum(list(from_acfi.values()), axis=0)
    deciding = np.sort(list(margins.values()), axis=0)[-needed, np.arange(_RESIDENTS)]
    threshold = np.sort(deciding)[-_FRAIL]
    present = from_acfi | {label: margin >= threshold for label, margin in margins.items()}
    return {efi.heading(item): np.where(present[item.label], "Yes", "No") for item in items}
