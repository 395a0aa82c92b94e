"""Array aliases. Shapes and units are stated where an array is declared."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Image = NDArray[np.uint8]
"""(height, width, 3) in BGR order, or (height, width) grey."""
