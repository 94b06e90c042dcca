"""From answers to what the networks read, and to what their decoders learn to guess."""

from dataclasses import replace

import numpy as np

from costscreen.cohort.costs import Costs
from costscreen.common.progress import part_of
from costscreen.common.types import Flags, Floats, Ints
from costscreen.methods.acquirers.networks import BITS, Blueprint, Kind, PossibleAnswer
from costscreen.methods.fixed_list import FixedLists
from costscreen.methods.method import Task
from costscreen.models.encoding import learn_encoding, significant
from costscreen.models.terms import term_values
from costscreen.records.column import BLANK_ANSWER, Column

# Of the free features, and of the paid ones. Every step weighs each feature against the others.
MOST_ITEMS = 64
_BANDS = 5
_MOST_CATEGORIES = 12


def build_blueprint(kind: Kind, task: Task) -> Blueprint:
    cohort, items = task.cohort, _shortlist(task)
    columns, values = [cohort.features[item] for item in items], cohort.values[:, items]
    waiting = part_of(task.progress, 0.02, 0.02)
    encoding = learn_encoding(
        columns, values, cohort.positive, "curve", progress=waiting, weights=cohort.weights
    )
    blueprint = Blueprint(
        kind,
        tuple(items),
        _costs_among(cohort.costs, items),
        encoding.terms,
        tuple(significant(centre, 6) for centre in encoding.centre),
        tuple(significant(scale, 2) for scale in encoding.scale),
        cohort.target.positive,
    )
    if kind != "exhaustive":
        return blueprint
    answers = [
        PossibleAnswer(feature, value)
        for feature in blueprint.paid
        for value in _likely_values(columns[feature], values[:, feature])
    ]
    return replace(blueprint, answers=tuple(answers))


def _shortlist(task: Task) -> list[int]:
    costs = task.cohort.costs
    order = FixedLists(task).greedy_order(costs.required, part_of(task.progress, 0, 0.02))
    free, paid = (
        [item for item in order if sort[item]][:MOST_ITEMS] for sort in (costs.free, ~costs.free)
    )
    return [*costs.always, *free, *paid]


def _costs_among(costs: Costs, items: list[int]) -> Costs:
    def places(features: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(items.index(feature) for feature in features if feature in items)

    groups = tuple(replace(group, members=places(group.members)) for group in costs.groups)
    return Costs(
        tuple(costs.prices[item] for item in items), groups, places(costs.always), costs.unit
    )


def _likely_values(column: Column, answers: Floats) -> list[float | None]:
    seen = np.sort(answers[answers > BLANK_ANSWER])
    values, counts = np.unique(seen, return_counts=True)
    if column.kind == "category":
        values = np.sort(values[np.argsort(-counts, kind="stable")[:_MOST_CATEGORIES]])
    elif len(values) > _BANDS:
        tamed = seen.clip(*np.quantile(seen, [0.005, 0.995]))
        values = np.unique([significant(band.mean(), 4) for band in np.array_split(tamed, _BANDS)])
    blanks = ((BLANK_ANSWER, answers == BLANK_ANSWER), (None, np.isnan(answers)))
    return [*values.tolist(), *(blank for blank, rows in blanks if rows.any())]


def full_inputs(blueprint: Blueprint, values: Floats) -> Floats:
    """(people, features) -> (people, terms + features), as if everything had been asked.

    The standardised terms come first, then a 1 for each answer that was obtained. A network sees
    zeros for what was not asked, and the same for a blank, which therefore tells it nothing.
    """
    return np.hstack([blueprint.encoding.matrix(values)[1:].T, ~np.isnan(values)])


def decoder_targets(blueprint: Blueprint, values: Floats) -> Flags:
    """(people, decoder outputs): FACT's bits, or which answer is nearest to each person's own."""
    if blueprint.kind == "fact":
        return _as_bits(blueprint, values)
    owner, tried = answer_table(blueprint)
    nearest = np.zeros((len(values), len(owner)), bool)
    for feature in np.unique(owner):
        columns = np.flatnonzero(owner == feature)
        distance = np.abs(values[:, feature, None] - tried[columns])
        both_blank = np.isnan(values[:, feature, None]) & np.isnan(tried[columns])
        distance = np.where(both_blank, 0, np.nan_to_num(distance, nan=np.inf))
        nearest[np.arange(len(values)), columns[distance.argmin(axis=1)]] = True
    return nearest


def answer_table(blueprint: Blueprint) -> tuple[Ints, Floats]:
    """The feature and the value of each answer to try, NaN for a blank."""
    answers = blueprint.answers
    return np.array([a.feature for a in answers], int), np.array([a.value for a in answers], float)


def term_spans(blueprint: Blueprint) -> Floats:
    """(2, terms): the least that each term can be worth, and how much more it can be."""
    spans = [(t.at, t.to - t.at) if t.shape == "ramp" else (0, 1) for t in blueprint.terms]
    return np.array(spans, float).reshape(-1, 2).T


def _as_bits(blueprint: Blueprint, values: Floats) -> Flags:
    least, span = term_spans(blueprint)
    share = (term_values(blueprint.terms, values).T - least) / span
    byte = (share * 2**BITS).clip(0, 2**BITS - 1).astype(np.uint8)
    term, place = blueprint.bits.T
    return byte[:, term.astype(int)] & (place.clip(max=0.5) * 2**BITS).astype(np.uint8) > 0
