"""Gather all that travels with a chosen test, with its small counts hidden."""

from dataclasses import replace

import numpy as np

from costscreen.cohort import Flow
from costscreen.privacy.small_counts import is_small, none_if_few
from costscreen.report.missed import missed_sentences
from costscreen.screening.screen_file import Evidence, Original
from costscreen.validation import Choice, DataSummary, Figures, Run, Stop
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
