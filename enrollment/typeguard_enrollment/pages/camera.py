"""Choosing and placing the camera, or going without."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QSizePolicy, QWidget

from typeguard_daemon.choices import Sensitivity
from typeguard_daemon.engine.thresholds import FIGURES
from typeguard_daemon.errors import Problem, TypeGuardError
from typeguard_daemon.gui import wording
from typeguard_daemon.gui.background import Poll
from typeguard_daemon.gui.icons import Tone
from typeguard_daemon.gui.widgets import STRETCH, Finding, Notice, caption, column, row, text
from typeguard_daemon.service.messages import enrol
from typeguard_daemon.service.messages.control import Camera, Cameras, ListCameras
from typeguard_enrollment import coaching
from typeguard_enrollment.page import Page
from typeguard_enrollment.pages.readiness import open_settings
from typeguard_enrollment.placement import Placement
from typeguard_enrollment.preview import Picture, Preview
from typeguard_enrollment.session import Session

_RELIST_MS = 1500
_ENOUGH_FRAMES = 10
_PATIENCE_FRAMES = 200
_WHERE = "Put the camera above the keyboard, looking down at both hands. A built-in one needs a clip-on mirror."
_MIRROR = "Clip a small mirror over the camera. Tilt it until the keys and all your knuckles show. Upside down is fine."
_LATER = (
    "It goes above the keyboard, looking down at both hands; a built-in one needs a clip-on mirror. Plug one in now, "
    "or later choose “Add a set-up” in TypeGuard's window."
)
_CALLS = (
    "Video calls probably use this camera too, and only one program can have it. Choose “Give up the camera” in "
    "TypeGuard's menu before a call, or use a second camera."
)
_KEYS_ONLY = (
    "TypeGuard will go by the rhythm of your keys alone. That is the weaker check: a stranger can type for longer "
    "before the lock, and one whose rhythm is like yours may be missed."
)
_NOTHING = (
    "Keys cannot be heard, so a camera is needed that looks down at both hands. One that faces you needs a mirror. If "
    "you have none, go back, and allow access to the keyboard or choose the glance at your face."
)
_NO_SENSOR = (
    "No camera was found, and keys cannot be heard, so TypeGuard has nothing to go by. Allow access to the keyboard, "
    "or plug in a camera."
)


class CameraPage(Page):
    step = "Camera"
    title = "Show the camera your hands"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.choice, self.preview, self.advice = QComboBox(), Preview(), Notice()
        self.hands, self.light, self.rate = Finding(), Finding(), Finding()
        self._cameras: list[Camera] | None = None
        self._chosen_by_user = False
        self._frames = self._frames_with_both = 0
        self._problem: Problem | None = None
        self.choice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.choice.activated.connect(self._choose)
        worker = self.connection.worker
        self._listing = Poll(worker, lambda: self.connection.call(ListCameras()), _RELIST_MS, self._list)
        self._watching = Poll(worker, self._fetch, 0, self._see, lambda _: self._watching.stop())
        self.placement, self.where, side = Placement(), text(_WHERE), QWidget()
        self._chooser, self._view, self._later = QWidget(), QWidget(), Finding("A camera on your hands")
        side.setLayout(column(self.hands, self.light, self.rate, STRETCH, self.placement, self.where, spacing=8))
        side.setFixedWidth(self.fontMetrics().averageCharWidth() * 36)
        chooser = row(caption("Ca&mera", self.choice), self.choice)
        chooser.setStretchFactor(self.choice, 1)
        self._chooser.setLayout(chooser)
        self._view.setLayout(row(self.preview, side, spacing=16))
        self._later.say(Tone.QUIET, _LATER)
        layout = column(self._chooser, self.notice, self.advice, self._view, self._later)
        layout.setStretchFactor(self._view, 1)
        layout.addStretch(0)
        self.setLayout(layout)

    @property
    def applies(self) -> bool:
        return self.session.wants_hands

    @property
    def complete(self) -> bool:
        # Earlier frames with both hands still count, because one hand must leave the keys to click Continue.
        if self.session.camera:
            return self._frames_with_both >= _ENOUGH_FRAMES and not self._problem
        return self._cameras is not None and self.session.hears_keys

    def enter(self) -> None:
        self._cameras = None
        self._listing.start()
        self.choice.setFocus()

    def leave(self) -> None:
        self._listing.stop()
        self._watching.stop()
        self.preview.show_picture(None, "")

    def follow(self) -> None:
        cameras, name, hears_keys = self._cameras or [], self.session.camera, self.session.hears_keys
        allow_keys = ("Allow &keyboard access…", self.session.keyboard_wanted.emit)
        keys_only = ("Use &keys only", self._go_without) if hears_keys else allow_keys
        chosen = next((camera for camera in cameras if camera["name"] == name), None)
        needs_mirror = chosen is not None and coaching.is_built_in(chosen)
        self.title = "Keys alone" if hears_keys and name is None and not self.busy else CameraPage.title
        self._chooser.setVisible(self.choice.count() > 1)
        self._view.setVisible(name is not None)
        self._later.setVisible(name is None and self._cameras is not None and not (self.busy or self.session.recording))
        self.placement.show_mirror(needs_mirror)
        self.where.setText(_MIRROR if needs_mirror else _WHERE)
        if self._cameras is None or self.busy:
            self.advice.clear()
        elif name is None and hears_keys:
            self.advice.say(Tone.INFO, self._cost())
        elif not (hears_keys or self.complete or (name and self._problem)):
            words = _NOTHING if self.choice.count() > 1 else _NO_SENSOR
            self.advice.say(Tone.WARNING if name else Tone.BAD, words, allow_keys)
        elif self._problem:
            refused = self._problem["code"] == "camera_not_allowed"
            remedy = open_settings("camera") if refused else keys_only
            self.advice.say(Tone.WARNING, wording.explain(self._problem), remedy)
        elif self._frames > _PATIENCE_FRAMES and not self.complete:
            self.advice.say(Tone.WARNING, "This camera has not seen both hands yet. Can it see the keys?", keys_only)
        elif chosen and coaching.used_for_calls(chosen, cameras) and not self.session.recording:
            self.advice.say(Tone.WARNING, _CALLS)
        else:
            self.advice.clear()
        for finding in (self.hands, self.light, self.rate):
            finding.setVisible(self.preview.picture is not None)

    def _cost(self) -> str:
        found = "" if self.choice.count() > 1 else "No camera was found. "
        if self.session.recording:
            return f"{found}Only keys will be recorded."
        typical = wording.stranger_gets(FIGURES[Sensitivity.BALANCED].keys_to_lock)
        return f"{found}{_KEYS_ONLY}{typical}"

    def _list(self, reply: Cameras) -> None:
        cameras = [camera for camera in reply["cameras"] if not camera["infrared"]]
        if cameras == self._cameras:
            return
        self._cameras = cameras
        best_first = sorted(cameras, key=lambda camera: coaching.used_for_calls(camera, cameras))
        labels = {camera["name"]: camera["label"] for camera in best_first}
        # The one in use stays while it is unplugged, because a change would drop the hands recorded so far.
        given = [name for name in (self.session.camera, self.session.plan.camera, reply["given"]) if name]
        before = {self.choice.itemData(place): self.choice.itemText(place) for place in range(self.choice.count())}
        self.choice.clear()
        for name in dict.fromkeys([*given, *labels]):
            self.choice.addItem((before | labels).get(name, Path(name).name), name)
        self.choice.addItem("No camera: keys only", "")
        if self._chosen_by_user and self.session.camera is None:
            self.choice.setCurrentIndex(self.choice.count() - 1)
        self._use(self.choice.currentData() or None)

    def _go_without(self) -> None:
        self.choice.setCurrentIndex(self.choice.count() - 1)
        self._choose()

    def _choose(self) -> None:
        self._chosen_by_user = True
        self._use(self.choice.currentData() or None)

    def _use(self, name: str | None) -> None:
        def used(_status: object) -> None:
            self.session.camera, self._problem, self._frames, self._frames_with_both = name, None, 0, 0
            self._watch()

        def refused(error: TypeGuardError) -> None:
            self.choice.setCurrentIndex(self.choice.findData(self.session.camera or ""))
            self.notice.report(error)
            self._watch()

        if name == self.session.camera:
            self._watch()
            return
        self._watching.stop()
        self.notice.clear()
        self.set_busy(True)
        self.connection.ask(enrol.ChooseCamera(name), used, refused)

    def _watch(self) -> None:
        self.preview.show_picture(None, "Opening the camera…" if self.session.camera else "No camera")
        if self.session.camera and self.active:
            self._watching.start()
        self.set_busy(False)

    def _fetch(self) -> tuple[enrol.Preview, Picture | None]:
        """On the worker's thread. The daemon answers when it has a new frame."""
        shown = self.preview.picture
        reply = self.connection.call(enrol.GetPreview(after=shown.t if shown else None))
        frame = reply["frame"]
        if frame is None:
            return reply, None
        return reply, shown if shown and frame["t"] == shown.t else Picture.decode(frame)

    def _see(self, fetched: tuple[enrol.Preview, Picture | None]) -> None:
        reply, picture = fetched
        if picture and picture is not self.preview.picture:
            self._frames += 1
            self._frames_with_both += len(picture.hands) == 2
            self.hands.say(*coaching.on_hands(len(picture.hands)))
            self.light.say(*coaching.on_light(reply["light"]))
            self.rate.say(*coaching.on_rate(reply["fps"]) if reply["fps"] else (Tone.QUIET, "Counting pictures…"))
        self._problem = reply["camera_problem"]
        if self._problem and self._problem["code"] == "camera_not_connected":
            picture = None  # Its last picture would still earn green ticks.
        self._watching.rest_ms = 0 if picture else 100
        self.preview.show_picture(picture, "No picture" if self._problem else "Opening the camera…")
        self.refresh()
