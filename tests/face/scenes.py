"""What a camera that faces the user might see, as videos made from `photos-faces`."""

import shutil

import cv2
import numpy as np

from typeguard_daemon.camera.photograph import read_photograph

_LENGTH_S = 2.4


class Scenes:
    """`camera` is a video file that stands for the camera. Neither person was used to tune the thresholds."""

    def __init__(self, photos, folder, fps=10):
        self._fps = fps
        owner, stranger = (sorted(person.iterdir()) for person in sorted(photos.iterdir())[1:4:2])
        self.enrolment, self.camera, self._folder = owner[:3], folder / "camera.avi", folder
        room = np.full((480, 640, 3), 150, np.uint8)
        room[np.arange(480) % 120 < 12] = 70
        faces = {"owner": read_photograph(owner[3]), "stranger": read_photograph(stranger[0])}
        self._pictures = faces | {"nobody": room, "covered": room // 50}
        self.show("owner")

    def video(self, scene):
        path, picture = self._folder / f"{scene}.avi", self._pictures[scene]
        if not path.exists():
            writer = cv2.VideoWriter(path, cv2.VideoWriter.fourcc(*"MJPG"), self._fps, picture.shape[1::-1])
            for _ in range(round(_LENGTH_S * self._fps)):
                writer.write(picture)
            writer.release()
        return path

    def show(self, scene):
        """A busy camera is one that is there and cannot be opened."""
        draft = self._folder / "draft.avi"
        draft.touch() if scene == "busy" else shutil.copy(self.video(scene), draft)
        draft.replace(self.camera)
