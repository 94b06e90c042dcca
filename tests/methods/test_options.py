from dataclasses import dataclass

import pytest

from costscreen.common.errors import InputError
from costscreen.methods.options import option, parse_options


@dataclass(frozen=True)
class Options:
    cases: int = option(100, "Cases", "", low=50, high=1_000_000)
    rate: float = option(0.1, "Rate", "")
    share: float = option(0.1, "Share", "", high=0.5)
    curved: bool = option(True, "Curved", "")


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("cases", "60.5", "a whole number from 50 to 1000000"),
        ("rate", "fast", "a number"),
        ("share", "0.6", "a number up to 0.5"),
        ("curved", "maybe", "true or false"),
    ],
)
def test_a_refused_option_says_what_would_be_accepted(name, value, advice):
    with pytest.raises(InputError) as refusal:
        parse_options("mine", Options, {name: value})
    assert str(refusal.value).endswith(f"Give {advice}.")
