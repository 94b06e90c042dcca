"""Who the figures come from: the flow of rows, what people are like, and whether they suffice."""

from costscreen.cohort import Flow, Target, people_needed
from costscreen.cohort.profiles import Band, Profile
from costscreen.cohort.sample_size import most_parameters
from costscreen.common.phrases import capitalised, number_text, percent
from costscreen.common.sections import Block, Section, Text, TextTable, note
from costscreen.privacy.small_counts import FEWEST, is_small
from costscreen.records import Column
from costscreen.report.phrases import HIDDEN, SMALL_COUNTS, count_words, share_words
from costscreen.report.subject import Subject
from costscreen.screens.wording import answer_names
from costscreen.validation import DataSummary

POOLED = f"* Also counts any answers, or blanks, that fewer than {FEWEST} people have."


def people_section(subject: Subject) -> Section:
    data, target = subject.run.data, subject.target
    flow = (
        *flow_rows(data.flow, data.rows),
        ("People", f"{data.people:,}"),
        (f"People who are {target.positive_name}", count_words(data.positives)),
    )
    if is_small(data.people - data.positives):
        flow = flow[:-1]
    blocks: list[Block] = [
        TextTable("Flow of people", ("Step", "Number"), flow, (1,)),
        Text(sample_size_sentence(subject)),
        *_characteristics(subject),
    ]
    if data.answers:
        said = tuple((answer.asks, answer.words) for answer in data.answers)
        blocks.insert(1, TextTable("Questions about the records", ("Question", "Answer"), said))
    share = share_words(data.positives, data.people)
    lead = f"{data.people:,} people from {data.name}, {share} of them {target.positive_name}."
    return Section("People", lead, tuple(blocks))


def flow_rows(flow: Flow, used: int) -> tuple[tuple[str, str], ...]:
    """Where few were left out for some reason, the rows read are a range, or it would show."""
    small = sum(is_small(rows) for _, rows in flow.left_out)
    known = used + sum(rows for _, rows in flow.left_out if not is_small(rows))
    # The range starts below what is possible, so that neither of its ends can be the count.
    read = f"{known:,} to {known + small * FEWEST:,}" if small else f"{known:,}"
    return (
        ("Rows read", read),
        *((f"Left out: {reason}", count_words(rows)) for reason, rows in flow.left_out),
        ("Rows used", f"{used:,}"),
    )


def sample_size_sentence(subject: Subject) -> str:
    data = subject.run.data
    parameters = data.parameters or most_parameters(subject.choice.test.features)
    needed = people_needed(parameters, data.positives / data.people, data.r2 or 0.5)
    basis = (
        f"and the Nagelkerke R² of {data.r2} that these records suggest"
        if data.r2
        else "assuming a Nagelkerke R² of 0.5"
    )
    verdict = (
        "which is enough."
        if data.people >= needed
        else "which is too few. The held-out figures allow for this, but other records might "
        "lead to other items."
    )
    return (
        f"By the criteria of Riley and colleagues (2020), {parameters:,} candidate parameters need "
        f"{needed:,} people at this prevalence, {basis}. There are {data.people:,}, {verdict}"
    )


def band_name(profile: Profile, column: Column, band: Band) -> str:
    """The largest band is starred where it may count people of answers too rare to show."""
    blank = profile.blank_cell(column)
    told = {cell for each in profile.bands for cell in each.cells}
    pools = band is profile.bands[profile.largest] and not told.issuperset(range(blank))
    star = "*" if pools else ""
    cell, *others = band.cells
    if others or cell == blank:
        return ("Rarer answers" if others else "Blank") + star
    if column.blank_answer and cell == blank - 1:
        return column.blank_answer + star
    if column.levels:
        return answer_names(column)[cell] + star
    edges = [number_text(edge) for edge in profile.edges]
    if not edges:
        return f"Any number{star}"
    if cell == len(edges):
        return f"{edges[-1]} or more{star}"
    if cell == 0:
        return f"Under {edges[0]}{star}"
    if not profile.whole_numbers:
        return f"{edges[cell - 1]} to under {edges[cell]}{star}"
    ends = (edges[cell - 1], number_text(profile.edges[cell] - 1))
    return " to ".join(dict.fromkeys(ends)) + star


def _characteristics(subject: Subject) -> list[Block]:
    data, test = subject.run.data, subject.choice.test
    profiles = {profile.feature: profile for profile in data.profiles}
    usual = subject.residents.usual_subgroups if subject.residents else ()
    items = [test.features[item] for item in test.screen.items]
    columns = dict.fromkeys([*(c for c in test.features if c.name in usual), *items])
    rows = [
        row
        for column in columns
        if column.name in profiles and profiles[column.name].describes(column)
        for row in _answer_rows(profiles[column.name], column, data)
    ]
    blanks = sorted(
        (
            (band.people, column.title, "Yes" if column in items else "No")
            for column in test.features
            if (profile := profiles.get(column.name))
            for band in profile.bands
            if band.cells == (profile.blank_cell(column),)
        ),
        reverse=True,
    )
    blocks: list[Block] = []
    if rows:
        blocks += [
            TextTable("Characteristics", _headings(subject.target), tuple(rows), (2, 3, 4)),
            note(SMALL_COUNTS, f"Blanks under {FEWEST} are counted with the commonest answer."),
        ]
    if any(row[1].endswith("*") for row in rows):
        blocks.append(note(POOLED))
    if blanks:
        missing = tuple((name, used, _count(n, data.people)) for n, name, used in blanks)
        headings = ("Candidate feature", "In the test", "People with no answer")
        blocks.append(TextTable("Missing data", headings, missing, (2,)))
    if profiles:
        others = "Every other" if blanks else "Every"
        blocks.append(note(f"{others} candidate feature is blank for under {FEWEST} people."))
    return blocks


def _headings(target: Target) -> tuple[str, ...]:
    sides = map(capitalised, (target.positive_name, target.negative_name))
    return ("Item", "Answer", "Everyone", *sides)


def _answer_rows(profile: Profile, column: Column, data: DataSummary) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for band in profile.bands:
        sides = (HIDDEN, HIDDEN)
        if band.positives is not None:
            sides = (
                _count(band.positives, data.positives),
                _count(band.people - band.positives, data.people - data.positives),
            )
        name = band_name(profile, column, band)
        rows.append(("" if rows else column.title, name, _count(band.people, data.people), *sides))
    return rows


def _count(people: float, among: float) -> str:
    return f"{people:,.0f} ({percent(people / among)})"
