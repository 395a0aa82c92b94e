"""Makes the daemon's parts, and gives each the others that it needs. No part looks anything up for itself."""

from dataclasses import dataclass

from typeguard_daemon.channels.hands.sensor import HandSensor
from typeguard_daemon.channels.sensing import Activity
from typeguard_daemon.desktop import idle, lock, notifications
from typeguard_daemon.desktop.interface import Link
from typeguard_daemon.runtime.controls import Controls
from typeguard_daemon.runtime.coverage import Coverage
from typeguard_daemon.runtime.daemon import Daemon
from typeguard_daemon.runtime.engine_host import EngineHost
from typeguard_daemon.runtime.enrolment import EnrolmentSlot
from typeguard_daemon.runtime.face_camera import FaceCamera
from typeguard_daemon.runtime.grant_watch import GrantWatch
from typeguard_daemon.runtime.heartbeat import Heartbeat
from typeguard_daemon.runtime.lifecycle import Lifecycle
from typeguard_daemon.runtime.policy_runner import PolicyRunner
from typeguard_daemon.runtime.profile_holder import ProfileHolder
from typeguard_daemon.runtime.question import LockQuestion
from typeguard_daemon.runtime.reminders import Reminders
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.requests.control import ControlRequests
from typeguard_daemon.runtime.requests.doctor import DoctorRequests
from typeguard_daemon.runtime.requests.enrol import EnrolRequests
from typeguard_daemon.runtime.requests.host import DaemonHost
from typeguard_daemon.runtime.requests.profile import ProfileRequests
from typeguard_daemon.runtime.requests.routing import Router
from typeguard_daemon.runtime.requests.usage import UsageRequests
from typeguard_daemon.runtime.sensors import Sensors
from typeguard_daemon.runtime.settings_watch import SettingsWatch
from typeguard_daemon.runtime.state_store import StateStore
from typeguard_daemon.runtime.status import StatusReport
from typeguard_daemon.runtime.tasks import Tasks
from typeguard_daemon.service.operations import Operations
from typeguard_daemon.service.server import Server
from typeguard_daemon.storage.paths import Paths


@dataclass(frozen=True)
class Assembly:
    """`run` needs only the lifecycle. Tests drive the other parts, on a clock of their own."""

    lifecycle: Lifecycle
    daemon: Daemon
    server: Server
    router: Router
    status: StatusReport
    policy: PolicyRunner
    engine: EngineHost
    profiles: ProfileHolder
    sensors: Sensors
    reminders: Reminders
    tasks: Tasks


def assemble(paths: Paths, link: Link, camera: str | None) -> Assembly:
    """Call it on the daemon's loop. Each lambda reaches a part that is made further down."""
    screen, notifier = lock.screen(link), notifications.notifier(link)
    heartbeat, enrolments = Heartbeat(), EnrolmentSlot()
    store = StateStore(paths.state)
    tasks = Tasks(lambda problem: reporter.warn(problem.cause, problem.remedy))
    reporter: Reporter = Reporter(paths, notifier, tasks)
    profiles = ProfileHolder(paths, store, reporter, tasks)
    engine = EngineHost(profiles, reporter)
    question = LockQuestion(
        notifier, engine, tasks, lambda: configuration.settings, lambda answer: controls.answer(answer)
    )
    idleness = idle.monitor(link)
    face = FaceCamera(profiles, idleness, camera)
    policy = PolicyRunner(screen, engine, profiles, face, question, store, reporter, tasks)
    configuration: SettingsWatch = SettingsWatch(paths, policy, store, reporter)
    activity = Activity(on_typing=policy.notice_typing)
    sensors = Sensors(idleness, activity, lambda channel, items: daemon.on_input(channel, items))
    hands = sensors.of_type(HandSensor)
    coverage = Coverage(profiles, sensors, face, engine, heartbeat)
    operations = Operations(paths, DaemonHost(policy, configuration, profiles, store, reporter))
    controls: Controls = Controls(
        policy, configuration, operations, engine, question, coverage, hands, face, store, reporter
    )
    daemon: Daemon = Daemon(
        screen, configuration, profiles, sensors, face, coverage, engine, policy, enrolments, store, reporter, camera
    )
    status = StatusReport(
        policy, configuration, profiles, sensors, face, coverage, engine, question, screen, store, reporter
    )
    handlers = (
        operations,
        DoctorRequests(configuration, profiles, status),
        ControlRequests(paths, policy, controls, operations, camera, stop=lambda: lifecycle.approve_stop()),
        UsageRequests(reporter.usage),
        ProfileRequests(operations, configuration, profiles),
        EnrolRequests(configuration, operations, controls, sensors, enrolments, reporter),
    )
    router = Router(handlers, daemon, policy, question, status, reporter)
    server = Server(paths.socket, router.answer, daemon.forget_caller)
    reminders = Reminders(
        policy, configuration, status, profiles, operations, question, notifier, store, reporter, tasks
    )
    grants = GrantWatch(sensors, enrolments)
    lifecycle: Lifecycle = Lifecycle(
        paths,
        link,
        daemon,
        server,
        policy,
        configuration,
        engine,
        profiles,
        sensors,
        reminders,
        question,
        grants,
        heartbeat,
        store,
        reporter,
        tasks,
    )
    return Assembly(lifecycle, daemon, server, router, status, policy, engine, profiles, sensors, reminders, tasks)
