"""Array aliases. Shapes and units are stated where an array is declared."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Image: TypeAlias = NDArray[np.uint8]
"""(height, width, 3) in BGR order, or (height, width) grey."""
