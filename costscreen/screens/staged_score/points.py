"""A staged score as points on paper: exact for a score card, else scaled and rounded."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from costscreen.common.phrases import number_text
from costscreen.models.terms import Term, term_values
from costscreen.records import BLANK_ANSWER, Column
from costscreen.screens.form import TIMES, Form, Gate, ScoredAnswer, ScoredItem, ScoredRound
from costscreen.screens.screen import ScreeningTest
from costscreen.screens.staged_score.stages import Stages
from costscreen.screens.wording import answers_offered, unknown_word

# A typical item is given about this many points, so that rounding rarely changes a result.
_TYPICAL_POINTS = 50
# A number scored over no more whole values than this gets a line for each.
_MOST_LISTED = 7


def points_form(test: ScreeningTest, screen: Stages) -> Form:
    card, weights = screen.is_score_card, screen.collected_weights()[1]
    scale = 1 if card else _scale(screen, weights)
    owners = np.array([term.feature for term in screen.terms], np.int64)

    def scored(item: int) -> ScoredItem:
        column, own = test.features[item], np.flatnonzero(owners == item)
        terms = [screen.terms[term] for term in own]
        return ScoredItem(column.name, column.title, _lines(column, terms, scale * weights[:, own]))

    # Rounding the bound, an answer's points or a product loses half a point each.
    error, rounds = 0.5, []
    gates = screen.gates(test.cutoff)
    for name, stage, gate in zip(screen.round_names, screen.stages, gates, strict=True):
        items = tuple(map(scored, stage.items))
        for item in items:
            error += 0.5 + 0.55 * sum(answer.held is not None for answer in item.answers)
        rounds.append(
            ScoredRound(name, items, _rounded(gate, scale), 0 if card else math.ceil(error))
        )
    form = Form("", tuple(rounds))
    return replace(form, instructions=_instructions(form))


def _instructions(form: Form) -> str:
    sentences = [
        "Tick each answer and write down its points."
        if form.has_running_total
        else "Tick each answer. After each round, add up the points in that round's column for all "
        "the answers so far: an answer's points change as more is known."
    ]
    if any(answer.held for item in form.items for answer in item.answers):
        sentences.append(
            f"Add every line marked {TIMES}, multiplied by the number; a number outside the "
            "range in brackets counts as the nearer end of it."
        )
    if len(form.rounds) > 1:
        sentences.append("Do not stop early while more than half of the items so far are unknown.")
    if not form.is_exact:
        sentences.append(
            "These points are rounded: use the Calculator sheet for a total too close to call, or "
            "an answer between those listed."
        )
    return " ".join(sentences)


def _scale(screen: Stages, weights: np.ndarray) -> float:
    spans = [term.to - term.at if term.shape == "ramp" else 1 for term in screen.terms]
    swings = np.abs(weights) * spans
    if not swings.any():
        return _TYPICAL_POINTS
    return 10.0 ** round(math.log10(_TYPICAL_POINTS / np.median(swings[swings > 0])))


def _rounded(gate: Gate, scale: float) -> Gate:
    return Gate(
        None if gate.below is None else round(gate.below * scale),
        None if gate.above is None else round(gate.above * scale),
        round(gate.cut * scale),
    )


def _lines(column: Column, terms: list[Term], weights: np.ndarray) -> tuple[ScoredAnswer, ...]:
    """`weights` is (stages, terms)."""
    ramps = np.array([column.kind == "number" and term.shape == "ramp" for term in terms], bool)

    def line(answer: str, value: float) -> ScoredAnswer:
        own = [Term(0, term.shape, term.at, term.to, term.if_blank) for term in terms]
        # A ramp has a line of its own, which is used only where there is a number.
        no_number = math.isnan(value) or value == BLANK_ANSWER
        worth = term_values(own, np.array([[value]]))[:, 0] * (~ramps | no_number)
        return ScoredAnswer(answer, tuple(np.round(weights @ worth).tolist()))

    of_numbers, numbers = [term for term in terms if term.at != BLANK_ANSWER], []
    if ramps.any() and (listed := _whole_values(of_numbers)):
        numbers, ramps = listed, ramps & False
    elif column.kind == "number":
        numbers = _bands(of_numbers) or ([] if ramps.any() else [("Any number", 0.0)])
    return (
        *(line(*answer) for answer in numbers),
        *(_ramp_line(terms[at], weights[:, at]) for at in np.flatnonzero(ramps)),
        *(line(name, code) for code, name in answers_offered(column).items()),
        line(unknown_word(column), math.nan),
    )


def _whole_values(terms: list[Term]) -> list[tuple[str, float]]:
    """A line for each value of a short scale, such as a rating from 0 to 3, or none."""
    knots = [knot for term in terms if term.shape == "ramp" for knot in (term.at, term.to)]
    low, high = min(knots), max(knots)
    has_steps = any(term.shape in ("from", "is") for term in terms)
    if has_steps or any(knot % 1 for knot in knots) or not 0 < high - low < _MOST_LISTED:
        return []
    endings = {low: " or less" if low else "", high: " or more"}
    return [(f"{n}{endings.get(n, '')}", float(n)) for n in range(int(low), int(high) + 1)]


def _ramp_line(term: Term, weights: np.ndarray) -> ScoredAnswer:
    # Enough decimals that the product is out by at most a twentieth of a point.
    decimals = math.ceil(math.log10(10 * max(abs(term.at), abs(term.to), 0.1)))
    answer = f"the number ({number_text(term.at)} to {number_text(term.to)})"
    return ScoredAnswer(answer, tuple(weights.round(decimals).tolist()), (term.at, term.to))


def _bands(terms: list[Term]) -> list[tuple[str, float]]:
    """The stretches of a number within which no step changes, each with a number from it."""
    steps = sorted({term.at for term in terms if term.shape in ("from", "is")})
    if not steps:
        return []
    singled_out = {term.at for term in terms if term.shape == "is"}
    bands = [(f"under {number_text(steps[0])}", math.nextafter(steps[0], -math.inf))]
    for low, high in pairwise([*steps, math.inf]):
        start = number_text(low)
        if low in singled_out:
            bands.append((f"exactly {start}", low))
            start = f"over {start}"
        end = f" to under {number_text(high)}"
        if high == math.inf:
            end = "" if low in singled_out else " or more"
        bands.append((start + end, math.nextafter(low, math.inf)))
    return bands
