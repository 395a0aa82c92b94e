"""What all requests have in common."""

from dataclasses import dataclass
from typing import Any, ClassVar, dataclass_transform


@dataclass_transform(frozen_default=True)
class Request[R]:
    """A subclass's fields are the arguments, and its type parameter is the reply."""

    called: ClassVar[str]
    """Its name on the socket."""
    polled: ClassVar[bool]
    """It is sent often or needs no proof, so the daemon answers without a fresh look at the desktop."""
    __pydantic_config__: ClassVar[dict[str, Any]] = {"extra": "forbid", "allow_inf_nan": False}

    def __init_subclass__(cls, called: str, polled: bool = False) -> None:
        super().__init_subclass__()
        cls.called, cls.polled = called, polled
        dataclass(frozen=True)(cls)
