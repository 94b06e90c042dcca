"""Gather all that travels with a chosen test, with its small counts hidden."""

from dataclasses import replace

import numpy as np

from costscreen.cohort import Flow
from costscreen.common.phrases import in_100
from costscreen.privacy.small_counts import is_small, none_if_few
from costscreen.report.missed import missed_sentences
from costscreen.screening.screen_file import Evidence, Original
from costscreen.validation import Choice, DataSummary, Figures, Run, Stop
from costscreen.validation.choice import on_a_computer
from costscreen.validation.cost_saving import saving_of


def evidence_of(run: Run, choice: Choice) -> Evidence:
    source = choice.original
    return Evidence(
        method=choice.curve.name,
        title=choice.curve.title,
        budget=choice.point.budget,
        figures=_shared_figures(choice.figures),
        corrected=True,
        goal=choice.goal,
        by_hand=choice.by_hand,
        unmet=choice.unmet,
        original=Original(source[0].title, _shared_figures(source[1].figures)) if source else None,
        saving=saving_of(run.curves, choice),
        pathway=shared_pathway(choice.point.pathway, run.data.people),
        data=_shared(run.data, choice),
        folds=int(choice.curve.truth.fold.max()) + 1,
        seed=run.settings.seed,
        finished=run.finished,
        costscreen_version=run.version,
        missed=missed_sentences(run, choice),
        guaranteed=choice.guaranteed,
        edits=tuple(map(str, choice.curve.edited.edits if choice.curve.edited else ())),
        checked=choice.checked,
        on_a_computer=_on_a_computer(run, choice),
    )


def _on_a_computer(run: Run, choice: Choice) -> str:
    if not (rival := on_a_computer(run.curves, choice)):
        return ""
    curve, point = rival
    theirs, own = choice.offers[point].table, choice.figures.table
    found = in_100(theirs.sensitivity.value) - in_100(own.sensitivity.value)
    cleared = in_100(theirs.specificity.value) - in_100(own.specificity.value)
    gain = cleared if choice.goal.min_sensitivity else found + cleared
    if gain <= 0:
        return "At the same cost, no test on a computer in this run does better than the card."

    def more(count: int) -> str:
        return f"{abs(count)} {'more' if count > 0 else 'fewer'}" if count else "as many"

    target = choice.test.target
    return (
        f"At the same cost, a test on a computer ({curve.title}) would find {more(found)} of every "
        f"100 who are {target.positive_name}, and clear {more(cleared)} of every 100 who are not."
    )


def _shared_figures(figures: Figures) -> Figures:
    """The incomplete are people with blanks, of whom there may be few."""
    return replace(figures, incomplete=none_if_few(figures.incomplete))


def shared_pathway(pathway: tuple[Stop, ...], people: int) -> tuple[Stop, ...]:
    """A few people are counted with the next stop, and then with that stop's commonest result."""
    groups: list[list[Stop]] = []
    for at, stop in enumerate(pathway):
        sides = (groups[-1] if groups else [], pathway[at:])
        if groups and any(is_small(people * sum(each.share for each in side)) for side in sides):
            groups[-1].append(stop)
        else:
            groups.append([stop])
    stops = []
    for group in groups:
        shares = np.sum([(each.negative, each.positive, each.incomplete) for each in group], axis=0)
        told = np.array([none_if_few(people * share) for share in shares]) / people
        told[shares.argmax()] += shares.sum() - told.sum()
        cost = sum(each.share * each.mean_cost for each in group) / shares.sum()
        negative, positive, incomplete = told.tolist()
        stops.append(Stop(group[-1].rounds, negative, positive, incomplete, float(cost)))
    return tuple(stops)


def _shared(data: DataSummary, choice: Choice) -> DataSummary:
    """Without the flow, whose counts can be small, or the features that the test never asks."""
    asked = {choice.test.features[item].name for item in choice.test.screen.items}
    profiles = tuple(profile for profile in data.profiles if profile.feature in asked)
    gaps = tuple(gap for gap in data.gaps if gap[0] in asked)
    return replace(data, flow=Flow(), profiles=profiles, gaps=gaps)
