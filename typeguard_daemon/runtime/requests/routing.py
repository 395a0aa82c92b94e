"""What the daemon does before and after it answers any request."""

from collections.abc import Iterable

from typeguard_daemon.runtime.daemon import Daemon
from typeguard_daemon.runtime.policy_runner import PolicyRunner
from typeguard_daemon.runtime.question import LockQuestion
from typeguard_daemon.runtime.reporter import Reporter
from typeguard_daemon.runtime.status import StatusReport
from typeguard_daemon.service.handlers import Handlers
from typeguard_daemon.service.protocol import ProofNeeded
from typeguard_daemon.service.server import Caller, Fields
from typeguard_daemon.storage.admin_policy import Forbidden
from typeguard_daemon.storage.event_codes import Code


class Router:
    def __init__(
        self,
        groups: Iterable[object],
        daemon: Daemon,
        policy: PolicyRunner,
        question: LockQuestion,
        status: StatusReport,
        reporter: Reporter,
    ) -> None:
        self.handlers, self._question = Handlers(groups), question
        self._daemon, self._policy, self._status, self._reporter = daemon, policy, status, reporter

    async def answer(self, caller: Caller, called: str, arguments: Fields) -> Fields:
        request = self.handlers.parse(called, arguments)
        if request.polled:
            self._daemon.tell_policy()  # After a stall, a request can come before the next tick.
        else:
            await self._daemon.refresh()  # So that an unlock since the last tick counts as proof.
        try:
            reply: Fields | None = await self.handlers.answer(request, caller)
        except ProofNeeded:
            self._question.leave_to(caller)
            # Clients wait for the unlock as soon as they hear of the refusal, so the lock must come first.
            await self._policy.attempt_ended()
            raise
        except Forbidden as refusal:
            self._reporter.record(Code.REFUSED_POLICY, refusal.cause)
            raise
        if not request.polled:
            await self._daemon.refresh()
        return self._status() if reply is None else reply
