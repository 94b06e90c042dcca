"""Made-up cards, and a reader who scores people from a printed form alone."""

import io
import re

import numpy as np
from pypdf import PdfReader

from costscreen.cohort import Costs
from costscreen.models.calibration import Calibration
from costscreen.records import BLANK_ANSWER, Column
from costscreen.screens.card import CardItem, ScoreCard, StopLine
from tests.made_up import FEATURES, make_test

# In the style of NHANES's variable descriptions.
LONG_LABELS = (
    "Difficulty walking for a quarter of a mile without any special equipment",
    "Ever told by a doctor that you had congestive heart failure",
    "Systolic: Blood pres (1st rdg) mm Hg",
    "Difficulty standing up from an armless straight chair",
    "Experience confusion or memory problems that limit daily activities",
    "Albumin, urine, by fluorescent immunoassay (ug/mL)",
    "Feeling tired or having little energy over the last two weeks",
    "Overnight hospital patient at any time in the last 12 months",
    "Number of prescription medicines taken in the past 30 days",
    "Difficulty preparing own meals by yourself and without any equipment",
    "Ever told you had weak or failing kidneys, other than stones",
    "Direct HDL-Cholesterol (mmol/L)",
    "Difficulty lifting or carrying something as heavy as 10 pounds",
    "Leak urine during physical activities in the past 12 months",
    "Ratio of family income to poverty guidelines",
)
DIFFICULTY = ("No difficulty", "Some difficulty", "Much difficulty", "Unable to do")


def line(after, clear_at, refer_at):
    """With risks that agree with its bounds at a cut-off of a half."""
    middle = clear_at + 0.5 if refer_at is None else refer_at - 0.5
    return StopLine(after, clear_at, refer_at, Calibration(1.0, -middle))


def random_card(rng, features=FEATURES):
    def item(at):
        column = features[at]
        limits = () if column.levels else (2.0, 4.5, 7.0)[: rng.integers(1, 4)]
        points = rng.integers(6, size=len(column.levels) or len(limits) + 1).tolist()
        if column.kind != "category":
            points.sort(reverse=bool(rng.integers(2)))
        return CardItem(at, limits, tuple(points), *rng.integers(6, size=2).tolist())

    rows, count = tuple(map(item, rng.permutation(len(features)).tolist())), len(features)
    early = sorted(rng.choice(range(1, count), rng.integers(5), replace=False).tolist())
    sides = ((True, True), (True, False), (False, True))
    lines = [
        line(after, 2 * after - 2 if clears else None, 3 * after + 1 if refers else None)
        for after in early
        for clears, refers in [sides[rng.integers(3)]]
    ]
    return ScoreCard(rows, (*lines, line(count, 5 * count // 2, 5 * count // 2 + 1)))


def longest_test():
    """Fifteen items with long labels and five lines. Two in three have four answers."""
    kinds = (("ordered", DIFFICULTY), ("yes_no", ("no", "yes")), ("number", ()))
    scales = (((), (0, 1, 2, 3)), ((), (0, 2)), ((100.0, 120.0, 140.0), (0, 1, 2, 3)))
    features = tuple(
        Column(f"Q{at}", *kinds[at % 3], label=label) for at, label in enumerate(LONG_LABELS)
    )
    rows = tuple(CardItem(at, *scales[at % 3], 1) for at in range(15))
    lines = (*(line(3 * n, 3 * n - 2, 3 * n + 4) for n in range(1, 5)), line(15, 17, 18))
    return make_test(ScoreCard(rows, lines), 0.5, features, Costs((1.0,) * 15))


def by_hand(card, person, asked):
    def points(row):
        value = person[row.feature]
        if np.isnan(value):
            return row.if_unknown
        if value == BLANK_ANSWER:
            return row.if_blank_answer
        return row.points[sum(value >= at for at in row.limits) if row.limits else int(value)]

    return sum(points(row) for row in card.rows if asked[row.feature])


def pages_of(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(pdf)).pages]


def _fits(words, answer, scale):
    if not isinstance(answer, str):
        numbers = [float(number) for number in re.findall(r"[\d.]+", words)]
        if not numbers:
            return False
        low = -np.inf if words.startswith("Under") else numbers[0]
        return low <= answer < (np.inf if words.endswith("or more") else numbers[-1])
    first, _, last = words.partition(" to ")
    if first in scale and last in scale:
        return scale.index(first) <= scale.index(answer) <= scale.index(last)
    return answer in words.split(" or ")


def score_from_page(page, answers, scales=None):
    """(result, total, questions asked). `answers` are by question; None cannot be had."""
    table = page.partition("Unknown Points ")[2].partition("Result, and what")[0]
    total = asked = unknown = 0
    for part in table.split("Total so far"):
        while question := re.match(rf" ?{asked + 1}\. ", part):
            part = part[question.end() :]
            title = max((each for each in answers if part.startswith(each)), key=len)
            part, boxes = part[len(title) :], []
            while not re.match(rf" ?({asked + 2}\. |(Exactly )?\d+( or \w+)?:)", part):
                box = re.match(r" ?(.*?) ?\((\d)\)", part)
                boxes.append((box[1], int(box[2])))
                part = part[box.end() :]
            *known, (_, points) = boxes
            if (answer := answers[title]) is not None:
                scale = (scales or {}).get(title, ())
                ticked = [p for words, p in known if _fits(words, answer, scale)]
                [points] = ticked or [p for words, p in known if words == "Any other answer"]
            total, asked, unknown = total + points, asked + 1, unknown + (answer is None)
        if 2 * unknown > asked:
            if "Over half unknown: refer" in part:
                return "incomplete", total, asked
            continue
        for bound, side, then in re.findall(r"(\d+)( or \w+)?: ?STOP, (refer|no referral)", part):
            if total >= int(bound) if side == " or more" else total <= int(bound):
                return "positive" if then == "refer" else "negative", total, asked
    raise AssertionError("the form gave no result")
