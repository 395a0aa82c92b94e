"""One entry of the audit log. Its fields have no room for anything typed."""

import json
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Self

from typeguard_daemon.storage.event_codes import Code
from typeguard_daemon.storage.identity import host_name, user_name

_MAX_CAUSE = 300
_CODES_OF_FIRST_RELEASE = {
    "lock": {
        "The typist": Code.LOCK_TYPIST,
        "Someone asked": Code.LOCK_REQUEST,
        "You asked": Code.LOCK_ASKED,
        "": Code.LOCK_FAULT,
    },
    "answer": {"someone-else": Code.ANSWER_SOMEONE_ELSE, "pause": Code.ANSWER_PAUSE, "": Code.ANSWER_ME},
    "refused": {"": Code.REFUSED_PROOF_NEEDED},
    "warning": {"no lock of the screen": Code.WARNING_CANNOT_LOCK, "": Code.WARNING_PROBLEM},
    "stop": {
        "login": Code.STOP_LOGOUT,
        "restarting": Code.STOP_RESTART,
        "no proof": Code.STOP_NO_PROOF,
        "": Code.STOP_APPROVED,
    },
    "policy": {"": Code.POLICY_CHANGED},
    "camera": {"": Code.CAMERA_RELEASED},
    "profile": {"enrolled": Code.PROFILE_ENROLLED, "": Code.PROFILE_ADDED},
    "offline": {"Settings": Code.OFFLINE_SETTINGS, "": Code.OFFLINE_PROFILE},
}
"""By event, the words in a cause that tell its code. Any other event of 0.1.0 is a code as it stands."""


@dataclass(frozen=True, kw_only=True)
class Entry:
    id: str
    time: str
    host: str
    user: str | None
    event: str
    code: str
    severity: str
    cause: str
    channel: str | None = None
    confidence: float | None = None
    threshold: float | None = None
    model: str | None = None

    @classmethod
    def now(cls, code: Code, cause: str, **details: Any) -> Self:
        made = {"id": str(uuid.uuid4()), "time": datetime.now(UTC).isoformat(timespec="seconds"), "user": user_name()}
        return cls._of(code, cause[:_MAX_CAUSE], made | details)

    @classmethod
    def from_first_release(cls, fields: dict[str, Any], user: str | None, earlier_copies: int) -> Self:
        """0.1.0 wrote no id, so one is made from the content. It is the same at every reading."""
        event, cause = fields.pop("event"), fields.pop("cause")
        codes = _CODES_OF_FIRST_RELEASE.get(event)
        code = next(code for words, code in codes.items() if words in cause) if codes else Code(event)
        content = json.dumps([host_name(), user, event, cause, fields, earlier_copies])
        return cls._of(code, cause, fields | {"id": str(uuid.uuid5(uuid.NAMESPACE_OID, content)), "user": user})

    @classmethod
    def _of(cls, code: Code, cause: str, fields: dict[str, Any]) -> Self:
        named: dict[str, Any] = {"event": code.event, "code": code.value, "severity": code.severity.value}
        return cls(host=host_name(), cause=cause, **(named | fields))

    @property
    def moment(self) -> datetime:
        return datetime.fromisoformat(self.time)

    def as_line(self) -> str:
        return f"{json.dumps(vars(self))}\n"
