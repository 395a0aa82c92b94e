"""The shipped graphs against what TensorFlow Lite, MediaPipe and dlib made of the same drawn face."""

from pathlib import Path

import cv2
import numpy as np
import pytest

from tests.face.drawing import DRAWN
from typeguard_daemon.camera.region import as_complex
from typeguard_daemon.checks.face.networks import FaceNetworks
from typeguard_daemon.inference import Network
from typeguard_weights import WEIGHTS


def recorded(name):
    with np.load(Path(__file__).with_name(f"{name}-outputs.npz")) as outputs:
        return dict(outputs)


def middle(side):
    margin = (256 - side) // 2
    return cv2.cvtColor(cv2.imread(str(DRAWN))[margin:-margin, margin:-margin], cv2.COLOR_BGR2BGRA)


@pytest.mark.parametrize(("name", "side"), [("detector", 128), ("landmarks", 192)])
def test_mediapipe_graphs_give_the_originals_outputs(name, side):
    places, logits = Network(WEIGHTS / f"face-{name}.onnx")(middle(side)[None])
    np.testing.assert_allclose(places, recorded("mediapipe")[f"{name}_0"], atol=0.01)
    np.testing.assert_allclose(logits, recorded("mediapipe")[f"{name}_1"], atol=0.01)


@pytest.mark.parametrize("enlarged", [1, 4])
def test_landmarks_lie_where_mediapipe_puts_them(enlarged):
    networks, picture = FaceNetworks(WEIGHTS), cv2.resize(cv2.imread(str(DRAWN)), None, fx=enlarged, fy=enlarged)
    (region,) = networks.detect(picture)
    points, _ = networks.landmarks(picture, region)
    assert np.abs(points / enlarged - as_complex(recorded("mediapipe")["points"])).mean() < 1


@pytest.mark.parametrize("turns", range(4))
def test_the_encoder_gives_dlibs_embedding(turns):
    embedding = FaceNetworks(WEIGHTS).embed(np.rot90(middle(150), turns).copy())
    assert np.linalg.norm(embedding - recorded("dlib")["embeddings"][turns]) < 0.02
