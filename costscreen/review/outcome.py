"""Questions about the outcome, the deficits behind it, and columns that give it away."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from costscreen.cohort import Cohort, Deficit, Sign
from costscreen.cohort.index import NeedsRule, score_deficits
from costscreen.cohort.outcome import answers_of
from costscreen.common.doubts import Doubt, Reply
from costscreen.common.phrases import listed
from costscreen.common.types import Flags, Floats, Ints
from costscreen.common.words import NO, TICKS, means_no_answer
from costscreen.privacy.names import is_name
from costscreen.privacy.small_counts import FEWEST
from costscreen.records import BLANK_ANSWER, Column, fold
from costscreen.records.coding import CodedColumn
from costscreen.records.records import person_numbers
from costscreen.records.scales import worse_end
from costscreen.review.draft import (
    Doubts,
    Draft,
    blank,
    leave_out,
    missing_option,
    named,
    reask,
    recode,
    where,
)
from costscreen.study import Inputs

_MATCHES = 0.98
# In standard errors.
_EVIDENT = 3
_MOST_REPLIES = 6
_FEWEST_ON_A_SIDE, _LIST_OF_TICKS = 5, 3
# Alone, these are the best answer as often as the worst: full weight bearing, full assistance.
_EITHER_END = re.compile(r"full|complete|.*\bindependen.*")
_UNSURE = re.compile(r"deceased|died|withdr[ae]wn?|unsure|not sure|uncertain")


def no_result(draft: Draft) -> Doubts:
    outcome = draft.question.outcome
    if outcome is None or outcome.column not in draft.records:
        return
    coded, positive = draft.records.coded(outcome.column), set(map(fold, outcome.positive))
    column = coded.column
    others = [level for level in column.levels if fold(level) not in positive]
    found = [level for level in others if means_no_answer(level) or _UNSURE.fullmatch(fold(level))]
    # Beside Frail and Not frail, "In hospital" is no result either. "Pre-frail" is one.
    denials = {f"{no}{word}" for word in positive for no in ("not ", "non-", "non ", "no ")}
    if column.kind == "category" and denials.intersection(map(fold, others)):
        found = [level for level in others if not any(word in fold(level) for word in positive)]
    rows = coded.answers().among(found) & coded.cells.occurring
    if rows.any() and len(column.levels) - len(found) >= 2:
        option = missing_option(column, found)
        yield Doubt(
            "no-result",
            column.name,
            f"Is the outcome {named(column)} unknown where it records no result?",
            f"It says {listed(found)} in {where(coded, rows)}.",
            (
                blank(column, found, "Leave those people out", option),
                Reply("negative", "Count them as not having the outcome"),
            ),
        )


def blank_as_negative(draft: Draft) -> Doubts:
    """Yes and blank make a tick box. One such column alone may have lost its noes, though."""
    records, outcome = draft.records, draft.question.outcome
    boxes = [coded for coded in records.coded_columns if coded.column.blank_is_no]
    told = {fold(column.name) for column in draft.plan.columns if column.blank_is_no}
    deciding = {fold(outcome.column)} if outcome else set(map(fold, draft.deficits))
    for coded in boxes if outcome or len(boxes) < _LIST_OF_TICKS else ():
        column, blanks = coded.column, coded.cells.counts[0]
        if fold(column.name) not in deciding - told or not blanks:
            continue
        if coded.answers().among(TICKS).any():
            continue
        option = f'--type "{column.name}=ticks"'
        replies = [Reply[Inputs]("ticks", 'A blank means "no"', None, option)]
        if not outcome:
            replies.append(_take_out(column))
        yield Doubt(
            "ticks",
            column.name,
            f'Does a blank in {named(column)} mean "no"?',
            f"It decides the outcome, never says no, and has {blanks:,} blanks. If some of those "
            "people were not assessed, write no for the rest.",
            tuple(replies),
        )


def _take_out(column: Column) -> Reply[Inputs]:
    def change(inputs: Inputs) -> Inputs:
        index = inputs.question.index
        assert index is not None
        kept = tuple(d for d in index.deficits if fold(column.name) not in map(fold, d.columns))
        return reask(index=replace(index, deficits=kept))(inputs)

    return Reply("take-out", "Take it out of the index", change)


def unscored_deficit(draft: Draft) -> Doubts:
    """A deficit with no rule, whose answers do not run from 0 to 1 or from best to worst."""
    index, records = draft.question.index, draft.records
    unscored, scores = [], []
    for sign in (sign for each in (index.deficits if index else ()) for sign in each.signs):
        try:
            scores.append(score_deficits(records, (Deficit("", (sign,)),))[:, 0])
        except NeedsRule:
            unscored.append(records.coded(sign.column))
    burden = np.nansum(scores, axis=0) if scores else np.zeros(len(records))
    for coded in unscored:
        column = coded.column
        take_out = _take_out(column)
        otherwise = "Any other rule can be set on the Outcome step."
        if column.kind in ("identifier", "date"):
            holds, replies = "names, free text or dates", [take_out]
        else:
            answers = answers_of(column, coded.values())[0]
            if column.levels or len(answers) <= 2:
                holds = listed(answers)
                replies, evident = _by_answer(draft, coded, burden, unscored)
            else:
                holds = f"numbers from {answers[0]} to {answers[-1]}"
                replies, evident = _by_threshold(coded, burden)
            if len(answers) == 2:
                otherwise = f'It can also be given a type: --type "{column.name}=yes-no:NO|YES".'
            replies.insert(len(replies) if evident else 0, take_out)
        yield Doubt(
            "deficit",
            column.name,
            f"What makes {named(column)} a deficit?",
            f"It holds {holds}, and is neither yes/no, a scale from best to worst, nor a score "
            f"from 0 to 1. {otherwise}",
            tuple(replies),
        )


def _by_threshold(coded: CodedColumn, burden: Floats) -> tuple[list[Reply[Inputs]], bool]:
    """The worst fifth, as in Fried's criteria, and whether the other deficits show which end."""
    column, values = coded.column, coded.values()
    numbers = np.sort(values[~np.isnan(values)])
    # Rounded, as the limits are saved. Each leaves someone on either side.
    steps, fifths = np.unique([float(f"{n:.2g}") for n in np.unique(numbers)]), [0.2, 0.8]
    steps = steps[(steps > numbers[0]) & (steps <= numbers[-1])]
    if not len(steps):
        return [], False
    under = np.searchsorted(numbers, steps) / len(numbers)
    low, high = (float(steps[np.abs(under - share).argmin()]) for share in fifths)
    replies = [
        Reply("low", f"Under {low:g} counts", partial(_with_rule, Sign(column.name, below=low))),
        Reply(
            "high",
            f"{high:g} or more counts",
            partial(_with_rule, Sign(column.name, at_least=high)),
        ),
    ]
    strength = _strength(values, burden)
    return replies[:: -1 if strength > 0 else 1], abs(strength) > _EVIDENT


