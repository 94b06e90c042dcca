"""The hidden sheets behind the calculators: `administer`, written as spreadsheet formulas.

Users' text never goes inside a formula: it lies in a cell of the Model sheet and is referred to.
No formula grows with the number of items or stages, so none can pass Excel's limits.
"""
