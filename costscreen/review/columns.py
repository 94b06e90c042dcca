"""Questions about what a whole column holds."""

import re
from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from costscreen.common.doubts import Doubt, Reply
from costscreen.common.phrases import listed
from costscreen.common.words import NO, heading_words, matches
from costscreen.privacy.identifiers import heading_may_identify, numbers_identify, texts_identify
from costscreen.privacy.names import are_names, is_name
from costscreen.privacy.small_counts import FEWEST
from costscreen.records import Column, Kind, fold
from costscreen.records.cells import any_contains
from costscreen.records.coding import CodedColumn, choices_in
from costscreen.records.dates import read_dates
from costscreen.records.scales import in_order, natural_key
from costscreen.review.draft import (
    Doubts,
    Draft,
    leave_out,
    leaving_out,
    named,
    reask,
    recode,
    replan,
    where,
)
from costscreen.study import Inputs
from costscreen.study.edits.plan import with_kind

# A survey's design, and what a forms system notes about each form.
_BOOKKEEPING = re.compile(
    r"\bdesign variable|\b(?:sampl\w+|survey|design|person|replicate|exam|interview) weight"
    r"|\b\w*strat(?:a|um)\b|\b(?:sdmv)?psu\b|^sdmvstra|^(?:su|samp|svy|per|final) ?wg?t\b"
    r"|^wt(?:int|mec|saf)|^redcap |^location l(?:at|ong)itude$|^duration in seconds$"
)
_CODE_HEADING = re.compile(
    r"\b(?:icd|drg|snomed|(?:diag|diagnosis|dx|condition|procedure)(?: \d)?$|codes?$)"
)
_DIAGNOSIS_CODE = r"[a-z]\d\d+(?:\.\d+)?"
# From 1995 to 2036.
_RECENT_DAY_NUMBER = r"(?:3[5-9]|4\d)\d{3}(?:\.\d+)?"
_PLACE = re.compile(r"post ?code|zip|room|bed|phone (?:no|number)|^(?:tele)?phone$|fax|street")
_TOPIC = re.compile(r"phone|\b(?:type|category|status|source|class|reason|level) (?:id|code)$")
_MOST_CHOICES, _MOST_BANDS, _MOST_TEXTS = 40, 12, 5000


def bookkeeping(draft: Draft) -> Doubts:
    from_redcap = any(re.search("___|^redcap_", c.name) for c in draft.every_row.columns)

    def says_so(column: Column) -> bool:
        if from_redcap and column.name.endswith("_complete"):
            return True
        return any(_BOOKKEEPING.search(heading_words(t)) for t in (column.name, column.label))

    usable = [c.column for c in draft.candidates if c.column.kind not in ("identifier", "date")]
    if not any(map(says_so, draft.every_row.columns)):
        return
    names = [
        column.name
        for column in usable
        if says_so(column) or (column.kind == "number" and _describes_the_home(draft, column))
    ]
    if names:
        yield Doubt(
            "bookkeeping",
            "",
            f"Are these about the survey or the export, and not the resident: {listed(names, 20)}?",
            "Weights, strata and the like cannot be asked of a new resident.",
            (leave_out(*names), Reply("keep", "Keep them as features")),
        )


def _describes_the_home(draft: Draft, column: Column) -> bool:
    """Whether everyone in a home has the same number."""
    if not draft.facility_column or column.name not in draft.every_row:
        return False
    homes, keys = (draft.every_row.keys(name) for name in (draft.facility_column, column.name))
    pairs = len(np.unique(homes * (keys.max() + 2) + keys))
    return bool(keys.max() > 1 and pairs == len(np.unique(homes)) < 0.8 * len(homes))


