"""Whether the risks mean what they say."""

import numpy as np

from costscreen.cohort import Target
from costscreen.common.phrases import decimals, percent
from costscreen.common.sections import Axis, Block, Chart, Section, Series, TextTable, note
from costscreen.common.types import Flags, Floats
from costscreen.privacy.small_counts import FEWEST, is_small
from costscreen.report.phrases import UNCORRECTED, with_interval
from costscreen.report.subject import Subject
from costscreen.screens import Result
from costscreen.stats.calibration import (
    RiskBand,
    brier_score,
    calibration_intercept,
    calibration_slope,
    risk_bands,
)
from costscreen.stats.intervals import Estimate, wilson
from costscreen.validation import HeldOut

TITLE = "Calibration"


def calibration_section(subject: Subject) -> Section:
    truth = subject.truth
    return calibration_of(
        truth.positive, truth.weights, subject.held_out, subject.target, UNCORRECTED
    )


def calibration_of(
    positive: Flags, weights: Floats, results: HeldOut, target: Target, basis: str = ""
) -> Section:
    complete = results.result != Result.INCOMPLETE
    left_out = (float(weights @ (~complete & side)) for side in (positive, ~positive))
    if complete.any() and any(map(is_small, left_out)):
        # Leaving out so few would show how many they are.
        complete = np.ones_like(complete)
    scored = positive[complete], results.risk[complete].astype(float), weights[complete]
    bands = risk_bands(*scored, FEWEST) if complete.any() else []
    if not bands:
        return Section(TITLE, "Too few people have a complete result to judge the risks by.")
    intercept, slope = calibration_intercept(*scored), calibration_slope(*scored)
    share = float(np.average(scored[0], weights=scored[2]))
    brier = f"Lower is better. One risk for everyone scores {share * (1 - share):.3f}"
    measures = (
        ("Intercept", with_interval(intercept, decimals), "Ideally 0. Above, risks are too low"),
        ("Slope", with_interval(slope, decimals), "Ideally 1. Below, risks are too extreme"),
        ("Brier score", decimals(brier_score(*scored), 3), brier),
    )
    seen = [wilson(band.positives, band.people) for band in bands]
    rows = tuple(
        (percent(band.mean_risk), f"{band.people:,.0f}", with_interval(each))
        for band, each in zip(bands, seen, strict=True)
    )
    headings = ("Mean risk", "People", "Seen (95% interval)")
    blocks: tuple[Block, ...] = (
        _chart(bands, seen, target),
        TextTable("People by risk", headings, rows, (1, 2)),
        TextTable("Measures", ("Measure", "Value (95% interval)", "Meaning"), measures, (1,)),
        note(
            basis,
            f"Each band of risk has {FEWEST} or more with the outcome and {FEWEST} without.",
            "" if complete.all() else "People with an incomplete result are left out.",
        ),
    )
    return Section(TITLE, _finding(intercept, slope), blocks)


def _finding(intercept: Estimate | None, slope: Estimate | None) -> str:
    faults = []
    if intercept and not intercept.low <= 0 <= intercept.high:
        faults.append(f"too {'low' if intercept.value > 0 else 'high'} on the whole")
    if slope and not slope.low <= 1 <= slope.high:
        faults.append("too extreme" if slope.value < 1 else "too cautious")
    if faults:
        return f"The risks are {', and '.join(faults)}. Rely on the result more than on the risk."
    if intercept is None or slope is None:
        return "The risks vary too little, or split people too cleanly, to be judged in full."
    return "The risks agree with what was seen, as far as this many people can show."


def _chart(bands: list[RiskBand], seen: list[Estimate], target: Target) -> Chart:
    risks = [band.mean_risk for band in bands]
    ends = [end for each in seen for end in (each.low, each.high)]
    top = min(1.0, float(np.ceil(10 * max(*risks, *ends))) / 10)
    return Chart(
        "Calibration",
        Axis("Risk given by the test", 0, top, percent=True),
        Axis(f"Share who are {target.positive_name}", 0, top, percent=True),
        (
            Series.of("Ideal", "dashed", "muted", (0, top), (0, top)),
            Series.of("", "spans", "main", np.repeat(risks, 2), ends),
            Series.of("Seen, with 95% interval", "dots", "main", risks, (e.value for e in seen)),
        ),
    )
