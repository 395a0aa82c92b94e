"""Follows the settings and policy files, and lets no looser setting in without proof."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.service.protocol import ProofNeeded
from typeguard_daemon.service.warden import Warden
from typeguard_daemon.storage import files, paths
from typeguard_daemon.storage.configuration import Configuration, read_policy
from typeguard_daemon.storage.settings import Values, describe, write_values


class SettingsWatch:
    def __init__(self, where: paths.Paths, warden: Warden) -> None:
        self._paths = where
        self._warden = warden
        self._stamps: list[files.Stamp] = []
        self._stuck: Values = {}
        """Refused values that could not be taken out of the file."""
        memory = warden.memory
        self.current = Configuration(memory.settings, read_policy(memory.policy)[0])
        if not memory.settings_guarded:
            self.current = replace(Configuration.read(where, memory.settings, memory.policy), problems=())

    def check(self) -> None:
        stamps = [files.stamp(path) for path in (self._paths.settings, paths.POLICY, paths.POLICY.parent)]
        if stamps == self._stamps:
            return
        self._stamps = stamps
        written = Configuration.read(self._paths, self.current.user, self.current.policy)
        self._stuck = {name: value for name, value in self._stuck.items() if written.user.get(name) == value}
        written = written.changed({name: self.current.user.get(name) for name in self._stuck})
        if written.policy != self.current.policy:
            self._warden.record("policy", "The admin's policy changed")
        for problem in written.problems:
            if str(problem) not in map(str, self.current.problems):
                self._warden.warn(problem.cause, problem.remedy)
        self.current = replace(self.current, policy=written.policy, problems=written.problems)
        try:
            self._authorise(written, proven=False)
        except ProofNeeded:
            written = self._take_back(written)
        self._adopt(written)

    def change(self, changes: Mapping[str, Any], proven: bool) -> None:
        """`changes` are checked values, or None for the default. `proven` is for root, or a proof already given."""
        self.current.refuse_below_policy(changes)
        wanted = self.current.changed(changes)
        self._authorise(wanted, proven)
        write_values(self._paths.settings, changes)
        self._adopt(wanted)

    def _authorise(self, wanted: Configuration, proven: bool) -> None:
        if looser := self.current.loosened_in(wanted):
            self._warden.authorise(" and ".join(describe(*setting) for setting in looser.items()), proven)

    def _take_back(self, written: Configuration) -> Configuration:
        """Left in the file, a refused value would be applied by the owner's next proof."""
        before = {name: self.current.user.get(name) for name in self.current.loosened_in(written)}
        try:
            write_values(self._paths.settings, before)
        except TypeGuardError:
            self._stuck |= {name: written.user.get(name) for name in before}
        return written.changed(before)

    def _adopt(self, configuration: Configuration) -> None:
        self.current = configuration
        self._warden.remember(settings=configuration.user, policy=configuration.policy)
