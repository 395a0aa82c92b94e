"""Who a process is, and who may use an object. Accounts are given as SIDs in text."""

import ctypes
import struct
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from typeguard_daemon.desktop.windows.win32 import DWORD, INT, POINTER, check, closing, error, function, winapi

ADMINISTRATORS, SYSTEM, EVERYONE = "S-1-5-32-544", "S-1-5-18", "S-1-1-0"
TOKEN_QUERY = 0x8
_TOKEN_USER = 1
_FILE_OBJECT, _KERNEL_OBJECT, _OWNER, _DACL = 1, 6, 0x1, 0x4
_ALLOWING, _DENYING, _INHERIT_ONLY, _GENERIC_ALL = {0, 9}, {1, 6, 10, 12}, 0x8, 0x10000000

LocalFree = function("kernel32", "LocalFree", POINTER, POINTER)
OpenProcessToken = function("advapi32", "OpenProcessToken", INT, POINTER, DWORD, POINTER)
GetTokenInformation = function("advapi32", "GetTokenInformation", INT, POINTER, INT, POINTER, DWORD, POINTER)
CheckTokenMembership = function("advapi32", "CheckTokenMembership", INT, POINTER, POINTER, POINTER)
ConvertSidToStringSid = function("advapi32", "ConvertSidToStringSidW", INT, POINTER, POINTER)
ConvertStringSidToSid = function("advapi32", "ConvertStringSidToSidW", INT, POINTER, POINTER)
ConvertStringToDescriptor = function(
    "advapi32", "ConvertStringSecurityDescriptorToSecurityDescriptorW", INT, POINTER, DWORD, POINTER, POINTER
)
GetNamedSecurityInfo = function("advapi32", "GetNamedSecurityInfoW", DWORD, POINTER, INT, DWORD, *[POINTER] * 5)
GetSecurityInfo = function("advapi32", "GetSecurityInfo", DWORD, POINTER, INT, DWORD, *[POINTER] * 5)
GetOwner = function("advapi32", "GetSecurityDescriptorOwner", INT, POINTER, POINTER, POINTER)
GetDacl = function("advapi32", "GetSecurityDescriptorDacl", INT, *[POINTER] * 4)
GetAce = function("advapi32", "GetAce", INT, POINTER, DWORD, POINTER)


class _Attributes(ctypes.Structure):
    _fields_ = (("size", DWORD), ("descriptor", POINTER), ("inherit", INT))


class Access(NamedTuple):
    owner: str
    allowed: list[tuple[str, int]]
    """Each account with a mask of its rights. Entries that deny are left out, so it may overstate them."""


@contextmanager
def _allocated() -> Iterator[ctypes.c_void_p]:
    """A pointer for Windows to fill in."""
    pointer = POINTER()
    try:
        yield pointer
    finally:
        LocalFree(pointer)


def _text(sid: Any) -> str:
    with _allocated() as text:
        check(ConvertSidToStringSid(sid, ctypes.byref(text)))
        return ctypes.wstring_at(text)


def token_of(process: int) -> AbstractContextManager[int]:
    token = POINTER()
    check(OpenProcessToken(process, TOKEN_QUERY, ctypes.byref(token)))
    return closing(token.value)


def token_information(token: int, kind: int, size: int) -> ctypes.Array[ctypes.c_char]:
    found = ctypes.create_string_buffer(size)
    check(GetTokenInformation(token, kind, found, size, ctypes.byref(DWORD())))
    return found


def user_of(token: int) -> str:
    found = token_information(token, _TOKEN_USER, 256)
    return _text(POINTER.from_buffer(found))


@cache
def own_user() -> str:
    with token_of(winapi.GetCurrentProcess()) as token:
        return user_of(token)


def is_admin(token: int | None = None) -> bool:
    """Checks this process if no token is given. An administrator's programs count only when they are elevated."""
    member = INT()
    with _allocated() as sid:
        check(ConvertStringSidToSid(ADMINISTRATORS, ctypes.byref(sid)))
        check(CheckTokenMembership(token, sid, ctypes.byref(member)))
    return bool(member.value)


@contextmanager
def descriptor_from(sddl: str) -> Iterator[ctypes.c_void_p]:
    with _allocated() as descriptor:
        check(ConvertStringToDescriptor(sddl, 1, ctypes.byref(descriptor), None))
        yield descriptor


@contextmanager
def attributes_from(sddl: str) -> Iterator[int]:
    """The address of a SECURITY_ATTRIBUTES, for a call that creates an object."""
    with descriptor_from(sddl) as descriptor:
        attributes = _Attributes(ctypes.sizeof(_Attributes), descriptor, False)
        yield ctypes.addressof(attributes)


def private_rights(inheritance: str = "") -> str:
    """In SDDL: all rights for this user, administrators and the system, and none for anyone else."""
    return "D:P" + "".join(f"(A;{inheritance};FA;;;{account})" for account in (own_user(), ADMINISTRATORS, SYSTEM))


def access_to_file(path: Path) -> Access:
    return _ask(GetNamedSecurityInfo, str(path), _FILE_OBJECT)


def access_to_handle(handle: int) -> Access:
    return _ask(GetSecurityInfo, handle, _KERNEL_OBJECT)


def _ask(getter: Any, target: str | int, kind: int) -> Access:
    with _allocated() as descriptor:
        if code := getter(target, kind, _OWNER | _DACL, None, None, None, None, ctypes.byref(descriptor)):
            raise error(code)
        return access_in(descriptor)


def access_in(descriptor: ctypes.c_void_p) -> Access:
    owner, dacl, entry, unused = POINTER(), POINTER(), POINTER(), INT()
    check(GetOwner(descriptor, ctypes.byref(owner), ctypes.byref(unused)))
    check(GetDacl(descriptor, ctypes.byref(unused), ctypes.byref(dacl), ctypes.byref(unused)))
    allowed = [] if dacl else [(EVERYONE, _GENERIC_ALL)]  # With no list at all, anyone may do anything.
    for index in range(struct.unpack("4xH", ctypes.string_at(dacl, 6))[0] if dacl else 0):
        check(GetAce(dacl, index, ctypes.byref(entry)))
        kind, flags, rights = struct.unpack("BB2xI", ctypes.string_at(entry, 8))
        if kind not in _DENYING and not flags & _INHERIT_ONLY:
            allowed.append((_text((entry.value or 0) + 8) if kind in _ALLOWING else EVERYONE, rights))
    return Access(_text(owner) if owner else EVERYONE, allowed)
