"""TypeGuard: locks the screen when the typist is no longer the owner."""

import os

# With these transforms, some cameras take many seconds to open on Windows (opencv#17687). OpenCV sees only the
# variables that were set before its import.
os.environ.setdefault("OPENCV_VIDEOIO_MSMF_ENABLE_HW_TRANSFORMS", "0")
