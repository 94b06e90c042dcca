"""A filter or a missing code can name a resident, so a plan is saved with tokens in their place."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import pyarrow as pa

from costscreen.common.errors import InputError
from costscreen.privacy.names import is_name
from costscreen.privacy.rare_answers import may_identify
from costscreen.privacy.redaction import KEY_ROWS, LOST_TOKEN, Secret, is_token
from costscreen.records import Column, ImportPlan, Records, RowFilter, Table, fold
from costscreen.records.cells import Cells
from costscreen.records.personal_answers import personal_in, pooled, quoted_by
from costscreen.records.records import key_texts, person_numbers
from costscreen.records.rows import UNQUOTED

Values = tuple[str, ...]
# (reason, rows)
LeftOut = tuple[tuple[str, int], ...]


def secret_of(columns: Iterable[Cells]) -> Secret:
    samples = (
        cells.texts.take(cells.codes[:: max(1, len(cells) // KEY_ROWS)]) for cells in columns
    )
    return Secret(sample.to_pylist() for sample in samples)


class Tokens:
    """`records` are the plan's records before any row is left out."""

    def __init__(self, tables: Sequence[Table], records: Records) -> None:
        self.records = records
        self.secret = secret_of(cells for table in tables for cells in table.cells)

    def redact(self, values: Values) -> Values:
        tokens = self._tokens(values)
        return tuple(v if is_token(v) else t for v, t in zip(values, tokens, strict=True))

    def reveal(self, column: str, values: Values) -> Values:
        """A token that matches no cell stays as it is, and so matches none again."""
        if not any(map(is_token, values)) or column not in self.records:
            return values
        if any(map(self.secret.is_foreign, values)):
            raise InputError(
                f'A filter or missing code on "{column}" named residents. A study does not keep '
                f"such values, and can find them again only in the very same {self.records.name}. "
                "Remove that filter or code, and enter it again."
            )
        texts = self.records.coded(column).cells.texts.to_pylist()[1:]
        found = dict(zip(self._tokens(texts), texts, strict=True))
        return tuple(found.get(value, value) for value in values)

    def _tokens(self, values: Sequence[str]) -> list[str]:
        plain = key_texts(pa.array([value.strip() for value in values], pa.string()))
        return list(map(self.secret.token, plain.to_pylist()))


def identifying(plan: ImportPlan, id_column: str | None, columns: Sequence[Column]) -> set[str]:
    """The folded names of the columns whose values could be a resident's name or number."""
    names = [column.name for column in (*columns, *plan.columns) if column.kind == "identifier"]
    names += [join.key for join in plan.joins]
    names += [id_column or "", plan.latest.resident if plan.latest else ""]
    return {fold(name) for name in names}


def could_name_a_resident(row_filter: RowFilter) -> bool:
    """Identifiers have no order, so only these tests can single someone out."""
    return row_filter.test in ("is", "is not") and not all(map(is_token, row_filter.values))


def redacted_plan(
    plan: ImportPlan, private: set[str], tokens: Tokens | None, id_column: str | None = None
) -> ImportPlan:
    """The plan without any value of the `private` columns, or any rare answer of the others.

    With no tokens, the values of the private columns are lost.
    """
    rare: set[str] = set()
    if tokens:
        records = tokens.records
        person = person_numbers(records, id_column if id_column and id_column in records else None)
        rare = personal_in(records, quoted_answers(plan), person)

    def redact(column: str, values: Values) -> Values:
        if fold(column) not in private:
            hidden = tokens.redact(values) if tokens and rare else values
            return tuple(h if v in rare else v for v, h in zip(values, hidden, strict=True))
        if tokens is None:
            return tuple(value if is_token(value) else LOST_TOKEN for value in values)
        return tokens.redact(values)

    def shareable(column: Column) -> Column:
        if fold(column.name) in private:
            return replace(column, levels=(), aliases=())
        if column.aliases:
            # A codebook's answers are not in the file, so they cannot be found there again.
            return pooled(column, set(filter(is_name, column.levels)))
        if rare.intersection(column.levels, quoted_by(column)):
            # Empty levels are filled in from the file.
            return replace(column, levels=())
        return column

    columns = map(shareable, plan.columns)
    return _with_values(replace(plan, columns=tuple(columns)), redact)


def revealed_plan(plan: ImportPlan, tokens: Tokens) -> ImportPlan:
    def with_codes(column: Column) -> Column:
        # Where the records have changed, such a cell is simply reported as bad again.
        codes = tuple(code for code in column.missing_codes if not tokens.secret.is_foreign(code))
        found = tokens.reveal(column.name, codes)
        return replace(column, missing_codes=tuple(code for code in found if not is_token(code)))

    columns = (c if c.kind == "identifier" else with_codes(c) for c in plan.columns)
    return _with_values(replace(plan, columns=tuple(columns)), tokens.reveal)


def quoted_answers(plan: ImportPlan) -> list[str]:
    """What the plan quotes that could be a name, until the records show it to be common."""
    lists = (*(each.values for each in plan.filters), *map(quoted_by, plan.columns))
    return [v for values in lists for v in values if may_identify(v) and not is_token(v)]


def has_tokens(plan: ImportPlan) -> bool:
    lists = (*(each.values for each in plan.filters), *(c.missing_codes for c in plan.columns))
    return any(is_token(value) for values in lists for value in values)


def _with_values(plan: ImportPlan, change: Callable[[str, Values], Values]) -> ImportPlan:
    columns = (replace(c, missing_codes=change(c.name, c.missing_codes)) for c in plan.columns)
    filters = (
        replace(each, values=change(each.column, each.values))
        if each.test in ("is", "is not")
        else each
        for each in plan.filters
    )
    return replace(plan, columns=tuple(columns), filters=tuple(filters))


def redacted_reasons(
    left_out: LeftOut, plan: ImportPlan | None, id_column: str | None, records: Records
) -> LeftOut:
    """Only the analyst can tell that a column of plain numbers is the resident's number."""
    if plan is None:
        return left_out
    private = identifying(plan, id_column, records.columns)
    starts = [
        f"{each.column} {each.test} "
        for each in plan.filters
        if fold(each.column) in private and each.values
    ]

    def reworded(why: str) -> str:
        # "is not" is tried before "is".
        for start in sorted(starts, key=len, reverse=True):
            before, found, values = why.partition(start)
            if found and values != "blank":
                return f"{before}{start}{UNQUOTED}"
        return why

    return tuple((reworded(why), rows) for why, rows in left_out)
