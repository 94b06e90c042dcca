import numpy as np
import pyarrow as pa
import pytest

from costscreen.records.cells import Cells
from costscreen.records.numbers import read_numbers


@pytest.mark.parametrize("late", ["No", "Y", "Noo", "Unknown"])
@pytest.mark.parametrize(
    "words", [["Yes", "No", ""], ["0", "1"], ["né", "n", "None"], [*map(str, range(5, 30))]]
)
def test_long_columns_of_short_words_keep_every_cell(words, late):
    written = ["Heading", *np.random.default_rng(0).choice(words, 20_000).tolist(), late]
    cells = Cells.from_chunks([pa.array(written)[:9000], pa.array(written)[9000:]])
    assert cells.as_text().tolist() == written
    below = cells.take(slice(1, None))
    assert below.as_text().tolist() == written[1:]
    assert sorted(below.texts.to_pylist()) == sorted({"", *written[1:]})


@pytest.mark.parametrize("late", ["inf", "nan", "0x10", "1,234", "45%", "+2", "1E3", "1_0", "x"])
def test_a_number_is_read_alike_after_a_long_plain_start(late):
    plain = ["", *map(str, range(6000))]
    long, alone = (read_numbers(pa.array([*start, late]), ".") for start in (plain, ["", "word"]))
    np.testing.assert_array_equal(long[-2:], [5999, alone[-1]])
