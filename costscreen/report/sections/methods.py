"""A methods paragraph to adapt, and the TRIPOD+AI items that the software can answer."""

from collections.abc import Iterator

from costscreen.common.phrases import cost_words, counted, percent, some_of
from costscreen.common.sections import Section, Text, TextTable, note
from costscreen.report.sections.people import sample_size_sentence
from costscreen.report.sections.subgroups import facility_sentence
from costscreen.report.subject import Subject
from costscreen.screens.card import MOST_POINTS, MOST_STOP_LINES

_BLANKS = (
    "Nobody was left out for a blank predictor, and a blank carried no information unless it was "
    "declared an answer. Where a predictor was blank clearly more often with one outcome, its "
    "blanks were taken to depend only on the outcome and the known answers, and were imputed "
    "within each fold from similar people with the same outcome. Someone with over half of their "
    "items blank was counted as referred. A missing outcome was never imputed."
)
_STATISTICS = (
    "Proportions have Wilson 95% intervals and the AUC has DeLong's, widened for clustering by "
    "facility where one was named; each person counts once, however many rows they have. "
    "Calibration was judged by intercept, slope and Brier score, and usefulness by net benefit "
    "with the test's cost."
)
_YOURS = "For the authors: "
_SHORTLIST = 100


def methods_section(subject: Subject) -> Section:
    run = subject.run
    paragraph = (
        f"We designed a screening test with costscreen {run.version} (seed {run.settings.seed}), "
        f"using the records of {run.data.people:,} people.",
        _outcome(subject),
        _predictors(subject),
        _design(subject),
        _validation(subject),
        _BLANKS,
        _choice(subject),
        _STATISTICS,
    )
    return Section(
        "Methods",
        "A paragraph to adapt for a paper or a committee, and a start on the reporting checklist.",
        (
            Text(" ".join(paragraph)),
            TextTable("TRIPOD+AI items", ("Item", "Topic", "Answer"), _checklist(subject)),
            note(
                "The numbers are those of the TRIPOD+AI statement (Collins and colleagues, BMJ "
                "2024); the words are not. Submit the official checklist."
            ),
        ),
    )


def _outcome(subject: Subject) -> str:
    target, above = subject.target, subject.run.data.index_above
    if above is None:
        found = [name for name, is_so in zip(target.classes, target.positive, strict=True) if is_so]
        return f'The outcome was "{target.name}" as recorded, positive when {" or ".join(found)}.'
    return (
        f"The outcome was a frailty index (deficits present over deficits observed) above "
        f"{above:.3g}. Its deficits were among the candidates, so the figures show agreement with "
        "the index and not with an independent assessment."
    )


def _predictors(subject: Subject) -> str:
    test = subject.choice.test
    forced = [test.features[item].title for item in test.costs.always]
    offered = (
        f"There were {counted(len(test.features), 'candidate predictor')}, costing "
        f"{cost_words(test.costs.total, test.costs.unit)} in all."
    )
    return f"{offered} Everyone had to be asked: {some_of(forced)}." if forced else offered


def _design(subject: Subject) -> str:
    titles = [curve.title for curve in subject.run.curves if curve.candidate]
    designed = f"Tests were designed over a range of budgets by: {'; '.join(titles)}."
    if subject.choice.test.screen.fits_a_page:
        designed += (
            f" A card had at most {counted(subject.run.settings.max_items, 'item')} in one order, "
            f"whole points from 0 to {MOST_POINTS} for each answer, one running total and at most "
            f"{MOST_STOP_LINES} stop lines, and was validated as printed."
        )
    return " ".join([*_narrowing(subject), designed])


def _narrowing(subject: Subject) -> Iterator[str]:
    if subject.residents and (least := subject.residents.cohort.min_information):
        yield (
            "Within each training set, candidates were dropped if their mutual information with "
            f"the outcome, less that expected by chance, was under {least:g} nats; deficits and "
            "items that everyone had to be asked were kept."
        )
    if len(subject.choice.test.features) > _SHORTLIST:
        yield (
            f"Where a training set had over {_SHORTLIST} candidates, about {_SHORTLIST} were "
            "shortlisted on its rows alone, by mutual information, cost and greedy forward "
            "selection."
        )


def _validation(subject: Subject) -> str:
    by = "whole facilities" if subject.run.settings.hold_out_facilities else "people"
    return (
        f"Validation was nested, in {subject.truth.fold.max() + 1} folds that held out {by}. "
        "Coding, the choice of items, weights, calibration, stopping rules and the cut-off were "
        "learned within each training set, and one person's rows stayed in one fold."
    )