def bands_as_dates(draft: Draft) -> Doubts:
    for coded in draft.used:
        column, texts = coded.column, coded.cells.texts
        if len(texts) > _MOST_BANDS or column.aliases or column.kind == "yes_no":
            continue
        written = [text for _, text, _ in _given(coded)]
        bands = {text: band for text in written if (band := _band(text))}
        answers = {fold(each): each for each in (bands.get(text, text) for text in written)}
        order = in_order(answers) if bands else None
        if not order or (column.kind == "date" and "date" in heading_words(column.name)):
            continue
        levels, dated = tuple(answers[word] for word in order), np.isin(texts.to_pylist(), [*bands])
        restored = partial(replace, kind="ordered", levels=levels, aliases=tuple(bands.items()))
        yield Doubt(
            "bands",
            column.name,
            f"Did Excel turn bands in {named(column)} into dates?",
            f"It makes a date of {listed(bands.values())}, and the column holds {listed(bands)}: "
            f"{where(coded, dated)}.",
            (
                Reply("restore", f"Read it as {', '.join(levels)}", recode(column, restored)),
                *leaving_out(draft, column),
                Reply("keep", "They are dates"),
            ),
        )


def _band(text: str) -> str:
    """1-2 for the first of February or the second of January, and 10-14 for Oct-14."""
    if re.fullmatch(r"\d\d?-[a-z]{3}", text, re.I):
        text = f"{text}-2024"
    elif found := re.fullmatch(r"([a-z]{3})-(\d\d)", text, re.I):
        month = _band(f"28-{found[1]}").partition("-")[0]
        return month and f"{month}-{int(found[2])}"
    day = np.nan if text.isdigit() else read_dates(pa.array(["", text]), "day_first")[1]
    if np.isnan(day):
        return ""
    date = np.datetime64(int(day), "D").item()
    return f"{min(date.day, date.month)}-{max(date.day, date.month)}"


def day_numbers(draft: Draft) -> Doubts:
    """Excel shows a date as a count of days once its cell has lost its format."""
    age = draft.plan.age
    for_age = {fold(age.born), fold(age.at)} if age else set()
    for coded in draft.used:
        column, texts = coded.column, coded.cells.texts
        if column.kind not in ("number", "identifier") or column.name == draft.id_column:
            continue
        form = r"\d{4,5}(?:\.\d+)?" if fold(column.name) in for_age else _RECENT_DAY_NUMBER
        if not matches(texts[:_MOST_BANDS], form).any():
            continue
        given = coded.answers().given & ~np.isnan(coded.coded)
        if not given.any() or not matches(texts, form)[given].all():
            continue
        first = texts[given.argmax()].as_py()
        day = read_dates(pa.array(["", first]), "")[1]
        if not np.isnan(day):
            yield Doubt(
                "days",
                column.name,
                f"Does {named(column)} hold dates, as Excel's day numbers?",
                f"All its numbers could be: {first} would be {np.datetime64(int(day), 'D')}. "
                "A date is never a feature.",
                (_as_kind(column, "date"), Reply("keep", "They are not dates")),
            )


def all_that_apply(draft: Draft) -> Doubts:
    for coded in draft.candidates:
        column = coded.column
        if column.kind in ("yes_no", "ordered", "date"):
            continue
        readings = ((joiner, _choices(coded, joiner)) for joiner in ("", "/", "+", "&"))
        joiner, choices = next((each for each in readings if each[1]), ("", []))
        if not choices:
            continue
        texts = coded.cells.texts.to_pylist()
        several = np.array([len(choices_in(text, joiner)) > 1 for text in texts])
        boxes = [
            Column(
                f"{column.name}: {choice}",
                "yes_no",
                ("no", "yes"),
                label=f"{column.label}: {choice}" if column.label else "",
                missing_codes=column.missing_codes,
                choice_in=(column.name, choice, joiner) if joiner else (column.name, choice),
            )
            for choice in choices
        ]
        yield Doubt(
            "choices",
            column.name,
            f"Does {named(column)} list all the choices that apply?",
            f'It holds "{coded.cells.texts[several.argmax()]}" and the like in '
            f"{where(coded, several)}.",
            (
                Reply("ticks", "Make a tick box of each choice", partial(_as_boxes, column, boxes)),
                *leaving_out(draft, column),
                Reply("keep", "Each cell is one answer"),
            ),
        )


