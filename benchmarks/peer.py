"""MediaPipe Hands on a video. Runs in its own interpreter, because its OpenCV and NumPy clash with the product's.

    PEER_PYTHON benchmarks/peer.py VIDEO [OUT.npy]

Prints JSON: `frames`, `cpu_s` for MediaPipe alone, and `decode_cpu_s`.
"""

import json
import sys
import time
from importlib.metadata import version

import cv2
import numpy as np

VERSION = "0.10.21"  # Later versions report usage to Google.


def main(video_path: str, out: str | None = None) -> None:
    if version("mediapipe") != VERSION:
        sys.exit(f"Found mediapipe {version('mediapipe')}. Install mediapipe=={VERSION}.")
    import mediapipe

    cv2.setNumThreads(1)
    video = cv2.VideoCapture(video_path, cv2.CAP_FFMPEG, (cv2.CAP_PROP_N_THREADS, 1))
    hands, skeletons, cpu_s, decode_cpu_s = mediapipe.solutions.hands.Hands(), [], 0.0, 0.0
    while True:
        start = time.process_time()
        more, image = video.read()
        decoded = time.process_time()
        if not more:
            break
        found = hands.process(cv2.cvtColor(image, cv2.COLOR_BGR2RGB)).multi_hand_landmarks or []
        cpu_s, decode_cpu_s = cpu_s + time.process_time() - decoded, decode_cpu_s + decoded - start
        joints, (height, width) = np.full((2, 21, 2), np.nan), np.shape(image)[:2]
        for side, hand in enumerate(found[:2]):
            joints[side] = [(joint.x * width, joint.y * height) for joint in hand.landmark]
        skeletons.append(joints)
    if out:
        np.save(out, skeletons)
    print(json.dumps({"frames": len(skeletons), "cpu_s": cpu_s, "decode_cpu_s": decode_cpu_s}))


if __name__ == "__main__":
    main(*sys.argv[1:])
