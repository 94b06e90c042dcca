"""iCARE: the best next assessment for each person, from a model of the cases most like them."""

from costscreen.methods.icare.comparators import EGUIDED, FORWARD, GLOBAL_SHAP, LASSO
from costscreen.methods.icare.method import ICARE, IcareOptions
from costscreen.methods.icare.screen import IcareScreen

__all__ = [
    "EGUIDED",
    "FORWARD",
    "GLOBAL_SHAP",
    "ICARE",
    "LASSO",
    "IcareOptions",
    "IcareScreen",
]