def _choice(subject: Subject) -> str:
    choice = subject.choice
    goal, unit = choice.goal, choice.test.costs.unit
    best = "accurate" if goal.min_sensitivity is None else "specific"
    if choice.by_hand:
        rule = "by eye from the curves of accuracy against cost"
    elif goal.budget is not None:
        rule = f"as the most {best} within a mean cost of {cost_words(goal.budget, unit)}"
    else:
        rule = (
            f"as the cheapest to reach a balanced accuracy of {percent(goal.target)} or, failing "
            f"that, to come close to the most {best}"
        )
    if goal.on_paper and not choice.by_hand:
        if choice.test.screen.fits_a_page:
            rule = f"from among the one-page cards, {rule}"
        elif any(curve.candidate and curve.of_cards for curve in subject.run.curves):
            rule = f"because no one-page card met the stated goal, {rule}"
    if goal.min_sensitivity is not None:
        rule += f", with a minimum sensitivity of {percent(goal.min_sensitivity)}"
    chosen = f"The test ({choice.curve.title}) was chosen {rule}, and refitted on everyone."
    return (
        f"{_edits(subject) or chosen} Its "
        "accuracy is that of the pooled held-out results, corrected by the bootstrap for having "
        "been picked from many, with intervals widened for the refitting. Its cost is that of the "
        "refitted test."
    )


def _edits(subject: Subject) -> str:
    choice = subject.choice
    if not choice.curve.edited:
        return ""
    tried = sum(curve.edited is not None for curve in subject.run.curves)
    return (
        "A card was picked from the curves, refitted on everyone, and then edited after seeing "
        f"results ({'; '.join(map(str, choice.curve.edited.edits))}). Each fold's card was given "
        "the same edits and fresh stop lines, and the correction for picking counts the "
        f"{counted(tried, 'edited card')} tried."
    )


def _evaluation(subject: Subject) -> str:
    internal = "Both come from one cohort: validation is internal."
    if checked := subject.choice.checked:
        return f"{internal} It was then checked on {checked.records}: see All the figures."
    return internal


def _checklist(subject: Subject) -> tuple[tuple[str, str, str], ...]:
    test, data = subject.choice.test, subject.run.data
    output = (
        f"A risk of being {subject.target.positive_name}, and a referral from "
        f"{percent(test.cutoff)}. The cut-off came from out-of-fold risks in the training people."
    )
    if test.screen.fits_a_page:
        output = (
            "A total of points, and a referral by the stop lines, which were placed on the "
            f"training people. Each total also has a risk of being {subject.target.positive_name}."
        )
    return (
        ("1-4", "Title, abstract, background, aims", f"{_YOURS}who the test is for, and why."),
        ("5, 6", "Data and participants", f"{data.name}. {_YOURS}setting, dates and eligibility."),
        ("7", "Data preparation", "The flow of people, under People, lists what was left out."),
        ("8", "Outcome", f"{_outcome(subject)} {_YOURS}who assessed it, and whether blind."),
        ("9", "Predictors", f"{_predictors(subject)} {_YOURS}how and when they were measured."),
        ("10", "Sample size", sample_size_sentence(subject)),
        ("11", "Missing data", _BLANKS),
        (
            "12a-c",
            "Model building",
            f"{_design(subject)} {_validation(subject)} {_choice(subject)}",
        ),
        ("12d", "Differences between homes", facility_sentence(subject)),
        ("12e", "Measures of performance", _STATISTICS),
        ("13", "Class imbalance", "Met by placing the cut-off. No people were synthesised."),
        ("14", "Fairness", "No adjustment was made. See Subgroups for the groups examined."),
        ("15", "Model output", output),
        ("16", "Training against evaluation", _evaluation(subject)),
        ("17-19", "Ethics, open science, involvement", f"{_YOURS}approval, funding and sharing."),
        ("20, 21", "Participants", f"{data.people:,} people. See People."),
        ("22", "Full model", "In the report, in the workbook and, exactly, in screen.json."),
        ("23", "Performance", "See All the figures, Calibration, Net benefit and Subgroups."),
        ("12f, 24", "Model updating", _edits(subject) or "None was done."),
        ("25-27", "Meaning, limits, use", f"{_YOURS}what it means in your homes, and what next."),
    )