def _choices(coded: CodedColumn, joiner: str) -> list[str]:
    """The choices, if cells combine a few of them freely."""
    texts, marks = coded.cells.texts, re.escape(joiner) or r"[,;|\n]|\d \d"
    if len(texts) > _MOST_TEXTS or not any_contains(texts, marks):
        return []
    cells = [(choices_in(text, joiner), rows) for _, text, rows in _given(coded)]
    lists = [parts for parts, _ in cells if len(parts) > 1]
    tally = Counter[str]()
    for parts, rows in cells:
        tally.update(dict.fromkeys(parts, rows))
    partners = Counter(part for parts in lists for part in set(parts))
    alone = {parts[0] for parts, _ in cells if len(parts) == 1}
    if len(lists) < 2 or len(tally) > _MOST_CHOICES or len(alone & partners.keys()) < 2:
        return []
    # A score out of 30 is written with a slash too, and always ends alike.
    if joiner and all(map(str.isdecimal, tally)) and len({parts[-1] for parts in lists}) == 1:
        return []
    # Decimals have any digit after the comma. Choices come lowest first, or at least never twice.
    if all(map(str.isdecimal, tally)) and max(map(len, lists)) == 2:
        rising = all(int(first) < int(second) for first, second in lists)
        distinct = all(first != second for first, second in lists) and partners.keys() <= alone
        if not (rising or (distinct and len(lists) > len(partners))):
            return []
    # A rare choice may be a name that was typed in.
    common = [part for part, rows in tally.items() if rows >= FEWEST or part.isdigit()]
    if coded.column.kind == "identifier" and heading_may_identify(coded.column.name):
        return []
    if are_names(coded.column.name, common):
        return []
    common = [part for part in common if not is_name(part)]
    return sorted({fold(part): part for part in sorted(common)}.values(), key=natural_key)


def _as_boxes(column: Column, boxes: list[Column], inputs: Inputs) -> Inputs:
    """One question is asked, so it is paid for once: the boxes are a group with its cost."""
    assert inputs.plan is not None
    sheet = inputs.question.costs
    row = next(row for row in sheet.rows if fold(row.feature) == fold(column.name))
    shared = replace(row, deficit=False, blank_answer="")
    if not row.group:
        shared = replace(shared, cost=0.0, category="", group=column.name, group_cost=row.cost)
    rows = [replace(shared, feature=box.name) for box in boxes if box.name not in sheet.features]
    sheet = sheet.with_use([row.feature], "never")
    inputs = reask(costs=replace(sheet, rows=(*sheet.rows, *rows)))(inputs)
    assert inputs.plan is not None
    return replan(columns=tuple(dict.fromkeys((*inputs.plan.columns, *boxes))))(inputs)


def identifying_heading(draft: Draft) -> Doubts:
    """A priced column that only its heading marks as an identifier."""
    chosen = {fold(column.name) for column in draft.plan.columns if not column.label}
    for coded in draft.candidates:
        column, counts = coded.column, coded.cells.counts
        if column.kind != "identifier" or fold(column.name) in chosen:
            continue
        answers = coded.answers()
        given = answers.given & (counts > 0)
        numbers, rows = answers.numbers[given], int(counts[given].sum())
        heading, texts = heading_words(column.name), coded.cells.texts.filter(given)
        if not rows or column.name == draft.facility_column:
            continue
        coding = bool(re.search(r"\b(?:id|code|no|key)$", heading))
        few = len(texts) <= min(_MOST_CHOICES, rows / FEWEST)
        if np.isnan(numbers).any():
            coding = True
            harmless = _TOPIC.search(heading) and len(texts) <= _MOST_BANDS and few
            if not harmless or texts_identify(texts, counts[given]):
                continue
            if are_names(column.name, texts.to_pylist()):
                continue
        elif numbers_identify(texts, numbers, rows) or (coding and not few):
            continue
        replies = [_as_kind(column, "category" if coding else "number"), leave_out(column.name)]
        yield Doubt(
            "heading",
            column.name,
            f"Is {named(column)} a feature, though its heading sounds like an identifier's?",
            f"The cost sheet lists it, and it holds {len(texts):,} different answers.",
            tuple(reversed(replies) if _PLACE.search(heading) else replies),
        )


