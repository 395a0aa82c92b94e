"""The system's frameworks. They load at their first use, so that this folder imports on any system."""

import ctypes
import importlib
from functools import cache
from typing import Any

_ANY_INPUT = 0xFFFFFFFF


@cache
def library(path: str) -> Any:
    """Loads a framework that PyObjC does not wrap."""
    return ctypes.CDLL(path)


def load(name: str) -> Any:
    return importlib.import_module(name)


def quartz() -> Any:
    return load("Quartz")


def releasing() -> Any:
    """A context that frees Objective-C's temporary objects. The daemon has no Cocoa event loop to do that."""
    return load("objc").autorelease_pool()


def session() -> dict[str, Any]:
    with releasing():
        return dict(quartz().CGSessionCopyCurrentDictionary() or {})


def idle_s(event_type: int = _ANY_INPUT) -> float:
    return float(
        quartz().CGEventSourceSecondsSinceLastEventType(quartz().kCGEventSourceStateHIDSystemState, event_type)
    )
