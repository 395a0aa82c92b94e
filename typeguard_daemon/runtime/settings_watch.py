"""Follows the settings and policy files, and lets no looser setting in without proof."""

from dataclasses import replace

from typeguard_daemon.choices import Act
from typeguard_daemon.desktop import policy_file, system
from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.runtime.policy_runner import PolicyRunner
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.state_store import StateStore
from typeguard_daemon.service.protocol import ProofNeeded
from typeguard_daemon.storage import files, paths
from typeguard_daemon.storage.admin_policy import AdminPolicy, Forbidden, read_policy
from typeguard_daemon.storage.configuration import Configuration
from typeguard_daemon.storage.event_codes import Code
from typeguard_daemon.storage.saving import SavedFile
from typeguard_daemon.storage.settings import Values, read_values, write_values


class SettingsWatch:
    def __init__(self, where: paths.Paths, policy: PolicyRunner, store: StateStore, reporter: Reporter) -> None:
        self._paths = where
        self._policy, self._store, self._reporter = policy, store, reporter
        self._user_file, self._policy_file = SavedFile(where.settings), SavedFile(policy_file.path())
        self._user_problems: list[TypeGuardError] = []
        self._policy_problems: list[TypeGuardError] = []
        self._edited_with_proof = True
        """Whether all of the unread edit to the settings file was made while changes were allowed."""
        self._stuck: Values = {}
        """Refused values that could not be taken out of the file."""
        saved = store.saved
        self.current = Configuration(saved.settings, read_policy(saved.policy)[0])
        if not saved.settings_guarded:
            self.current = replace(Configuration.read(where, saved.settings, saved.policy), problems=())

    @property
    def settings(self) -> AdminPolicy:
        return self.current.settings

    def check(self) -> None:
        now = system.now()
        self._policy_file.look(now, policy_file.path().parent)
        if self._policy_file.pending:
            self._follow_policy(now)
        if self._user_file.look(now) and self._policy.known.needs_proof(now):
            self._edited_with_proof = False
        if self._user_file.pending:
            self._follow_user(now)

    def allows_profile_change(self) -> bool:
        """Whether to accept a profile file that something else has replaced or deleted. It may lock the screen."""
        change = "change or delete the profile's file"
        try:
            self.settings.refuse_if_forbidden(change, Act.ERASE, Act.ADD_TO_PROFILE)
            self._policy.authorise(change)
        except Forbidden as refusal:
            self._reporter.record(Code.REFUSED_POLICY, refusal.cause)
        except ProofNeeded:
            pass
        else:
            return True
        return False

    def adopt(self, configuration: Configuration) -> None:
        self.current = configuration
        self._store.remember(settings=configuration.user, policy=configuration.policy)

    def _follow_policy(self, now: float) -> None:
        policy, problems = read_policy(self.current.policy)
        if not self._policy_file.accept(now, looks_whole=not problems and policy.keys() >= self.current.policy.keys()):
            return
        if policy != self.current.policy:
            self._reporter.record(Code.POLICY_CHANGED, "The admin's policy changed")
        self._policy_problems = problems
        self._report_problems()
        self.adopt(replace(self.current, policy=policy))

    def _follow_user(self, now: float) -> None:
        user, problems = read_values(self._paths.settings, self.current.user)
        if not self._user_file.accept(now, looks_whole=not problems and user.keys() >= self.current.user.keys()):
            return
        proven, self._edited_with_proof = self._edited_with_proof, True
        self._user_problems = problems
        self._report_problems()
        self._stuck = {name: value for name, value in self._stuck.items() if user.get(name) == value}
        written = replace(self.current, user=user).changed({name: self.current.user.get(name) for name in self._stuck})
        self.adopt(written if self._allows(written, proven, now) else self._take_back(written))

    def _report_problems(self) -> None:
        problems = (*self._policy_problems, *self._user_problems)
        for problem in problems:
            if str(problem) not in map(str, self.current.problems):
                self._reporter.warn(problem.cause, problem.remedy)
        self.current = replace(self.current, problems=problems)

    def _allows(self, written: Configuration, proven: bool, now: float) -> bool:
        if not (change := self.current.loosening(written)):
            return True
        try:
            self.current.refuse_if_stopped_by(written)
        except Forbidden as refusal:
            self._reporter.record(Code.REFUSED_POLICY, refusal.cause)
            return False
        if not (proven or self._policy.known.needs_proof(now)):
            # The owner unlocked after the edit was made, so that proof is not about it.
            self._reporter.proof_needed(change)
            return False
        try:
            self._policy.authorise(change, proven)
        except ProofNeeded:
            return False
        return True

    def _take_back(self, written: Configuration) -> Configuration:
        """Undoes the looser values, and keeps the edited file as a copy. Or the next proof would apply them."""
        before = {name: self.current.user.get(name) for name in self.current.loosened_in(written)}
        settings, copy = self._paths.settings, self._paths.refused_settings
        try:
            if settings.exists() and (edit := settings.read_bytes()):
                files.write_atomically(copy, edit)
                self._reporter.tell(
                    "TypeGuard refused a looser setting", f"The file as it was edited is kept as {copy}."
                )
            write_values(settings, before)
        except OSError, TypeGuardError:
            self._stuck |= {name: written.user.get(name) for name in before}
        return written.changed(before)
