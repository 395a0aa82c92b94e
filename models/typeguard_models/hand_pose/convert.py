"""Step 1 of the hand pose export: MediaPipe's TFLite files to plain ONNX. Runs in the MediaPipe environment."""

import sys
from importlib.metadata import distribution
from pathlib import Path

import tf2onnx

VERSION = "0.10.21"  # Later versions report usage to Google.
MODELS = {"palm": "palm_detection/palm_detection_full", "landmarks": "hand_landmark/hand_landmark_full"}


def main(out: Path) -> None:
    mediapipe = distribution("mediapipe")
    if mediapipe.version != VERSION:
        sys.exit(f"Found mediapipe {mediapipe.version}. Install mediapipe=={VERSION}.")
    out.mkdir(parents=True, exist_ok=True)
    for name, module in MODELS.items():
        tflite = mediapipe.locate_file(f"mediapipe/modules/{module}.tflite")
        tf2onnx.convert.from_tflite(str(tflite), opset=17, output_path=str(out / f"{name}.onnx"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
