"""Copies out dlib's recogniser, and saves dlib's output for a picture, to compare with.

It runs in dlib's environment.

Usage: dlib_original.py OUT PICTURE REFERENCE.npz
"""

import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path

import dlib  # type: ignore[import-not-found]
import numpy as np

MODEL = "face_recognition_models/models/dlib_face_recognition_resnet_model_v1.dat"
SIDE = 150


def main(out: Path, picture: Path, reference: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    model = shutil.copyfile(str(distribution("face_recognition_models").locate_file(MODEL)), out / "encoder.dat")
    network, rgb = dlib.face_recognition_model_v1(str(model)), dlib.load_rgb_image(str(picture))
    margin = (len(rgb) - SIDE) // 2
    middle = rgb[margin:-margin, margin:-margin]
    turns = [network.compute_face_descriptor(np.rot90(middle, turn).copy()) for turn in range(4)]
    np.savez_compressed(reference, embeddings=np.array(turns, np.float32))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
