"""Recognise columns that identify people, by heading and by content."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from costscreen.common.types import Floats, Ints
from costscreen.common.words import heading_words, matches

_WHO = (
    "res|resident|pat|patient|pt|client|consumer|person|participant|u?subj|subject|respondent|member|"
    "(?:care ?)?recipient|customer|user|staff|case|record|study|episode|appraisal|row|serial|file|"
    "account|ref|reference|ur|nhs|dva|crn|medicare|pension|hospital|fac|facility|unique"
)
_ALWAYS = re.compile(
    r"\b(?:id|ids|identifier|uuid|guid|mrn|urn|ihi|ssn|seqn|acmps|sparc|surname|forename|initials)\b"
    rf"|\b(?:{_WHO}) ?(?:id|no|num|nbr|number|code|key|ref)\b(?! of)"
    r"|\b(?:first|last|given|family|middle|full|preferred|maiden|nick|f|l) ?names?\b"
    rf"|^(?:(?:{_WHO})(?: s)? ?)?names?$|^(?:ur|pid|uid|no)$"
)
# These may also head a rating, such as "Telephone" among the activities of daily living.
_UNLESS_A_RATING = re.compile(
    r"\b(?:(?:tele)?phone|fax|e ?mail|address|street|suburb|post ?code|zip|notes?|comments?|"
    r"remarks?|free text|next of kin|nok|signature|passport|(?:room|bed) (?:no|number))\b"
    r"|^(?:resident|patient|client|person|subject|room|bed|mobile|contact|medicare|doctor|gp|"
    r"assessor|appraiser|guardian|(?:assessed|completed|entered) by)$"
    r"|\b(?:doctor|gp|nurse|carer|contact|assessor|appraiser|guardian|spouse|kin) (?:s )?name\b"
)
_CONTACT_DETAILS = (
    r".*\S@\S+\.\S.*"
    r"|\+?\(?\d{1,4}\)?(?:[ -]\(?\d{2,5}\)?){1,3}[ -]\d{3,4}"
    r"|(?:unit )?\d[\d/a-z,-]* .*\b(?:st|street|rd|road|ave|avenue|drive|lane|court|crescent)\b.*"
    r"|(?:mr|mrs|ms|miss|dr)\.? \S.*"
)
# These name no person, so with a few common answers they head a feature: "Room", single or shared.
_UNLESS_FEW_ANSWERS = re.compile(
    r"(?:room|bed|mobile|contact|(?:tele)?phone|notes?|comments?|remarks?)"
    rf"|id (?!(?:of )?(?:{_WHO}|home|site|no|num|number|code)\b)[^\W\d].*"
)
MOST_ANSWERS = 100
_FEW_ANSWERS, _ROWS_AN_ANSWER = 8, 5


def heading_identifies(heading: str) -> bool:
    return bool(_ALWAYS.search(heading_words(heading)))


def heading_may_identify(heading: str) -> bool:
    return bool(_UNLESS_A_RATING.search(heading_words(heading)))


def only_sounds_identifying(heading: str, answers: int, rows: int) -> bool:
    few = answers <= min(_FEW_ANSWERS, rows / _ROWS_AN_ANSWER)
    return few and bool(_UNLESS_FEW_ANSWERS.fullmatch(heading_words(heading)))


def numbers_identify(texts: pa.Array, numbers: Floats, rows: int) -> bool:
    """Whether these distinct numbers, filling `rows` cells, label people rather than measure."""
    if len(numbers) < 3 or (numbers != np.round(numbers)).any() or numbers.min() < 0:
        return False
    padded = matches(texts[:1000], r"0\d{3,}|(?:\d{4} ){2,}\d+|0\d* [\d ]+").any()
    if padded or (numbers.min() >= 1e7 and numbers.max() < 10 * numbers.min()):
        return True
    if len(numbers) < 0.99 * rows:
        return False
    # Measurements this crowded would have repeated by chance; numbers handed out do not.
    lower, upper = np.quantile(numbers, [0.25, 0.75])
    expected_repeats = rows**2 / (4 * (upper - lower + 1))
    return bool(expected_repeats > 8 + 3 * (rows - len(numbers)))


def texts_identify(texts: pa.Array, counts: Ints) -> bool:
    """Whether these distinct answers are names, contact details or free text."""
    distinct, rows = len(texts), int(counts.sum())
    if distinct > MOST_ANSWERS or (distinct > 20 and rows < 5 * distinct):
        return True
    if 2 * matches(texts, _CONTACT_DETAILS).sum() > distinct:
        return True
    once = counts == 1
    words = pc.count_substring(texts, " ").to_numpy() + 1
    if distinct >= 5 and once.sum() >= 0.6 * rows:
        return True
    remarks = (once & (words >= 5)).sum()
    return bool(
        2 * remarks > distinct or remarks >= 3 or (once.all() and distinct >= 3 and words.min() > 1)
    )