def perhaps_names(draft: Draft) -> Doubts:
    """A priced column that only the shape of its few answers marks as names."""
    chosen = {fold(column.name) for column in draft.plan.columns}
    for coded in draft.candidates:
        column = coded.column
        if column.kind != "identifier" or fold(column.name) in chosen:
            continue
        texts = [text for _, text, _ in _given(coded)] if len(coded.coded) <= _MOST_BANDS else []
        if are_names("", texts) and not any(map(is_name, texts)):
            yield Doubt(
                "names",
                column.name,
                f"Does {named(column)} hold people's names?",
                f"It holds {listed(texts, 3)}. A feature's answers are written into the test.",
                (leave_out(column.name), _as_kind(column, "category")),
            )


def codes_not_amounts(draft: Draft) -> Doubts:
    chosen = {fold(column.name) for column in draft.plan.columns if column.low is not None}
    for coded in draft.candidates:
        column, texts = coded.column, coded.cells.texts
        # Codes that seldom repeat would be residents' numbers.
        repeats = len(texts) <= min(1000, len(coded.cells) / 3)
        if column.kind != "number" or fold(column.name) in chosen or not repeats:
            continue
        headed = _CODE_HEADING.search(heading_words(column.name)) and (coded.coded >= 100).any()
        lettered = coded.faults.any() and matches(texts, _DIAGNOSIS_CODE)[coded.faults != 0].all()
        # Such as 428, 486 and 250.01: a few numbers, far apart, of which only some have decimals.
        numbers = coded.coded[~np.isnan(coded.coded)]
        sparse = 2 < len(numbers) < len(coded.cells) / 10 and np.ptp(numbers) > 200
        shaped = sparse and numbers.max() < 1000 and (np.median(numbers) > 100)
        if (
            headed
            or (shaped and 0.1 < (numbers % 0.5 > 0).mean() < 0.7)
            or (lettered and len(coded.bad_rows) > 1)
        ):
            common = texts.take(np.argsort(-coded.cells.counts[1:], kind="stable")[:3] + 1)
            odd = texts.filter(coded.faults != 0)[:1]
            yield Doubt(
                "labels",
                column.name,
                f"Does {named(column)} hold codes, such as diagnoses, and not amounts?",
                f"It holds {listed(dict.fromkeys([*common.to_pylist(), *odd.to_pylist()]))}.",
                (
                    _as_kind(column, "category"),
                    *leaving_out(draft, column),
                    Reply("number", "They are amounts"),
                ),
            )


def _as_kind(column: Column, kind: Kind) -> Reply[Inputs]:
    change = recode(column, partial(with_kind, kind=kind))
    return Reply(kind, f"Use it as a {kind}", change, f'--type "{column.name}={kind}"')


def one_answer_or_blank(draft: Draft) -> Doubts:
    """Left as it is, such a column would be dropped as the same for everyone."""
    for coded in draft.used:
        column, blanks = coded.column, int(coded.cells.counts[0])
        if column.kind not in ("yes_no", "category") or coded.coded[0] == 0 or blanks < FEWEST:
            continue
        given = _given(coded)
        if len({word for word, _, _ in given}) != 1 or given[0][0] in NO or given[0][2] < FEWEST:
            continue
        levels = column.levels if column.kind == "yes_no" else ("no", given[0][1])
        ticks = partial(replace, kind="yes_no", levels=levels, blank_is_no=True)
        yield Doubt(
            "ticks",
            column.name,
            f'Is {named(column)} a tick box, in which a blank means "no"?',
            f'It holds only "{given[0][1]}", and {blanks:,} blanks.',
            (
                Reply("ticks", 'A blank means "no"', recode(column, ticks)),
                Reply("blank", "A blank is no answer"),
            ),
        )


def _given(coded: CodedColumn) -> list[tuple[str, str, int]]:
    """(folded text, text, rows) for each answer that occurs."""
    answers = coded.answers()
    given = answers.given & ~answers.among(coded.column.missing_codes)
    return answers.listed(given & coded.cells.occurring)