def _by_answer(
    draft: Draft, coded: CodedColumn, burden: Floats, unscored: list[CodedColumn]
) -> tuple[list[Reply[Inputs]], bool]:
    """Each common answer, or all but the best, and whether the first is evidently meant."""
    column = coded.column
    answers, codes = answers_of(column, coded.values())
    person = person_numbers(draft.records, draft.id_column)
    # A rare answer may be a name, and a reply is saved.
    strength = {
        answer: _strength(np.where(codes < 0, np.nan, codes == at), burden)
        for at, answer in enumerate(answers)
        if len(np.unique(person[codes == at])) >= FEWEST and not is_name(answer)
    }
    order = sorted(strength, key=lambda answer: -strength[answer])
    evident = len(order) > 1 and strength[order[-1]] < -_EVIDENT
    if normal := [a for a in order if fold(a).startswith(("normal", "healthy")) or fold(a) in NO]:
        order, evident = [*(a for a in order if a != normal[0]), normal[0]], len(order) > 1
    elif len(answers) == len(order) == 2 and not evident:
        # Columns with one coding share a meaning, and most people lack most deficits.
        alike = (answers_of(each.column, each.values()) for each in unscored)
        rows = sum(np.bincount(own + 1, minlength=3) for named, own in alike if named == answers)
        order, evident = list(answers[:: 1 if np.diff(rows)[1] > 0 else -1]), True
    rules = {re.sub(r"[\s=]+", "-", fold(answer)): [answer] for answer in order[:_MOST_REPLIES]}
    if order[2:]:
        rules = {"all-but-best": sorted(order[:-1]), **rules}
    replies = []
    for name, counted in rules.items():
        change = partial(_with_rule, Sign(column.name, tuple(counted)))
        replies.append(Reply(name, f"Count {listed(counted, 20)}", change))
    return replies, evident


def _strength(values: Floats, burden: Floats) -> float:
    """Their correlation, in standard errors."""
    known = ~np.isnan(values)
    if not (known.any() and np.ptp(values[known]) and np.ptp(burden[known])):
        return 0
    return float(np.corrcoef(values[known], burden[known])[0, 1] * np.sqrt(known.sum()))


