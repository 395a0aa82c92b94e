"""What the owner can ask of a running daemon, by request or by notification: pauses, trials and answers."""

import time

from typeguard_daemon.channels.hands.channel import HANDS
from typeguard_daemon.channels.hands.sensor import HandSensor
from typeguard_daemon.checks.face.kind import FACE
from typeguard_daemon.choices import Act
from typeguard_daemon.desktop import system
from typeguard_daemon.engine.events import Answered, Paused
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.runtime.coverage import Coverage
from typeguard_daemon.runtime.engine_host import EngineHost
from typeguard_daemon.runtime.face_camera import FaceCamera
from typeguard_daemon.runtime.policy.events import PauseUntil
from typeguard_daemon.runtime.policy.state import NEVER
from typeguard_daemon.runtime.policy_runner import PolicyRunner
from typeguard_daemon.runtime.question import FOR_A_PERSON, LockQuestion
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.settings_watch import SettingsWatch
from typeguard_daemon.runtime.state_store import StateStore
from typeguard_daemon.service.operations import Operations
from typeguard_daemon.service.protocol import Answer, in_words, seconds_until_midnight
from typeguard_daemon.storage.event_codes import Code
from typeguard_daemon.storage.settings import Mode

TRIAL = {"mode": Mode.WATCH.value}
_DAY_S = 86400
_ANSWER_CODES = {Answer.ME: Code.ANSWER_ME, Answer.SOMEONE_ELSE: Code.ANSWER_SOMEONE_ELSE}


class Controls:
    """`proven` is for root, or for a proof that has already been given."""

    def __init__(
        self,
        policy: PolicyRunner,
        configuration: SettingsWatch,
        operations: Operations,
        engine: EngineHost,
        question: LockQuestion,
        coverage: Coverage,
        hands: HandSensor,
        face: FaceCamera,
        store: StateStore,
        reporter: Reporter,
    ) -> None:
        self._policy, self._configuration, self._engine, self._question = policy, configuration, engine, question
        self._coverage, self._hands, self._store, self._reporter = coverage, hands, store, reporter
        self._operations, self._face = operations, face

    def pause(self, seconds: float, proven: bool = False) -> None:
        seconds = self._capped(seconds)
        until = system.now() + seconds
        if until > self._policy.known.paused_until:
            self._policy.authorise(f"pause for {in_words(seconds)}", proven)
        self._policy.feed(PauseUntil(until))
        self._engine.send(Paused())

    def resume(self) -> None:
        self._policy.feed(PauseUntil(NEVER))

    def begin_trial(self, days: float, proven: bool) -> None:
        self._operations.change_settings(TRIAL, proven)
        self._store.remember(trial_until=time.time() + days * _DAY_S, would_have_locked=0)

    def answer(self, answer: Answer, proven: bool = False) -> None:
        if (lock := self._question.lock) is None:
            raise TypeGuardError(
                "No lock is waiting for an answer", "See past locks with `typeguard events`", code="no_question"
            )
        was_owner = answer is Answer.ME and lock.kind in FOR_A_PERSON
        if was_owner:
            self._operations.permit("accept the last typist as the owner", Act.THAT_WAS_ME, root=proven)
        elif answer in {Answer.PAUSE_HOUR, Answer.PAUSE_TODAY}:
            self.pause(3600 if answer is Answer.PAUSE_HOUR else seconds_until_midnight(), proven)
        self._engine.send(Answered(system.now(), was_owner))
        self._reporter.record(_ANSWER_CODES.get(answer, Code.ANSWER_PAUSE), answer)
        self._question.close()
        self._face.take_answer(was_owner=answer is Answer.ME and lock.channel == FACE.name)

    def release_camera(self, seconds: float, proven: bool) -> None:
        if self._policy.judging and not self._coverage.backs_up(HANDS.name):  # No other channel can judge.
            self.pause(seconds, proven)
            return
        seconds = self._capped(min(seconds, _DAY_S))
        until = system.now() + seconds
        if HANDS.name in self._coverage.enrolled and until > self._hands.released_until:
            self._policy.authorise(f"release the camera for {in_words(seconds)}", proven)
        self._hands.released_until = until
        self._reporter.record(Code.CAMERA_RELEASED, "The camera was released for other programs")

    def reclaim_camera(self) -> None:
        self._hands.released_until = NEVER

    def _capped(self, seconds: float) -> float:
        return min(seconds, self._configuration.settings.max_pause_minutes * 60)
