"""Short names for the types used throughout."""

from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

# Far above any real weight or price, and low enough that no sum of products overflows.
_LARGEST = 1e100

# A saved file is refused if a field of one of these types is out of its range.
Finite = Annotated[float, Meta(gt=-_LARGEST, lt=_LARGEST)]
Amount = Annotated[float, Meta(ge=0, lt=_LARGEST)]
Slope = Annotated[float, Meta(gt=1 / _LARGEST, lt=_LARGEST)]
Multiple = Annotated[float, Meta(ge=1, lt=_LARGEST)]
Share = Annotated[float, Meta(ge=0, le=1)]
ShareChange = Annotated[float, Meta(ge=-1, le=1)]