def _with_rule(rule: Sign, inputs: Inputs) -> Inputs:
    """In place of taking its column as it stands."""
    index = inputs.question.index
    assert index is not None

    def ruled(sign: Sign) -> Sign:
        return (
            rule if sign == Sign(sign.column) and fold(sign.column) == fold(rule.column) else sign
        )

    deficits = tuple(replace(d, signs=tuple(map(ruled, d.signs))) for d in index.deficits)
    return reask(index=replace(index, deficits=deficits))(inputs)


def deficit_direction(draft: Draft) -> Doubts:
    """A deficit that is scored as it stands, and whose worst answer may be its best."""
    index, records = draft.question.index, draft.records
    if index is None or draft.cohort is None:
        return
    scores = score_deficits(records, index.deficits)[:: 1 + len(records) // 20_000]
    total = np.nansum(scores, axis=1)
    told = {c.name for c in draft.plan.columns if c.kind == "ordered" and not c.label}
    for deficit, own in zip(index.deficits, scores.T, strict=True):
        column = records.column(deficit.columns[0])
        if deficit.signs != (Sign(deficit.columns[0]),) or not column.levels:
            continue
        known = ~np.isnan(own)
        if column.name in told or known.sum() < 20 or not np.ptp(own[known]):
            continue
        strength = _strength(own, total - own)
        together = strength / np.sqrt(known.sum())
        levels = column.levels[:: -1 if worse_end(column.levels) == "first" else 1]
        unclear = _EITHER_END.fullmatch(fold(levels[-1])) and strength < _EVIDENT
        against = strength < -4 and together < (-0.1 if column.kind == "ordered" else -0.25)
        if not (unclear or against):
            continue
        turned = partial(_turned, column, levels)
        seen = "People with that answer have fewer of the other deficits." if against else ""
        yield Doubt(
            "worst",
            column.name,
            f"Which is the worst answer to the deficit {named(column)}?",
            f'Its answers run {", ".join(levels)}, and so "{levels[-1]}" would count in full. '
            f"{seen}".strip(),
            (
                Reply("first", f'"{levels[0]}" is the worst', turned),
                Reply("last", f'"{levels[-1]}" is the worst'),
            ),
        )


def _turned(column: Column, levels: tuple[str, ...], inputs: Inputs) -> Inputs:
    if column.kind == "ordered":
        return recode(column, partial(replace, levels=levels[::-1]))(inputs)
    return _with_rule(Sign(column.name, levels[:1]), inputs)


def leak(draft: Draft) -> Doubts:
    """A column of two or three answers, or its blanks, that matches the outcome for 98%."""
    cohort = draft.cohort
    for at, column in enumerate(cohort.features if cohort else ()):
        assert cohort is not None
        values = cohort.values[:, at]
        empty = np.isnan(values) | (values == BLANK_ANSWER)
        ways = {"Whether it is blank": (empty.astype(np.int64), np.ones_like(empty))}
        if len(draft.records.coded(column.name).cells.texts) < 20:
            codes, answers = pd.factorize(np.where(empty, np.nan, values))
            if len(answers) <= 3:
                ways["Its answer"] = (codes + 1, ~empty)
                ways["Its answer, or its being blank,"] = (codes + 1, np.ones_like(empty))
        shares = {way: _matched(cohort, *found) for way, found in ways.items()}
        if way := next((way for way in shares if shares[way]), None):
            yield Doubt(
                "leak",
                column.name,
                f"{named(column)} all but gives away the outcome, {cohort.target.name}. "
                "Is it known before the outcome, and not worked out from it?",
                f"{way} matches the outcome for {shares[way]:.1%} of people.",
                (leave_out(column.name), Reply("use", "Use it: it is known beforehand")),
            )


def _matched(cohort: Cohort, codes: Ints, rows: Flags) -> float:
    """The share of people whose outcome their code tells, if that is nearly all. Otherwise 0."""
    weights = cohort.weights * rows
    cases = np.bincount(codes, weights * cohort.positive)
    others = np.bincount(codes, weights) - cases
    missed, smaller = np.minimum(cases, others).sum(), min(cases.sum(), others.sum())
    # Where the outcome is rare, saying no to everyone is right for 98% too.
    if smaller < _FEWEST_ON_A_SIDE or missed > smaller / 2:
        return 0
    share = float(1 - missed / weights.sum())
    return share if share >= _MATCHES - 1e-9 else 0
