"""Which presets the records are in, which are still to confirm, and what confirming does."""

from collections.abc import Iterable
from dataclasses import replace

from costscreen.cohort import Mapping, Match, all_presets
from costscreen.records import ImportPlan, Records, fold
from costscreen.records.column import Column
from costscreen.records.saved_coding import read_as
from costscreen.study.edits.plan import recoded
from costscreen.study.study import Inputs


def mapping_in_use(records: Records) -> Mapping:
    """A confirmed match leaves its item's label and its assessment on the column."""
    presets = {
        (preset.name if preset.instrument else "", item.label): preset.name
        for preset in all_presets()
        for item in preset.items
    }
    return Mapping(
        tuple(
            Match(column.name, preset, column.label)
            for column in records.columns
            if (preset := presets.get((column.instrument, column.label)))
        )
    )


def unconfirmed(proposal: Mapping, records: Records, plan: ImportPlan) -> Mapping:
    """The proposed matches for columns that the analyst has not yet coded in any way."""
    in_use = mapping_in_use(records).matches
    kinds = {fold(column.name): column.kind for column in proposal.codings(records)}

    def is_only_described(column: Column) -> bool:
        """A codebook's label, or a code for no answer, is no reason to pass a column over."""
        keeps_kind = column.kind == kinds.get(fold(column.name))
        return not in_use and bool(column.label or (column.missing_codes and keeps_kind))

    coded = {fold(column.name) for column in plan.columns if not is_only_described(column)}
    coded.update(fold(match.column) for match in in_use)
    return Mapping(tuple(match for match in proposal.matches if fold(match.column) not in coded))


def with_presets(
    inputs: Inputs,
    records: Records,
    mapping: Mapping,
    as_outcome: bool,
    kept: Iterable[str] = (),
) -> Inputs:
    """Code and price the newly matched columns.

    Those named in `kept` keep today's coding, and are not proposed again.
    """
    assert inputs.plan is not None
    in_use, question = mapping_in_use(records), inputs.question
    new = Mapping(tuple(match for match in mapping.matches if match not in in_use.matches))
    matched = {fold(match.column) for match in mapping.matches}
    codings = {fold(column.name): column for column in inputs.plan.columns}
    own = {fold(column.name): column for column in map(records.column, kept)}
    given = {fold(c.name): c for c in new.codings(records) if fold(c.name) not in own}
    plan = recoded(
        replace(inputs.plan, columns=tuple((own | codings | given).values())),
        (records.column(m.column) for m in in_use.matches if fold(m.column) not in matched),
        lambda column: replace(column, label="", instrument=""),
    )
    # What can be priced, or be a deficit, depends on the new types.
    coded = (
        (fold(each.column.name) in given and read_as(records, given[fold(each.column.name)]))
        or each
        for each in records.coded_columns
    )
    records = replace(records, coded_columns=tuple(coded))
    changed = {fold(match.column) for match in new.matches}
    rows = {fold(row.feature): row for row in question.costs.rows}
    for row in mapping.cost_sheet(records).rows:
        mine = rows.get(fold(row.feature), row)
        if fold(row.feature) in changed:
            rows[fold(row.feature)] = replace(
                row, group=mine.group, group_cost=mine.group_cost, blank_answer=mine.blank_answer
            )
        elif fold(row.feature) in matched and fold(row.feature) in rows:
            rows[fold(row.feature)] = replace(mine, deficit=row.deficit)
    question = replace(question, costs=replace(question.costs, rows=tuple(rows.values())))
    if as_outcome and (index := mapping.index(records)):
        index = replace(index, above=question.index.above) if question.index else index
        question = replace(question, index=index, outcome=None)
    return replace(inputs, plan=plan, question=question)
