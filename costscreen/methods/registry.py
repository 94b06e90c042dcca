"""Every method, by the name that the command line uses. A new method is one more line here."""

from costscreen.common.errors import InputError
from costscreen.methods.acquirers import EXHAUSTIVE, FACT, OPPORTUNISTIC, REINFORCEMENT
from costscreen.methods.card import CARD
from costscreen.methods.genetic import GENETIC
from costscreen.methods.icare import EGUIDED, FORWARD, GLOBAL_SHAP, ICARE, LASSO
from costscreen.methods.method import Method
from costscreen.methods.references import (
    ALL_FEATURES,
    CHEAPEST_FIRST,
    FREE_ONLY,
    GREEDY,
    RANDOM_ORDER,
)
from costscreen.methods.staged import STAGED
from costscreen.methods.staged.index_count import COUNT_DEFICITS

_ALL = (
    CARD,
    GENETIC,
    STAGED,
    ICARE,
    EXHAUSTIVE,
    FACT,
    OPPORTUNISTIC,
    REINFORCEMENT,
    FREE_ONLY,
    ALL_FEATURES,
    CHEAPEST_FIRST,
    GREEDY,
    COUNT_DEFICITS,
    RANDOM_ORDER,
    GLOBAL_SHAP,
    FORWARD,
    LASSO,
    EGUIDED,
)
METHODS = {method.name: method for method in _ALL}

DEFAULT_METHODS = ("card", "genetic", "staged")
# Drawn beside whatever is asked for, where they apply.
DEFAULT_REFERENCES = ("free-only", "all-features", "cheapest-first", "greedy", "count-deficits")


def find_method(name: str) -> Method:
    method = METHODS.get(name.strip().lower())
    if method is None:
        raise InputError(f"There is no method '{name}'. Choose from: {', '.join(METHODS)}.")
    return method
