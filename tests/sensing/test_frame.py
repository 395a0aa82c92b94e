import cv2
import pytest

from tests.typists import sitting
from typeguard_daemon.camera.frame import Frame, JpegFrame
from typeguard_daemon.camera.picture import COVERED, Picture
from typeguard_models.simulator.render import render

IMAGE = next(render(sitting(3, 0.1)))
JPEG = cv2.imencode(".jpg", IMAGE)[1]


def test_a_thumbnail_is_the_same_from_a_jpeg():
    assert cv2.absdiff(JpegFrame(0, JPEG, 640, 480).thumbnail, Frame(0, IMAGE).thumbnail).max() <= 2


@pytest.mark.parametrize("damaged", [JPEG[:0], JPEG[:100], JPEG[::-1].copy(), cv2.imencode(".jpg", IMAGE[:99])[1]])
def test_a_camera_that_sends_only_damaged_frames_counts_as_covered(damaged):
    frame, picture = JpegFrame(0, damaged, 640, 480), Picture()
    picture.look(frame)
    assert picture.problem is COVERED
    assert frame.image.shape == IMAGE.shape
