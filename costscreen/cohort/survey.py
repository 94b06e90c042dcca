"""An organisation's own survey of how convenient each kind of assessment is."""

import os

import numpy as np

from costscreen.cohort.sheet import SURVEY_COSTS
from costscreen.common.errors import InputError
from costscreen.common.phrases import listed
from costscreen.common.words import BLANKS, plain
from costscreen.records import Source, fold, read_table

_STEMS = dict(zip(SURVEY_COSTS, ("demograph", "questionnaire", "exam", "lab"), strict=True))


def read_survey(path: str | os.PathLike[str] | Source) -> tuple[tuple[str, float], ...]:
    """(category, cost) for `CostSheet.with_survey`: 11 less the median rating.

    Ratings run from 1 to 10, the most convenient. The file has a row per respondent and a column
    per category, or else the two columns "category" and "rating".
    """
    table = read_table(path)
    ratings: dict[str, list[float]] = {}
    if "category" in table and "rating" in table:
        columns = {"rating": table.text("category").tolist()}
    else:
        columns = {h: [h] * len(table) for h in table.headings if _category(h)}
    for heading, subjects in columns.items():
        cells = zip(subjects, table.text(heading), table.numbers(heading), strict=True)
        for row, (subject, text, rating) in zip(table.row_numbers, cells, strict=True):
            if not text or fold(text) in BLANKS:
                continue
            if not (category := _category(subject)):
                raise InputError(
                    f'{table.name}, row {row}: "{subject}" is not a category. '
                    f"Use {listed(SURVEY_COSTS)}."
                )
            if not 1 <= rating <= 10:
                raise InputError(
                    f'{table.name}, row {row}, column "{heading}": "{text[:60]}" is not a rating. '
                    "Give a number from 1 to 10 (the most convenient), or leave it blank."
                )
            ratings.setdefault(category, []).append(rating)
    if not ratings:
        raise InputError(
            f"{table.name} holds no ratings. Give it a row per respondent, and ratings from 1 to "
            f"10 under the headings {listed(SURVEY_COSTS)}."
        )
    return tuple((name, 11 - float(np.median(ratings[name]))) for name in sorted(ratings))


def _category(heading: str) -> str | None:
    words = plain(heading).split()
    named = [name for name, stem in _STEMS.items() if any(w.startswith(stem) for w in words)]
    return named[0] if len(named) == 1 else None
