"""From a request to the method that answers it."""

from annotationlib import Format, get_annotations
from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import cache
from inspect import isfunction
from typing import Any, cast

from pydantic import TypeAdapter, ValidationError

from typeguard_daemon.errors import TypeGuardError
from typeguard_daemon.service.messages.request import Request
from typeguard_daemon.service.server import Caller

_SEE_DOCS = "See docs/socket.md"
_validator: Callable[[type], TypeAdapter[Request[Any]]] = cache(TypeAdapter)


class Handlers:
    """Finds each handler by the annotation of its `request` parameter. Its other parameter is the caller.

    A handler returns the reply, or None if the reply is the status.
    """

    def __init__(self, groups: Iterable[object]) -> None:
        self.by_type: dict[type[Request[Any]], Callable[[Any, Caller], Awaitable[Any]]] = {
            cast(type[Request[Any]], kind): getattr(group, name)
            for group in groups
            for name, method in vars(type(group)).items()
            # Other methods name types that are imported only for mypy, so those stay unresolved.
            if isfunction(method) and (kind := get_annotations(method, format=Format.FORWARDREF).get("request"))
        }
        self._by_name = {kind.called: kind for kind in self.by_type}

    def parse(self, called: str, arguments: Mapping[str, Any]) -> Request[Any]:
        if called not in self._by_name:
            raise TypeGuardError(f"There is no request {called[:40]!r}", _SEE_DOCS, code="unknown_request")
        try:
            return _validator(self._by_name[called]).validate_python(arguments)
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"Bad argument {'.'.join(map(str, first['loc']))[:40]!r} to {called}: {first['msg']}"
            raise TypeGuardError(cause, _SEE_DOCS, code="bad_argument") from None

    async def answer(self, request: Request[Any], caller: Caller) -> Any:
        return await self.by_type[type(request)](request, caller)
