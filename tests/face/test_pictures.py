"""The whole chain, on drawn pictures and on photographs of real people."""

import cv2
import numpy as np
import pytest

from tests.face.drawing import DRAWN
from typeguard_daemon.camera.photograph import read_photograph
from typeguard_daemon.checks.face.enrolment import enrol_views
from typeguard_daemon.checks.face.glance import Glance
from typeguard_daemon.checks.face.networks import FaceNetworks
from typeguard_daemon.checks.face.recogniser import NO_FACE_SCORE, FaceRecogniser
from typeguard_daemon.checks.face.verdict import Verdict
from typeguard_daemon.checks.face.view import view_of
from typeguard_daemon.errors import TypeGuardError
from typeguard_weights import WEIGHTS

FACE = read_photograph(DRAWN)
NOISE = np.random.default_rng(0).normal(0, 4, (720, 1280, 3))
SOMEONE_ELSE = {"looks": np.zeros((1, 128))}


def room(*placed):
    """A 720p frame of shelves, with each (square picture, side, left) in it."""
    frame = np.full((720, 1280, 3), 150, np.uint8)
    frame[np.arange(720) % 200 < 20] = 70
    for picture, side, left in placed:
        frame[100 : 100 + side, left : left + side] = cv2.resize(picture, (side, side), interpolation=cv2.INTER_AREA)
    return frame


def glance_at(template, frame, weights=WEIGHTS):
    glance = Glance(template, weights)
    for number in range(90):
        glance.add(number / 30, frame)
    assert glance.done
    return glance


@pytest.fixture(scope="module")
def template():
    return FaceRecogniser().enrol([FACE])


def test_a_face_is_recognised_tilted_small_or_filling_the_picture(template):
    tilted = cv2.warpAffine(FACE, cv2.getRotationMatrix2D((128, 128), 25, 1), (256, 256))
    probes = [tilted, room((FACE, 300, 490)), FACE[70:200, 70:186].copy()]
    assert (FaceRecogniser().score([template, SOMEONE_ELSE], probes) >= 0).tolist() == [[True, False]] * 3


def test_a_picture_with_no_face_scores_low_and_cannot_be_enrolled(template):
    recogniser, blanks = FaceRecogniser(), [room(), np.zeros((1, 1, 3), np.uint8), np.zeros((9, 1280), np.uint8)]
    assert recogniser.score([template], blanks).tolist() == [[NO_FACE_SCORE]] * 3
    np.testing.assert_array_equal(recogniser.enrol([*blanks, FACE])["looks"], template["looks"])
    with pytest.raises(TypeGuardError, match="No face was found"):
        recogniser.enrol(blanks)


def test_a_template_holds_one_embedding_and_nothing_else(template):
    assert {name: value.shape for name, value in template.items()} == {"looks": (1, 128)}


@pytest.mark.parametrize(
    "light",
    [8, 255, np.linspace((10, 20, 90), (30, 60, 220), 1280), 0.2 * room()],
    ids=["shutter", "glare", "finger", "dark room"],
)
def test_a_dark_or_covered_camera_is_blind(template, light):
    assert glance_at(template, np.clip(light + NOISE, 0, 255).astype(np.uint8)).verdict == Verdict.BLIND


def test_only_the_networks_that_are_needed_are_loaded(template, tmp_path):
    assert glance_at(template, 0 * room(), tmp_path).verdict == Verdict.BLIND
    (tmp_path / "face-detector.onnx").write_bytes((WEIGHTS / "face-detector.onnx").read_bytes())
    assert glance_at(template, room(), tmp_path).verdict == Verdict.NOBODY
    with pytest.raises(TypeGuardError, match=r"face-landmarks\.onnx cannot be loaded"):
        glance_at(template, FACE, tmp_path)


def test_a_glance_ends_early_for_the_owner_and_does_bounded_work_for_a_crowd(template):
    owner = glance_at(template, room((FACE, 500, 400)))
    assert (owner.verdict, len(owner.views)) == (Verdict.OWNER, 2)
    crowd = glance_at(SOMEONE_ELSE, room(*[(FACE, 420, left) for left in (0, 430, 860)]))
    assert [len(view.faces) for view in crowd.views] == [3, 3, 3]


@pytest.fixture(scope="module")
def people(dataset):
    """Two people on whom nothing was tuned."""
    folders = sorted(dataset("photos-faces").iterdir())[1:4:2]
    return [[read_photograph(path) for path in sorted(folder.iterdir())] for folder in folders]


def test_who_is_at_the_keyboard_among_real_people(people):
    networks = FaceNetworks(WEIGHTS)
    template = enrol_views([view_of(networks, photograph) for photograph in people[0][1:]])
    owner, other = (photographs[0][60:420, 140:500] for photographs in people[:2])
    scenes = [
        ([(owner, 600, 340)], Verdict.OWNER),
        ([(other, 600, 340)], Verdict.STRANGER),
        ([(owner, 600, 100), (other, 420, 750)], Verdict.OWNER),
        ([(other, 600, 100), (owner, 420, 750)], Verdict.UNSURE),
        ([(other, 600, 100), (owner, 220, 950)], Verdict.UNSURE),
        ([(other, 260, 500)], Verdict.NOBODY),
    ]
    assert [glance_at(template, room(*placed)).verdict for placed, _ in scenes] == [verdict for _, verdict in scenes]
