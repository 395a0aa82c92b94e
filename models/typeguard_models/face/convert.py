"""Converts MediaPipe's face networks to ONNX, and saves the originals' output for a picture, to compare with.

It runs in MediaPipe's environment.

Usage: convert.py OUT PICTURE REFERENCE.npz
"""

import sys
from importlib.metadata import distribution
from pathlib import Path

import cv2
import numpy as np
import tensorflow as tf  # type: ignore[import-untyped]
import tf2onnx

VERSION = "0.10.21"  # Later versions report usage to Google.
MODELS = {"detector": "face_detection/face_detection_short_range", "landmarks": "face_landmark/face_landmark"}
DARKEST_INPUT = {"detector": -1, "landmarks": 0}


def main(out: Path, picture: Path, reference: Path) -> None:
    wheel = distribution("mediapipe")
    if wheel.version != VERSION:
        sys.exit(f"Found mediapipe {wheel.version}. Install mediapipe=={VERSION}.")
    from mediapipe.python.solutions.face_mesh import FaceMesh

    out.mkdir(parents=True, exist_ok=True)
    rgb = np.asarray(cv2.imread(str(picture)))[..., ::-1].copy()
    with FaceMesh(static_image_mode=True) as mesh:
        points = mesh.process(rgb).multi_face_landmarks[0].landmark
    outputs = {"points": np.array([[point.x, point.y] for point in points], np.float32) * len(rgb)}
    for name, module in MODELS.items():
        tflite = str(wheel.locate_file(f"mediapipe/modules/{module}.tflite"))
        tf2onnx.convert.from_tflite(tflite, opset=17, output_path=str(out / f"{name}.onnx"))
        original = tf.lite.Interpreter(tflite)
        original.allocate_tensors()
        (entry,) = original.get_input_details()
        margin = (len(rgb) - entry["shape"][1]) // 2
        middle = rgb[None, margin:-margin, margin:-margin]
        original.set_tensor(entry["index"], np.interp(middle, [0, 255], [DARKEST_INPUT[name], 1]).astype(np.float32))
        original.invoke()
        for number, output in enumerate(original.get_output_details()):
            outputs[f"{name}_{number}"] = original.get_tensor(output["index"])
    np.savez_compressed(reference, **outputs)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
